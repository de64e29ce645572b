package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.handles.Handles;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.queue.Command;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Image;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkBlitImageInfo2;
import org.bromo.device.structs.VkBufferImageCopy;
import org.bromo.device.structs.VkCopyBufferToImageInfo2;
import org.bromo.device.structs.VkCopyImageInfo2;
import org.bromo.device.structs.VkCopyImageToBufferInfo2;
import org.bromo.device.structs.VkImageBlit;
import org.bromo.device.structs.VkImageCopy;
import org.bromo.device.structs.VkImageResolve;
import org.bromo.device.structs.VkImageSubresourceRange;
import org.bromo.device.structs.VkOffset3D;
import org.bromo.device.structs.VkResolveImageInfo2;
import org.bromo.device.transfer.ClearValues;
import org.bromo.device.transfer.ImageTransfers;
import org.bromo.device.transfer.Regions;
import org.bromo.pipeline.format.Surface;

/** Records copies, blits, clears and resolves of images. A region is cut to the texels that exist. */
public final class ImageTransferCommands {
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
        use(commands, from, to);
        for (int i = 0; i < count; i++) {
            for (Command copy : Regions.copies(from, to, regions.at(i))) {
                commands.add(copy);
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
        use(commands, image);
        for (int i = 0; i < count; i++) {
            Surface texels = Regions.inImage(image, regions.at(i));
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
        use(commands, image);
        for (int i = 0; i < count; i++) {
            Surface texels = Regions.inImage(image, regions.at(i));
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
        use(commands, from, to);
        for (int i = 0; i < count; i++) {
            VkImageBlit region = regions.at(i);
            for (int rest = region.srcSubresource().aspectMask(); rest != 0; rest &= rest - 1) {
                int aspect = Integer.lowestOneBit(rest);
                Surface source = Regions.layers(from, aspect, region.srcSubresource());
                Surface target = Regions.layers(to, aspect, region.dstSubresource());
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
        use(commands, from, to);
        for (int i = 0; i < count; i++) {
            commands.add(Regions.resolve(from, to, regions.at(i)));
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
        use(commands, image);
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

    private static void use(CommandBuffer commands, Image... images) {
        for (Image image : images) {
            for (DeviceMemory memory : image.memories()) {
                commands.use(memory);
            }
        }
    }

    private static Surface inBuffer(CommandBuffer commands, Buffer buffer, Surface texels, VkBufferImageCopy region) {
        Surface rows = Regions.inMemory(buffer.address(), texels, region);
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
