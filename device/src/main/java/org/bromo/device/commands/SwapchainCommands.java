package org.bromo.device.commands;

import static org.lwjgl.vulkan.KHRSwapchain.VK_SUBOPTIMAL_KHR;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Queue;
import org.bromo.device.queue.Submission;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageFormatSupport;
import org.bromo.device.structs.VkAcquireNextImageInfoKHR;
import org.bromo.device.structs.VkExtent2D;
import org.bromo.device.structs.VkPresentInfoKHR;
import org.bromo.device.structs.VkReleaseSwapchainImagesInfoKHR;
import org.bromo.device.structs.VkSwapchainCreateInfoKHR;
import org.bromo.device.structs.VkSwapchainPresentFenceInfoKHR;
import org.bromo.device.sync.Fence;
import org.bromo.device.sync.Semaphore;
import org.bromo.device.sync.TimePoint;
import org.bromo.device.wsi.Swapchain;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;
import org.lwjgl.vulkan.KHRSurface;

/**
 * The commands of {@code VK_KHR_swapchain} (Vulkan, "WSI Swapchain"). The library answers the queries about surfaces.
 */
public final class SwapchainCommands {
    private static final int FEWEST_IMAGES = 2;
    private static final int PIXEL_BYTES = 4;

    private SwapchainCommands() {}

    public static int vkCreateSwapchainKHR(
            Device device, VkSwapchainCreateInfoKHR info, long allocator, long pSwapchain) {
        // The old swapchain retires even if the new one cannot be made.
        Swapchain old = Handles.optional(info.oldSwapchain(), Swapchain.class);
        if (old != null) {
            old.retire();
        }
        Format format = ImageFormatSupport.require(info.imageFormat());
        if (format.bytes() != PIXEL_BYTES || info.surface() == VK_NULL_HANDLE) {
            throw new VulkanException(
                    VK_ERROR_INITIALIZATION_FAILED, "a swapchain needs a surface, and one of its formats");
        }
        VkExtent2D extent = info.imageExtent();
        ImageLayout layout = new ImageLayout(
                format,
                Image.within("width", extent.width(), DeviceLimits.IMAGE_SIZE),
                Image.within("height", extent.height(), DeviceLimits.IMAGE_SIZE),
                1,
                1,
                1,
                1,
                false);
        int count = Math.max(info.minImageCount(), FEWEST_IMAGES);
        boolean isOpaque = info.compositeAlpha() == KHRSurface.VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
        Swapchain swapchain = new Swapchain(device, info.surface(), layout, count, isOpaque);
        int status = swapchain.status();
        if (status < 0) {
            swapchain.destroy();
            return status;
        }
        Handles.publish(swapchain, pSwapchain);
        return VK_SUCCESS;
    }

    public static void vkDestroySwapchainKHR(Device device, @Nullable Swapchain swapchain, long allocator) {
        VulkanObject.destroyIfAny(swapchain);
    }

    public static int vkGetSwapchainImagesKHR(Device device, Swapchain swapchain, long pCount, long pImages) {
        int count = swapchain.imageCount();
        if (pImages != 0) {
            count = (int) Math.min(count, Integer.toUnsignedLong(Native.getInt(pCount)));
            for (int i = 0; i < count; i++) {
                Handles.publish(swapchain.image(i), pImages + (long) Long.BYTES * i);
            }
        }
        Native.putInt(pCount, count);
        return count < swapchain.imageCount() ? VK_INCOMPLETE : VK_SUCCESS;
    }

    public static int vkAcquireNextImageKHR(
            Device device,
            Swapchain swapchain,
            long timeout,
            @Nullable Semaphore semaphore,
            @Nullable Fence fence,
            long pIndex) {
        int result = swapchain.acquire(timeout, pIndex);
        if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
            if (semaphore != null) {
                semaphore.signalPoint(0).signal();
            }
            if (fence != null) {
                fence.signalled().signal();
            }
        }
        return result;
    }

    public static int vkAcquireNextImage2KHR(Device device, VkAcquireNextImageInfoKHR info, long pIndex) {
        return vkAcquireNextImageKHR(
                device,
                Handles.get(info.swapchain(), Swapchain.class),
                info.timeout(),
                Handles.optional(info.semaphore(), Semaphore.class),
                Handles.optional(info.fence(), Fence.class),
                pIndex);
    }

    public static void vkReleaseSwapchainImagesKHR(Device device, VkReleaseSwapchainImagesInfoKHR info) {
        for (int i = 0; i < info.imageIndexCount(); i++) {
            Handles.get(info.swapchain(), Swapchain.class).release(info.pImageIndices(i));
        }
    }

    /** Even a present that fails for its surface waits for the semaphores and gives the images back. */
    public static int vkQueuePresentKHR(Queue queue, VkPresentInfoKHR info) {
        List<TimePoint> waits = new ArrayList<>();
        for (int i = 0; i < info.waitSemaphoreCount(); i++) {
            waits.add(Handles.get(info.pWaitSemaphores(i), Semaphore.class).waitPoint(0));
        }
        List<Command> presents = new ArrayList<>();
        List<TimePoint> signals = new ArrayList<>();
        var fences = VkSwapchainPresentFenceInfoKHR.find(info);
        for (int i = 0; fences != null && i < fences.swapchainCount(); i++) {
            Fence fence = Handles.optional(fences.pFences(i), Fence.class);
            if (fence != null) {
                signals.add(fence.signalled());
            }
        }
        boolean atOnce = false;
        int worst = VK_SUCCESS;
        for (int i = 0; i < info.swapchainCount(); i++) {
            Swapchain swapchain = Handles.get(info.pSwapchains(i), Swapchain.class);
            presents.add(swapchain.present(info.pImageIndices(i)));
            atOnce |= swapchain.showsAtOnce();
            int status = swapchain.status();
            if (info.pResults() != 0) {
                Native.putInt(info.pResults() + (long) Integer.BYTES * i, status);
            }
            if (worst == VK_SUCCESS || status < 0) {
                worst = status;
            }
        }
        int submitted = queue.submit(new Submission(waits, presents, signals));
        if (atOnce) {
            submitted = queue.waitIdle();
        }
        return submitted == VK_SUCCESS ? worst : submitted;
    }
}
