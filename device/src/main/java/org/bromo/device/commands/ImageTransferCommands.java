package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Image;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkBlitImageInfo2;
import org.bromo.device.structs.VkBufferImageCopy;
import org.bromo.device.structs.VkCopyBufferToImageInfo2;
import org.bromo.device.structs.VkCopyImageInfo2;
import org.bromo.device.structs.VkCopyImageToBufferInfo2;
import org.bromo.device.structs.VkExtent3D;
import org.bromo.device.structs.VkImageBlit;
import org.bromo.device.structs.VkImageCopy;
import org.bromo.device.structs.VkImageResolve;
import org.bromo.device.structs.VkImageSubresourceLayers;
import org.bromo.device.structs.VkImageSubresourceRange;
import org.bromo.device.structs.VkOffset3D;
import org.bromo.device.structs.VkResolveImageInfo2;
import org.bromo.device.transfer.ClearValues;
import org.bromo.device.transfer.ImageTransfers;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;

/** Copies, blits, clears and resolves of images. A region is cut to the texels that exist. */
public final class ImageTransferCommands {
    private static final int REST = -1;
    private static final int BOX_WORDS = 6;

    private ImageTransferCommands() {}

    public static void vkCmdCopyImage(
            CommandBuffer commands,
            Image from,
            int fromLayout,
            Image to,
            int toLayout,
            int count,
            VkImageCopy regions) {
        for (int i = 0; i < count; i++) {
            VkImageCopy region = regions.at(i);
            int aspects = region.srcSubresource().aspectMask();
            for (int rest = aspects; rest != 0; rest &= rest - 1) {
                int aspect = Integer.lowestOneBit(rest);
                Surface source =
                        box(commands, from, aspect, region.srcSubresource(), region.srcOffset(), region.extent());
                Surface target = start(commands, to, aspect, region.dstSubresource(), region.dstOffset());
                requireAlike(source, target, source.samples() == target.samples());
                // One side may be compressed, so count in blocks.
                Format blocks = Format.raw(source.format().bytes());
                target = fit(target.as(blocks), source.as(blocks));
                commands.add(new ImageTransfers.CopyTexels(fit(source.as(blocks), target), target));
            }
        }
    }

    public static void vkCmdCopyImage2(CommandBuffer commands, VkCopyImageInfo2 info) {
        for (int i = 0; i < info.regionCount(); i++) {
            VkImageCopy region = new VkImageCopy(info.pRegions(i).afterHeader());
            vkCmdCopyImage(commands, image(info.srcImage()), 0, image(info.dstImage()), 0, 1, region);
        }
    }

    public static void vkCmdCopyBufferToImage(
            CommandBuffer commands, Buffer buffer, Image image, int layout, int count, VkBufferImageCopy regions) {
        for (int i = 0; i < count; i++) {
            Surface texels = box(commands, image, regions.at(i));
            commands.add(new ImageTransfers.CopyTexels(inBuffer(commands, buffer, texels, regions.at(i)), texels));
        }
    }

    public static void vkCmdCopyBufferToImage2(CommandBuffer commands, VkCopyBufferToImageInfo2 info) {
        Buffer buffer = Handles.get(info.srcBuffer(), Buffer.class);
        for (int i = 0; i < info.regionCount(); i++) {
            VkBufferImageCopy region = new VkBufferImageCopy(info.pRegions(i).afterHeader());
            vkCmdCopyBufferToImage(commands, buffer, image(info.dstImage()), 0, 1, region);
        }
    }

    public static void vkCmdCopyImageToBuffer(
            CommandBuffer commands, Image image, int layout, Buffer buffer, int count, VkBufferImageCopy regions) {
        for (int i = 0; i < count; i++) {
            Surface texels = box(commands, image, regions.at(i));
            commands.add(new ImageTransfers.CopyTexels(texels, inBuffer(commands, buffer, texels, regions.at(i))));
        }
    }

    public static void vkCmdCopyImageToBuffer2(CommandBuffer commands, VkCopyImageToBufferInfo2 info) {
        Buffer buffer = Handles.get(info.dstBuffer(), Buffer.class);
        for (int i = 0; i < info.regionCount(); i++) {
            VkBufferImageCopy region = new VkBufferImageCopy(info.pRegions(i).afterHeader());
            vkCmdCopyImageToBuffer(commands, image(info.srcImage()), 0, buffer, 1, region);
        }
    }

    public static void vkCmdBlitImage(
            CommandBuffer commands,
            Image from,
            int fromLayout,
            Image to,
            int toLayout,
            int count,
            VkImageBlit regions,
            int filter) {
        for (int i = 0; i < count; i++) {
            VkImageBlit region = regions.at(i);
            for (int rest = region.srcSubresource().aspectMask(); rest != 0; rest &= rest - 1) {
                int aspect = Integer.lowestOneBit(rest);
                Surface source = layers(commands, from, aspect, region.srcSubresource());
                Surface target = layers(commands, to, aspect, region.dstSubresource());
                commands.add(new ImageTransfers.BlitTexels(
                        source,
                        corners(from, source, region.srcOffsets()),
                        target,
                        corners(to, target, region.dstOffsets()),
                        filter == VK_FILTER_LINEAR));
            }
        }
    }

    public static void vkCmdBlitImage2(CommandBuffer commands, VkBlitImageInfo2 info) {
        for (int i = 0; i < info.regionCount(); i++) {
            VkImageBlit region = new VkImageBlit(info.pRegions(i).afterHeader());
            vkCmdBlitImage(commands, image(info.srcImage()), 0, image(info.dstImage()), 0, 1, region, info.filter());
        }
    }

