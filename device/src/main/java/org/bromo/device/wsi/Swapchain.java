package org.bromo.device.wsi;

import static org.lwjgl.vulkan.KHRSwapchain.VK_ERROR_OUT_OF_DATE_KHR;
import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;
import static org.lwjgl.vulkan.VK10.VK_NOT_READY;
import static org.lwjgl.vulkan.VK10.VK_TIMEOUT;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Host;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.device.resources.Image;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;

/**
 * A {@code VkSwapchainKHR}, whose images are ordinary ones that take turns. The queue copies a presented image to the
 * window, and then it is free again.
 */
public final class Swapchain extends VulkanObject {
    private final Device device;
    private final Window window;
    private final boolean showsAtOnce;
    private final List<Image> images = new ArrayList<>();

    /** The indices of the images that can be acquired, oldest first. The device's monitor guards them. */
    private final ArrayDeque<Integer> free = new ArrayDeque<>();

    private boolean retired;
    private boolean destroyed;

    public Swapchain(Device device, long surface, ImageLayout layout, int count, boolean isOpaque) {
        this.device = device;
        window = new Window(surface, layout.width(), layout.height(), isOpaque);
        showsAtOnce = window.size() == Host.ANY_SIZE_AT_ONCE;
        try {
            for (int i = 0; i < count; i++) {
                Image image = new Image(layout, false);
                image.bind(device.allocate(image.size(), false), 0);
                images.add(image);
                free.add(i);
            }
            handle();
        } catch (VulkanException | OutOfMemoryError failure) {
            releaseImages();
            throw failure;
        }
    }

    public int imageCount() {
        return images.size();
    }

    public Image image(int index) {
        if (index < 0 || index >= images.size()) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "the swapchain has no image " + Integer.toUnsignedString(index));
        }
        return images.get(index);
    }

    /** Returns {@code VK_SUCCESS}, {@code VK_SUBOPTIMAL_KHR} or {@code VK_ERROR_SURFACE_LOST_KHR}. */
    public int status() {
        return window.status(window.size());
    }

    /** Makes later acquisitions fail. Images that are already acquired can still be presented. */
    public void retire() {
        retired = true;
    }

    /** Writes an image's index unless the result is an error, {@code VK_NOT_READY} or {@code VK_TIMEOUT}. */
    public int acquire(long nanoseconds, long pIndex) {
        int status = retired ? VK_ERROR_OUT_OF_DATE_KHR : status();
        if (status < 0) {
            return status;
        }
        Monitor monitor = device.monitor();
        synchronized (monitor) {
            if (monitor.await(new ImageIsFree(), nanoseconds) == VK_ERROR_DEVICE_LOST) {
                return VK_ERROR_DEVICE_LOST;
            }
            if (free.isEmpty()) {
                return nanoseconds == 0 ? VK_NOT_READY : VK_TIMEOUT;
            }
            int index = free.removeFirst();
            Native.putInt(pIndex, index);
            device.queues().host().acquired(images.get(index));
            return status;
        }
    }

    /**
     * Takes an image back from the application, and returns the command that shows it. The caller must submit that
     * command.
     */
    public Command present(int index) {
        return new Present(this, index, image(index).surface(VK_IMAGE_ASPECT_COLOR_BIT, 0));
    }

    private void show(int index, Surface pixels) {
        // The application may destroy the surface as soon as the swapchain is gone.
        synchronized (this) {
            if (!destroyed) {
                window.show(image(index).memory().rowsForHost(pixels));
            }
        }
        release(index);
    }

    /** Makes an image free to be acquired again. */
    public void release(int index) {
        var _ = image(index);
        synchronized (device.monitor()) {
            if (!free.contains(index)) {
                free.add(index);
            }
            device.monitor().wake();
        }
    }

    /** Whether an image must have been shown when {@code vkQueuePresentKHR} returns. */
    public boolean showsAtOnce() {
        return showsAtOnce;
    }

    @Override
    public void destroy() {
        synchronized (this) {
            destroyed = true;
        }
        releaseImages();
        super.destroy();
    }

    private void releaseImages() {
        for (Image image : images) {
            image.destroy();
            device.queues().releaseWhenUnused(image.memory());
        }
    }

    private final class ImageIsFree implements Monitor.Condition {
        @Override
        public boolean holds() {
            return !free.isEmpty();
        }
    }

    private record Present(Swapchain swapchain, int index, Surface pixels) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.observer().imagePresented(swapchain.image(index));
            swapchain.show(index, pixels);
        }
    }
}
