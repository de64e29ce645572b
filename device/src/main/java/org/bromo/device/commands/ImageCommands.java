package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_IMAGE_USAGE_STORAGE_BIT;

import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Sampler;
import org.bromo.device.resources.SamplerYcbcrConversion;
import org.bromo.device.sparse.BlockGrid;
import org.bromo.device.structs.VkBindImageMemoryInfo;
import org.bromo.device.structs.VkBindImageMemorySwapchainInfoKHR;
import org.bromo.device.structs.VkBindImagePlaneMemoryInfo;
import org.bromo.device.structs.VkDeviceImageMemoryRequirements;
import org.bromo.device.structs.VkDeviceImageSubresourceInfo;
import org.bromo.device.structs.VkImageCreateInfo;
import org.bromo.device.structs.VkImageMemoryRequirementsInfo2;
import org.bromo.device.structs.VkImagePlaneMemoryRequirementsInfo;
import org.bromo.device.structs.VkImageSubresource;
import org.bromo.device.structs.VkImageSubresource2;
import org.bromo.device.structs.VkImageViewCreateInfo;
import org.bromo.device.structs.VkMemoryRequirements;
import org.bromo.device.structs.VkMemoryRequirements2;
import org.bromo.device.structs.VkSamplerCreateInfo;
import org.bromo.device.structs.VkSamplerYcbcrConversionCreateInfo;
import org.bromo.device.structs.VkSubresourceHostMemcpySize;
import org.bromo.device.structs.VkSubresourceLayout;
import org.bromo.device.structs.VkSubresourceLayout2;
import org.bromo.device.wsi.Swapchain;
import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/** The commands for images, their views, and samplers. */
public final class ImageCommands {
    private ImageCommands() {}

    public static void vkCreateImage(Device device, VkImageCreateInfo info, long allocator, long pImage) {
        Image image = new Image(info);
        if (image.isSparse()) {
            boolean shadersWrite = (info.usage() & VK_IMAGE_USAGE_STORAGE_BIT) != 0;
            image.place(device.sparse().reserve(image.size(), image.grid(), shadersWrite));
        }
        Handles.publish(image, pImage);
    }

    public static void vkDestroyImage(Device device, @Nullable Image image, long allocator) {
        VulkanObject.destroyIfAny(image);
        SparseCommands.retire(device, image);
    }

    public static void vkGetImageMemoryRequirements(Device device, Image image, VkMemoryRequirements requirements) {
        MemoryCommands.require(image.size(), requirements);
        requireBlocksIfSparse(image, requirements);
    }

    public static void vkGetImageMemoryRequirements2(
            Device device, VkImageMemoryRequirementsInfo2 info, VkMemoryRequirements2 requirements) {
        VkImagePlaneMemoryRequirementsInfo plane = VkImagePlaneMemoryRequirementsInfo.find(info);
        Image image = Handles.get(info.image(), Image.class);
        MemoryCommands.require((plane == null ? image : image.binding(plane.planeAspect())).size(), requirements);
        requireBlocksIfSparse(image, requirements.memoryRequirements());
    }

    public static void vkGetDeviceImageMemoryRequirements(
            Device device, VkDeviceImageMemoryRequirements info, VkMemoryRequirements2 requirements) {
        Image image = new Image(info.pCreateInfo());
        MemoryCommands.require(image.binding(info.planeAspect()).size(), requirements);
        requireBlocksIfSparse(image, requirements.memoryRequirements());
    }

    private static void requireBlocksIfSparse(Image image, VkMemoryRequirements requirements) {
        BlockGrid grid = image.grid();
        if (image.isSparse()) {
            MemoryCommands.requireBlocks(
                    grid == null ? image.size() : (long) grid.blocks() * SparseBlock.BYTES, requirements);
        }
    }

    public static void vkBindImageMemory(Device device, Image image, DeviceMemory memory, long offset) {
        image.bind(memory, offset);
        device.queues().host().bound(image);
    }

    static void bind(Device device, VkBindImageMemoryInfo info) {
        Image image = Handles.get(info.image(), Image.class);
        VkBindImageMemorySwapchainInfoKHR alias = VkBindImageMemorySwapchainInfoKHR.find(info);
        if (alias != null && alias.swapchain() != 0) {
            Swapchain swapchain = Handles.get(alias.swapchain(), Swapchain.class);
            image.bind(swapchain.image(alias.imageIndex()).memory(), 0);
        } else {
            VkBindImagePlaneMemoryInfo plane = VkBindImagePlaneMemoryInfo.find(info);
            image.binding(plane == null ? 0 : plane.planeAspect())
                    .bind(Handles.get(info.memory(), DeviceMemory.class), info.memoryOffset());
            device.queues().host().bound(image);
        }
    }

    public static void vkGetImageSubresourceLayout(
            Device device, Image image, VkImageSubresource subresource, VkSubresourceLayout out) {
        Surface part = subresource(image, subresource);
        out.offset(part.address());
        out.size(part.layerPitch() * part.layers());
        out.rowPitch(part.rowPitch());
        out.arrayPitch(part.layerPitch());
        out.depthPitch(part.layerPitch());
    }

    public static void vkGetImageSubresourceLayout2(
            Device device, Image image, VkImageSubresource2 subresource, VkSubresourceLayout2 out) {
        vkGetImageSubresourceLayout(device, image, subresource.imageSubresource(), out.subresourceLayout());
        VkSubresourceHostMemcpySize memcpy = VkSubresourceHostMemcpySize.find(out);
        if (memcpy != null) {
            Surface part = subresource(image, subresource.imageSubresource());
            memcpy.size(Surface.inBuffer(part.format(), 0, part.width(), part.height(), part.layers(), 0, 0)
                    .bytes());
        }
    }

    public static void vkGetDeviceImageSubresourceLayout(
            Device device, VkDeviceImageSubresourceInfo info, VkSubresourceLayout2 out) {
        vkGetImageSubresourceLayout2(device, new Image(info.pCreateInfo()), info.pSubresource(), out);
    }

    /** Returns a subresource as a surface whose address is its offset from the start of the image or plane. */
    private static Surface subresource(Image image, VkImageSubresource which) {
        Surface level = image.surface(0, which.aspectMask(), which.mipLevel());
        return image.isVolume() ? level : level.layers(which.arrayLayer(), 1);
    }

    public static void vkCreateImageView(Device device, VkImageViewCreateInfo info, long allocator, long pView) {
        ImageView view = new ImageView(device.records(), info);
        if (device.directory() != null) {
            device.directory().add(view);
        }
        device.queues().host().viewCreated(view);
        Handles.publish(view, pView);
    }

    public static void vkDestroyImageView(Device device, @Nullable ImageView view, long allocator) {
        MemoryCommands.retire(device, view);
    }

    public static void vkCreateSampler(Device device, VkSamplerCreateInfo info, long allocator, long pSampler) {
        Sampler sampler = new Sampler(device.records(), info);
        if (device.directory() != null) {
            device.directory().add(sampler);
        }
        Handles.publish(sampler, pSampler);
    }

    public static void vkDestroySampler(Device device, @Nullable Sampler sampler, long allocator) {
        MemoryCommands.retire(device, sampler);
    }

    public static void vkCreateSamplerYcbcrConversion(
            Device device, VkSamplerYcbcrConversionCreateInfo info, long allocator, long pConversion) {
        Handles.publish(new SamplerYcbcrConversion(info), pConversion);
    }

    public static void vkDestroySamplerYcbcrConversion(
            Device device, @Nullable SamplerYcbcrConversion conversion, long allocator) {
        VulkanObject.destroyIfAny(conversion);
    }
}