    public static void vkCmdResolveImage(
            CommandBuffer commands,
            Image from,
            int fromLayout,
            Image to,
            int toLayout,
            int count,
            VkImageResolve regions) {
        int aspect = VK_IMAGE_ASPECT_COLOR_BIT;
        for (int i = 0; i < count; i++) {
            VkImageResolve region = regions.at(i);
            Surface source = box(commands, from, aspect, region.srcSubresource(), region.srcOffset(), region.extent());
            Surface target = fit(start(commands, to, aspect, region.dstSubresource(), region.dstOffset()), source);
            requireAlike(source, target, target.samples() == 1);
            commands.add(new ImageTransfers.ResolveTexels(fit(source, target), target));
        }
    }

    public static void vkCmdResolveImage2(CommandBuffer commands, VkResolveImageInfo2 info) {
        for (int i = 0; i < info.regionCount(); i++) {
            VkImageResolve region = new VkImageResolve(info.pRegions(i).afterHeader());
            vkCmdResolveImage(commands, image(info.srcImage()), 0, image(info.dstImage()), 0, 1, region);
        }
    }

    public static void vkCmdClearColorImage(
            CommandBuffer commands, Image image, int layout, long pColor, int count, VkImageSubresourceRange ranges) {
        clear(commands, image, Struct.ints(pColor, ClearValues.WORDS), count, ranges);
    }

    public static void vkCmdClearDepthStencilImage(
            CommandBuffer commands, Image image, int layout, long pValue, int count, VkImageSubresourceRange ranges) {
        clear(commands, image, Struct.ints(pValue, 2), count, ranges);
    }

    private static void clear(
            CommandBuffer commands, Image image, int[] value, int count, VkImageSubresourceRange ranges) {
        commands.use(image.memory());
        for (int i = 0; i < count; i++) {
            VkImageSubresourceRange range = ranges.at(i);
            for (int rest = range.aspectMask() & image.format().aspects(); rest != 0; rest &= rest - 1) {
                for (int level = range.baseMipLevel(); level < image.endLevel(range); level++) {
                    Surface all = image.surface(Integer.lowestOneBit(rest), level);
                    Surface surface = image.isVolume() ? all : all.layers(range.baseArrayLayer(), range.layerCount());
                    commands.add(new ImageTransfers.ClearTexels(ClearValues.of(surface.format(), value), surface));
                }
            }
        }
    }

    private static Image image(long handle) {
        return Handles.get(handle, Image.class);
    }

    /** The layers that a region names, or all the slices of a 3D image. */
    private static Surface layers(CommandBuffer commands, Image image, int aspect, VkImageSubresourceLayers part) {
        commands.use(image.memory());
        Surface level = image.surface(aspect, part.mipLevel());
        return image.isVolume() ? level : level.layers(part.baseArrayLayer(), part.layerCount());
    }

    /** All that lies beyond a region's corner. */
    private static Surface start(
            CommandBuffer commands, Image image, int aspect, VkImageSubresourceLayers part, VkOffset3D offset) {
        int slice = image.isVolume() ? offset.z() : 0;
        return layers(commands, image, aspect, part).region(offset.x(), offset.y(), slice, REST, REST, REST);
    }

    private static Surface box(
            CommandBuffer commands,
            Image image,
            int aspect,
            VkImageSubresourceLayers part,
            VkOffset3D at,
            VkExtent3D size) {
        int slices = image.isVolume() ? size.depth() : REST;
        return start(commands, image, aspect, part, at).region(0, 0, 0, size.width(), size.height(), slices);
    }

    private static Surface box(CommandBuffer commands, Image image, VkBufferImageCopy region) {
        VkImageSubresourceLayers part = region.imageSubresource();
        return box(commands, image, part.aspectMask(), part, region.imageOffset(), region.imageExtent());
    }

    private static Surface fit(Surface surface, Surface other) {
        return surface.region(0, 0, 0, other.width(), other.height(), other.layers());
    }

    private static void requireAlike(Surface source, Surface target, boolean samplesFit) {
        if (!samplesFit || source.format().bytes() != target.format().bytes()) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the two images' texel sizes or sample counts do not fit");
        }
    }

    private static Surface inBuffer(CommandBuffer commands, Buffer buffer, Surface texels, VkBufferImageCopy region) {
        int rowLength = region.bufferRowLength() == 0 ? region.imageExtent().width() : region.bufferRowLength();
        int height = region.bufferImageHeight() == 0 ? region.imageExtent().height() : region.bufferImageHeight();
        long rowBytes =
                Math.ceilDiv(Integer.toUnsignedLong(rowLength), texels.format().blockWidth())
                        * texels.format().bytes();
        boolean layersFit = texels.layers() <= 1 || rowBytes * texels.format().rows(height) <= buffer.size();
        if (rowLength < 0 || height < 0 || rowBytes > Integer.MAX_VALUE || !layersFit) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the region's rows or layers are too far apart");
        }
        if (texels.samples() > 1) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "a multisampled image cannot be copied to or from a buffer");
        }
        long address = buffer.address() + region.bufferOffset();
        Surface rows = Surface.inBuffer(
                texels.format(), address, texels.width(), texels.height(), texels.layers(), rowLength, height);
        commands.address(buffer, region.bufferOffset(), rows.bytes());
        return rows;
    }

    private static int[] corners(Image image, Surface surface, VkOffset3D offsets) {
        int[] box = Struct.ints(offsets.address(), BOX_WORDS);
        if (!image.isVolume()) {
            box[2] = 0;
            box[BOX_WORDS - 1] = surface.layers();
        }
        return box;
    }
}
