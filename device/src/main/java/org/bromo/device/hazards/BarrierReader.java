package org.bromo.device.hazards;

import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_LAYOUT_UNDEFINED;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Image;
import org.bromo.device.structs.VkBufferMemoryBarrier;
import org.bromo.device.structs.VkBufferMemoryBarrier2;
import org.bromo.device.structs.VkDependencyInfo;
import org.bromo.device.structs.VkImageMemoryBarrier;
import org.bromo.device.structs.VkImageMemoryBarrier2;
import org.bromo.device.structs.VkImageSubresourceRange;
import org.bromo.device.structs.VkMemoryBarrier;
import org.bromo.device.structs.VkMemoryBarrier2;
import org.bromo.pipeline.format.Surface;

/** Reads the barriers of one command. A resource that is gone or has no memory leaves only an execution dependency. */
public final class BarrierReader {
    private static final long[] NOTHING = {};

    private final List<Barrier> barriers = new ArrayList<>();

    private BarrierReader() {}

    public static List<Barrier> read(VkDependencyInfo info) {
        BarrierReader reader = new BarrierReader();
        for (int i = 0; !info.isNull() && i < info.memoryBarrierCount(); i++) {
            reader.barriers.add(read(info.pMemoryBarriers(i)));
        }
        for (int i = 0; !info.isNull() && i < info.bufferMemoryBarrierCount(); i++) {
            VkBufferMemoryBarrier2 each = info.pBufferMemoryBarriers(i);
            Barrier masks =
                    new Barrier(each.srcStageMask(), each.srcAccessMask(), each.dstStageMask(), each.dstAccessMask());
            reader.barriers.add(masks.of(
                    span(each.buffer(), each.offset(), each.size()),
                    null,
                    each.srcQueueFamilyIndex(),
                    each.dstQueueFamilyIndex()));
        }
        for (int i = 0; !info.isNull() && i < info.imageMemoryBarrierCount(); i++) {
            VkImageMemoryBarrier2 each = info.pImageMemoryBarriers(i);
            Barrier masks =
                    new Barrier(each.srcStageMask(), each.srcAccessMask(), each.dstStageMask(), each.dstAccessMask());
            reader.addImage(
                    masks.of(NOTHING, null, each.srcQueueFamilyIndex(), each.dstQueueFamilyIndex()),
                    each.image(),
                    each.subresourceRange(),
                    each.oldLayout(),
                    each.newLayout());
        }
        return reader.barriers;
    }

    public static Barrier read(VkMemoryBarrier2 barrier) {
        return new Barrier(
                barrier.srcStageMask(), barrier.srcAccessMask(), barrier.dstStageMask(), barrier.dstAccessMask());
    }

    /** Reads barriers of the first version, which share their stages. */
    public static List<Barrier> read(
            int sourceStages,
            int targetStages,
            int memoryCount,
            VkMemoryBarrier memory,
            int bufferCount,
            VkBufferMemoryBarrier buffers,
            int imageCount,
            VkImageMemoryBarrier images) {
        BarrierReader reader = new BarrierReader();
        reader.barriers.add(masks(sourceStages, 0, targetStages, 0));
        for (int i = 0; i < memoryCount && !memory.isNull(); i++) {
            reader.barriers.add(masks(
                    sourceStages,
                    memory.at(i).srcAccessMask(),
                    targetStages,
                    memory.at(i).dstAccessMask()));
        }
        for (int i = 0; i < bufferCount && !buffers.isNull(); i++) {
            VkBufferMemoryBarrier each = buffers.at(i);
            reader.barriers.add(masks(sourceStages, each.srcAccessMask(), targetStages, each.dstAccessMask())
                    .of(
                            span(each.buffer(), each.offset(), each.size()),
                            null,
                            each.srcQueueFamilyIndex(),
                            each.dstQueueFamilyIndex()));
        }
        for (int i = 0; i < imageCount && !images.isNull(); i++) {
            VkImageMemoryBarrier each = images.at(i);
            Barrier masks = masks(sourceStages, each.srcAccessMask(), targetStages, each.dstAccessMask());
            reader.addImage(
                    masks.of(NOTHING, null, each.srcQueueFamilyIndex(), each.dstQueueFamilyIndex()),
                    each.image(),
                    each.subresourceRange(),
                    each.oldLayout(),
                    each.newLayout());
        }
        return reader.barriers;
    }

    /** Widens masks of the first version, whose flags keep their values. */
    public static Barrier masks(int sourceStages, int sourceAccess, int targetStages, int targetAccess) {
        return new Barrier(
                Integer.toUnsignedLong(sourceStages),
                Integer.toUnsignedLong(sourceAccess),
                Integer.toUnsignedLong(targetStages),
                Integer.toUnsignedLong(targetAccess));
    }

    private static long[] span(long handle, long offset, long size) {
        Buffer buffer = Handles.find(handle, Buffer.class);
        if (buffer == null || !buffer.isBound()) {
            return NOTHING;
        }
        return new long[] {buffer.address() + offset, buffer.address() + offset + buffer.clamp(offset, size)};
    }

    private void addImage(Barrier masks, long handle, VkImageSubresourceRange range, int oldLayout, int newLayout) {
        Image image = Handles.find(handle, Image.class);
        if (image == null) {
            barriers.add(masks);
            return;
        }
        List<Surface> surfaces = new ArrayList<>();
        for (int aspect : image.planeAspects()) {
            boolean named = (range.aspectMask() & (aspect | VK_IMAGE_ASPECT_COLOR_BIT)) != 0;
            for (int level = Math.max(range.baseMipLevel(), 0);
                    named && image.binding(aspect).isBound() && level < image.endLevel(range);
                    level++) {
                Surface all = image.surface(aspect, level);
                surfaces.add(image.isVolume() ? all : all.layers(range.baseArrayLayer(), range.layerCount()));
            }
        }
        var transition = oldLayout == newLayout
                ? null
                : new Barrier.Transition(image, surfaces, oldLayout == VK_IMAGE_LAYOUT_UNDEFINED);
        barriers.add(masks.of(NOTHING, transition, masks.sourceFamily(), masks.targetFamily())
                .limitedTo(surfaces));
    }
}
