package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_ERROR_FEATURE_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_TYPE_3D;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.queue.Device;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Sampler;
import org.bromo.device.structs.VkBindImageMemoryInfo;
import org.bromo.device.structs.VkBindImageMemorySwapchainInfoKHR;
import org.bromo.device.structs.VkDeviceImageMemoryRequirements;
import org.bromo.device.structs.VkImageCreateInfo;
import org.bromo.device.structs.VkImageMemoryRequirementsInfo2;
import org.bromo.device.structs.VkImageSubresource;
import org.bromo.device.structs.VkImageViewCreateInfo;
import org.bromo.device.structs.VkMemoryRequirements;
import org.bromo.device.structs.VkMemoryRequirements2;
import org.bromo.device.structs.VkSamplerCreateInfo;
import org.bromo.device.structs.VkSubresourceLayout;
import org.bromo.device.wsi.Swapchain;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.host.Native;
import org.jspecify.annotations.Nullable;

/** Images, their views, and samplers. */
public final class ImageCommands {
    private ImageCommands() {}

    public static void vkCreateImage(Device device, VkImageCreateInfo info, long allocator, long pImage) {
        Handles.publish(new Image(Image.layoutOf(info), info.imageType() == VK_IMAGE_TYPE_3D), pImage);
    }

    public static void vkDestroyImage(Device device, @Nullable Image image, long allocator) {
        VulkanObject.destroyIfAny(image);
    }

    public static void vkGetImageMemoryRequirements(Device device, Image image, VkMemoryRequirements requirements) {
        MemoryCommands.require(image.size(), requirements);
    }

    public static void vkGetImageMemoryRequirements2(
            Device device, VkImageMemoryRequirementsInfo2 info, VkMemoryRequirements2 requirements) {
        MemoryCommands.require(Handles.get(info.image(), Image.class).size(), requirements);
    }

    public static void vkGetDeviceImageMemoryRequirements(
            Device device, VkDeviceImageMemoryRequirements info, VkMemoryRequirements2 requirements) {
        MemoryCommands.require(Image.layoutOf(info.pCreateInfo()).bytes(), requirements);
    }

    public static void vkGetImageSparseMemoryRequirements(Device device, Image image, long pCount, long pOut) {
        Native.putInt(pCount, 0);
    }

    public static void vkGetImageSparseMemoryRequirements2(Device device, long pInfo, long pCount, long pOut) {
        Native.putInt(pCount, 0);
    }

    public static void vkGetDeviceImageSparseMemoryRequirements(Device device, long pInfo, long pCount, long pOut) {
        Native.putInt(pCount, 0);
    }

    public static void vkBindImageMemory(Device device, Image image, DeviceMemory memory, long offset) {
        image.bind(memory, offset);
    }

    public static void vkBindImageMemory2(Device device, int count, VkBindImageMemoryInfo infos) {
        for (int i = 0; i < count; i++) {
            VkBindImageMemoryInfo info = infos.at(i);
            Image image = Handles.get(info.image(), Image.class);
            VkBindImageMemorySwapchainInfoKHR alias = VkBindImageMemorySwapchainInfoKHR.find(info);
            if (alias != null && alias.swapchain() != 0) {
                Swapchain swapchain = Handles.get(alias.swapchain(), Swapchain.class);
                image.bind(swapchain.image(alias.imageIndex()).memory(), 0);
            } else {
                image.bind(Handles.get(info.memory(), DeviceMemory.class), info.memoryOffset());
            }
        }
    }

    public static void vkGetImageSubresourceLayout(
            Device device, Image image, VkImageSubresource subresource, VkSubresourceLayout out) {
        Surface level = image.layout().surface(0, subresource.aspectMask(), subresource.mipLevel());
        out.offset(level.address(0, 0, subresource.arrayLayer()));
        out.size(level.layerPitch() * (image.isVolume() ? level.layers() : 1));
        out.rowPitch(level.rowPitch());
        out.arrayPitch(level.layerPitch());
        out.depthPitch(level.layerPitch());
    }

    public static void vkCreateImageView(Device device, VkImageViewCreateInfo info, long allocator, long pView) {
        Handles.publish(new ImageView(device.records(), info), pView);
    }

    public static void vkDestroyImageView(Device device, @Nullable ImageView view, long allocator) {
        MemoryCommands.retire(device, view);
    }

    public static void vkCreateSampler(Device device, VkSamplerCreateInfo info, long allocator, long pSampler) {
        Handles.publish(new Sampler(device.records(), info), pSampler);
    }

    public static void vkDestroySampler(Device device, @Nullable Sampler sampler, long allocator) {
        MemoryCommands.retire(device, sampler);
    }

    @SuppressWarnings("DoNotCallSuggester")
    public static void vkCreateSamplerYcbcrConversion(Device device, long pInfo, long allocator, long pConversion) {
        throw new VulkanException(VK_ERROR_FEATURE_NOT_PRESENT, "Bromo does not support samplerYcbcrConversion");
    }

    /** None can be made, so the handle is null. */
    public static void vkDestroySamplerYcbcrConversion(Device device, long conversion, long allocator) {}
}
