package org.bromo.device.transfer;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.resources.Image;
import org.bromo.device.structs.VkBufferImageCopy;
import org.bromo.device.structs.VkExtent3D;
import org.bromo.device.structs.VkImageCopy;
import org.bromo.device.structs.VkImageResolve;
import org.bromo.device.structs.VkImageSubresourceLayers;
import org.bromo.device.structs.VkOffset3D;
import org.bromo.device.transfer.ImageTransfers.CopyTexels;
import org.bromo.device.transfer.ImageTransfers.ResolveTexels;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;

/**
 * Finds the texels that the regions of transfers name, for the queue and for the host. Each region is cut to the texels
 * that exist.
 */
public final class Regions {
    private static final int REST = -1;

    private Regions() {}

    /**
     * Returns one copy for each aspect of the region. If it has just one aspect, the two images may name different
     * ones, as for the planes of a multi-planar image.
     */
    public static List<CopyTexels> copies(Image from, Image to, VkImageCopy region) {
        List<CopyTexels> copies = new ArrayList<>();
        int aspects = region.srcSubresource().aspectMask();
        for (int rest = aspects; rest != 0; rest &= rest - 1) {
            int aspect = Integer.lowestOneBit(rest);
            int toAspect = aspect == aspects ? region.dstSubresource().aspectMask() : aspect;
            Surface source = box(from, aspect, region.srcSubresource(), region.srcOffset(), region.extent());
            Surface target = start(to, toAspect, region.dstSubresource(), region.dstOffset());
            requireAlike(source, target, source.samples() == target.samples());
            // One side may be compressed, so both are counted in blocks.
            Format blocks = Format.raw(source.format().bytes());
            target = fit(target.as(blocks), source.as(blocks));
            copies.add(new CopyTexels(fit(source.as(blocks), target), target));
        }
        return copies;
    }

    public static ResolveTexels resolve(Image from, Image to, VkImageResolve region) {
        int aspect = VK_IMAGE_ASPECT_COLOR_BIT;
        Surface source = box(from, aspect, region.srcSubresource(), region.srcOffset(), region.extent());
        Surface target = fit(start(to, aspect, region.dstSubresource(), region.dstOffset()), source);
        requireAlike(source, target, target.samples() == 1);
        return new ResolveTexels(fit(source, target), target);
    }

    /** Returns the layers that a region names, or all the slices of a 3D image. */
    public static Surface layers(Image image, int aspect, VkImageSubresourceLayers part) {
        Surface level = image.surface(aspect, part.mipLevel());
        return image.isVolume() ? level : level.layers(part.baseArrayLayer(), part.layerCount());
    }

    /** Returns the image's side of a copy to or from rows in memory. */
    public static Surface inImage(Image image, VkBufferImageCopy region) {
        VkImageSubresourceLayers part = region.imageSubresource();
        return box(image, part.aspectMask(), part, region.imageOffset(), region.imageExtent());
    }

    /** Returns the memory's side of such a copy. The region's offset counts from {@code base}. */
    public static Surface inMemory(long base, Surface texels, VkBufferImageCopy region) {
        int rowLength = region.bufferRowLength() == 0 ? region.imageExtent().width() : region.bufferRowLength();
        // A single layer may be given any image height.
        boolean tight = region.bufferImageHeight() == 0 || texels.layers() <= 1;
        int height = tight ? region.imageExtent().height() : region.bufferImageHeight();
        Format format = texels.format();
        long rowBytes = Math.ceilDiv(Integer.toUnsignedLong(rowLength), format.blockWidth()) * format.bytes();
        boolean layersFit = texels.layers() <= 1 || rowBytes * format.rows(height) <= DeviceLimits.ALLOCATION_BYTES;
        if (rowLength < 0 || height < 0 || rowBytes > Integer.MAX_VALUE || !layersFit) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the region's rows or layers are too far apart");
        }
        if (texels.samples() > 1) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "a multisampled image cannot be copied to or from a buffer");
        }
        long address = base + region.bufferOffset();
        return Surface.inBuffer(format, address, texels.width(), texels.height(), texels.layers(), rowLength, height);
    }

    /** Returns all the texels that lie beyond a region's first corner. */
    private static Surface start(Image image, int aspect, VkImageSubresourceLayers part, VkOffset3D offset) {
        int slice = image.isVolume() ? offset.z() : 0;
        return layers(image, aspect, part).region(offset.x(), offset.y(), slice, REST, REST, REST);
    }

    private static Surface box(Image image, int aspect, VkImageSubresourceLayers part, VkOffset3D at, VkExtent3D size) {
        int slices = image.isVolume() ? size.depth() : REST;
        return start(image, aspect, part, at).region(0, 0, 0, size.width(), size.height(), slices);
    }

    private static Surface fit(Surface surface, Surface other) {
        return surface.region(0, 0, 0, other.width(), other.height(), other.layers());
    }

    private static void requireAlike(Surface source, Surface target, boolean samplesFit) {
        if (!samplesFit || source.format().bytes() != target.format().bytes()) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the two images' texel sizes or sample counts do not fit");
        }
    }
}
