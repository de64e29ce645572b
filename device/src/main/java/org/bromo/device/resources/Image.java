package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.capabilities.Limits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.VkExtent3D;
import org.bromo.device.structs.VkImageCreateInfo;
import org.bromo.device.structs.VkImageSubresourceRange;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Surface;

/** An image has one layout in memory, whatever {@code VkImageLayout} a program moves it to. */
public final class Image extends Resource {
    private static final int MAX_LEVELS = 15;

    private final ImageLayout layout;
    private final boolean volume;

    /** {@code volume} says that it is a 3D image, whose slices stand where others have layers. */
    public Image(ImageLayout layout, boolean volume) {
        super(layout.bytes());
        this.layout = layout;
        this.volume = volume;
    }

    public static ImageLayout layoutOf(VkImageCreateInfo info) {
        VkExtent3D extent = info.extent();
        return new ImageLayout(
                Formats.require(info.format()),
                within("width", extent.width(), Limits.IMAGE_SIZE),
                within("height", extent.height(), Limits.IMAGE_SIZE),
                within("depth", extent.depth(), Limits.IMAGE_SIZE_3D),
                within("level count", info.mipLevels(), MAX_LEVELS),
                within("layer count", info.arrayLayers(), Limits.IMAGE_LAYERS),
                within("sample count", info.samples(), Formats.maxSamples(info.usage())),
                info.tiling() == VK_IMAGE_TILING_LINEAR);
    }

    /** Returns one of an image's sizes, or refuses it by name. */
    public static int within(String what, int value, int limit) {
        if (value < 1 || value > limit) {
            throw new VulkanException(
                    value == 0 ? VK_ERROR_UNKNOWN : VK_ERROR_OUT_OF_DEVICE_MEMORY,
                    "an image's " + what + " must be from 1 to " + limit + ", not " + Integer.toUnsignedString(value));
        }
        return value;
    }

    public ImageLayout layout() {
        return layout;
    }

    public Format format() {
        return layout.format();
    }

    public boolean isVolume() {
        return volume;
    }

    /** All layers or slices of one aspect of one level. */
    public Surface surface(int aspect, int level) {
        if (level < 0 || level >= layout.levels()) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "the image has no mip level " + Integer.toUnsignedString(level));
        }
        return layout.surface(address(), aspect, level);
    }

    /** One past the last level of a range that exists, so {@code VK_REMAINING_MIP_LEVELS} works. */
    public int endLevel(VkImageSubresourceRange range) {
        return (int) Math.min(range.baseMipLevel() + Integer.toUnsignedLong(range.levelCount()), layout.levels());
    }
}
