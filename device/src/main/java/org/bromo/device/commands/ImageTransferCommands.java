package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK10.VK_FILTER_LINEAR;

import org.bromo.device.handles.Handles;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.queue.Command;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.Resource;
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
import org.jspecify.annotations.Nullable;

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
        begin(commands, "vkCmdCopyImage", from, to);
        for (int i = 0; i < count; i++) {
            copy(commands, from, to, regions.at(i));
        }
    }

    public static void vkCmdCopyImage2(CommandBuffer commands, VkCopyImageInfo2 info) {
        Image from = image(info.srcImage());
        Image to = image(info.dstImage());
        begin(commands, "vkCmdCopyImage2", from, to);
        for (int i = 0; i < info.regionCount(); i++) {
            copy(commands, from, to, new VkImageCopy(info.pRegions(i).afterHeader()));
        }
    }

    private static void copy(CommandBuffer commands, Image from, Image to, VkImageCopy region) {
        for (Command copy : Regions.copies(from, to, region)) {
            commands.addRegion(copy);
        }
    }

    public static void vkCmdCopyBufferToImage(
            CommandBuffer commands, Buffer buffer, Image image, int layout, int count, VkBufferImageCopy regions) {
        begin(commands, "vkCmdCopyBufferToImage", buffer, image);
        for (int i = 0; i < count; i++) {
            copy(commands, buffer, image, regions.at(i), true);
        }
    }

    public static void vkCmdCopyBufferToImage2(CommandBuffer commands, VkCopyBufferToImageInfo2 info) {
        Buffer buffer = Handles.get(info.srcBuffer(), Buffer.class);
        Image image = image(info.dstImage());
        begin(commands, "vkCmdCopyBufferToImage2", buffer, image);
        for (int i = 0; i < info.regionCount(); i++) {
            copy(commands, buffer, image, new VkBufferImageCopy(info.pRegions(i).afterHeader()), true);
        }
    }

    public static void vkCmdCopyImageToBuffer(
            CommandBuffer commands, Image image, int layout, Buffer buffer, int count, VkBufferImageCopy regions) {
        begin(commands, "vkCmdCopyImageToBuffer", image, buffer);
        for (int i = 0; i < count; i++) {
            copy(commands, buffer, image, regions.at(i), false);
        }
    }

    public static void vkCmdCopyImageToBuffer2(CommandBuffer commands, VkCopyImageToBufferInfo2 info) {
        Buffer buffer = Handles.get(info.dstBuffer(), Buffer.class);
        Image image = image(info.srcImage());
        begin(commands, "vkCmdCopyImageToBuffer2", image, buffer);
        for (int i = 0; i < info.regionCount(); i++) {
            copy(commands, buffer, image, new VkBufferImageCopy(info.pRegions(i).afterHeader()), false);
        }
    }

    private static void copy(
            CommandBuffer commands, Buffer buffer, Image image, VkBufferImageCopy region, boolean toImage) {
        Surface texels = Regions.inImage(image, region);
        Surface rows = inBuffer(commands, buffer, texels, region);
        commands.addRegion(
                toImage ? new ImageTransfers.CopyTexels(rows, texels) : new ImageTransfers.CopyTexels(texels, rows));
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
        begin(commands, "vkCmdBlitImage", from, to);
        for (int i = 0; i < count; i++) {
            blit(commands, from, to, regions.at(i), filter);
        }
    }

    public static void vkCmdBlitImage2(CommandBuffer commands, VkBlitImageInfo2 info) {
        Image from = image(info.srcImage());
        Image to = image(info.dstImage());
        begin(commands, "vkCmdBlitImage2", from, to);
        for (int i = 0; i < info.regionCount(); i++) {
            blit(commands, from, to, new VkImageBlit(info.pRegions(i).afterHeader()), info.filter());
        }
    }

    private static void blit(CommandBuffer commands, Image from, Image to, VkImageBlit region, int filter) {
        for (int rest = region.srcSubresource().aspectMask(); rest != 0; rest &= rest - 1) {
            int aspect = Integer.lowestOneBit(rest);
            Surface source = Regions.layers(from, aspect, region.srcSubresource());
            Surface target = Regions.layers(to, aspect, region.dstSubresource());
            commands.addRegion(new ImageTransfers.BlitTexels(
                    source,
                    corners(from, source, region.srcOffsets()),
                    target,
                    corners(to, target, region.dstOffsets()),
                    filter == VK_FILTER_LINEAR));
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
        begin(commands, "vkCmdResolveImage", from, to);
        for (int i = 0; i < count; i++) {
            commands.addRegion(Regions.resolve(from, to, regions.at(i)));
        }
    }

    public static void vkCmdResolveImage2(CommandBuffer commands, VkResolveImageInfo2 info) {
        Image from = image(info.srcImage());
        Image to = image(info.dstImage());
        begin(commands, "vkCmdResolveImage2", from, to);
        for (int i = 0; i < info.regionCount(); i++) {
            commands.addRegion(Regions.resolve(
                    from, to, new VkImageResolve(info.pRegions(i).afterHeader())));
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
        begin(commands, image.format().isColor() ? "vkCmdClearColorImage" : "vkCmdClearDepthStencilImage", null, image);
        for (int i = 0; i < count; i++) {
            VkImageSubresourceRange range = ranges.at(i);
            for (int rest = range.aspectMask() & image.format().aspects(); rest != 0; rest &= rest - 1) {
                for (int level = range.baseMipLevel(); level < image.endLevel(range); level++) {
                    Surface all = image.surface(Integer.lowestOneBit(rest), level);
                    Surface surface = image.isVolume() ? all : all.layers(range.baseArrayLayer(), range.layerCount());
                    commands.addRegion(
                            new ImageTransfers.ClearTexels(ClearValues.of(surface.format(), value), surface));
                }
            }
        }
    }

    private static Image image(long handle) {
        return Handles.get(handle, Image.class);
    }

    private static void begin(CommandBuffer commands, String name, @Nullable Resource from, Resource to) {
        use(commands, from);
        use(commands, to);
        commands.beginTransfer(name, from, to);
    }

    /** A buffer's use is noted with each of its ranges. */
    private static void use(CommandBuffer commands, @Nullable Resource resource) {
        if (resource instanceof Image image) {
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
