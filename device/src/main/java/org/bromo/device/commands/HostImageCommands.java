package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.Host;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.ReachedImports;
import org.bromo.device.resources.Image;
import org.bromo.device.structs.VkBufferImageCopy;
import org.bromo.device.structs.VkCopyImageToImageInfo;
import org.bromo.device.structs.VkCopyImageToMemoryInfo;
import org.bromo.device.structs.VkCopyMemoryToImageInfo;
import org.bromo.device.structs.VkImageCopy;
import org.bromo.device.transfer.ImageTransfers.CopyTexels;
import org.bromo.device.transfer.Regions;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.rasterizer.transfer.Copy;

/**
 * The copies of {@code VK_EXT_host_image_copy}, which are made at once, without the queue. A region in host memory is laid
 * out as one in a buffer at address 0. Bromo's layout for {@code VK_HOST_IMAGE_COPY_MEMCPY_BIT} is rows without
 * padding, so that flag changes nothing.
 */
public final class HostImageCommands {
    private HostImageCommands() {}

    public static void vkCopyMemoryToImage(Device device, VkCopyMemoryToImageInfo info) {
        Image image = withMemory(info.dstImage());
        for (int i = 0; i < info.regionCount(); i++) {
            copyInHost(device, image, new VkBufferImageCopy(info.pRegions(i).afterHeader()), false);
        }
    }

    public static void vkCopyImageToMemory(Device device, VkCopyImageToMemoryInfo info) {
        Image image = withMemory(info.srcImage());
        for (int i = 0; i < info.regionCount(); i++) {
            copyInHost(device, image, new VkBufferImageCopy(info.pRegions(i).afterHeader()), true);
        }
    }

    public static void vkCopyImageToImage(Device device, VkCopyImageToImageInfo info) {
        Image from = withMemory(info.srcImage());
        Image to = withMemory(info.dstImage());
        ReachedImports imports = new ReachedImports(device.heap().imports());
        for (Image image : List.of(from, to)) {
            for (DeviceMemory memory : image.memories()) {
                imports.add(memory, memory.address(), memory.size());
            }
        }
        imports.pull();
        for (int i = 0; i < info.regionCount(); i++) {
            for (CopyTexels copy :
                    Regions.copies(from, to, new VkImageCopy(info.pRegions(i).afterHeader()))) {
                if (to.isSparse()) {
                    device.sparse().refresh(copy.to());
                }
                Copy.copy(copy.from(), copy.to());
                device.queues().host().copiedTo(to, copy.to());
                if (to.isSparse()) {
                    device.sparse().writeThrough(copy.to());
                }
            }
        }
        imports.push();
    }

    /** An image's memory is the same in every layout. */
    public static void vkTransitionImageLayout(Device device, int count, long pTransitions) {}

    /** Only the host can reach its own pointer, so it is told which rows to copy. */
    private static void copyInHost(Device device, Image image, VkBufferImageCopy region, boolean toHost) {
        if (region.bufferOffset() == 0) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "a region's pHostPointer is null");
        }
        Surface texels = Regions.inImage(image, region);
        Surface own = Regions.inMemory(0, texels, region);
        if (texels.bytes() == 0) {
            return;
        }
        if (!toHost) {
            device.queues().host().copiedTo(image, texels);
        }
        if (image.isSparse()) {
            copyThroughSharedMemory(device, own, texels, toHost);
            return;
        }
        for (DeviceMemory memory : image.memories()) {
            if (Long.compareUnsigned(texels.address() - memory.address(), memory.size()) < 0) {
                copyRows(own, memory, texels, toHost);
                return;
            }
        }
    }

    /** The host cannot reach a sparse image's addresses. */
    private static void copyThroughSharedMemory(Device device, Surface own, Surface texels, boolean toHost) {
        DeviceMemory memory = device.allocate(packed(texels, 0).bytes(), false);
        try {
            Surface between = packed(texels, memory.address());
            if (toHost) {
                Copy.copy(texels, between);
            }
            copyRows(own, memory, between, toHost);
            if (!toHost) {
                device.sparse().refresh(texels);
                Copy.copy(between, texels);
                device.sparse().writeThrough(texels);
            }
        } finally {
            device.queues().releaseWhenUnused(memory);
        }
    }

    private static Surface packed(Surface texels, long address) {
        return Surface.inBuffer(texels.format(), address, texels.width(), texels.height(), texels.layers(), 0, 0);
    }

    private static void copyRows(Surface own, DeviceMemory memory, Surface texels, boolean toHost) {
        Format format = texels.format();
        var inHost = new Host.Rows(false, own.address(), own.rowPitch(), own.layerPitch());
        Host.Rows inImage = memory.rowsForHost(texels);
        Host.current()
                .copyRows(
                        toHost ? inImage : inHost,
                        toHost ? inHost : inImage,
                        (long) Math.ceilDiv(texels.width(), format.blockWidth()) * format.bytes(),
                        format.rows(texels.height()),
                        texels.layers());
    }

    private static Image withMemory(long handle) {
        Image image = Handles.get(handle, Image.class);
        for (DeviceMemory memory : image.memories()) {
            if (memory.isReleased()) {
                throw new VulkanException(VK_ERROR_UNKNOWN, "the image's memory has been freed");
            }
        }
        return image;
    }
}
