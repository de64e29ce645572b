package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK14.*;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.VkImageFormatProperties;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.FormatFeatures;

/** Answers which images can be made, from the table of formats. */
public final class ImageFormatSupport {
    private static final int COPIES =
            VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_HOST_TRANSFER_BIT;
    private static final int ATTACHMENT =
            VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;

    /** Each row has an image usage, and the format features of which that usage needs at least one. */
    private static final int[][] NEEDS = {
        {VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_FORMAT_FEATURE_TRANSFER_SRC_BIT},
        {VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_FORMAT_FEATURE_TRANSFER_DST_BIT},
        {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
        {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, ATTACHMENT},
    };

    private static final int UNSUPPORTED_FLAGS = VK_IMAGE_CREATE_SPARSE_BINDING_BIT
            | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT
            | VK_IMAGE_CREATE_SPARSE_ALIASED_BIT
            | VK_IMAGE_CREATE_PROTECTED_BIT;

    private ImageFormatSupport() {}

    public static Format require(int number) {
        Format format = Format.of(number);
        if (format == null) {
            throw new VulkanException(VK_ERROR_FORMAT_NOT_SUPPORTED, "Bromo does not support VkFormat " + number);
        }
        return format;
    }

    /** Fills in the limits of such an image and returns true, or zeroes them if there can be none. */
    public static boolean describe(
            int number, int type, int tiling, int usage, int flags, VkImageFormatProperties out) {
        out.clear();
        Format format = Format.of(number);
        boolean linear = tiling == VK_IMAGE_TILING_LINEAR;
        if (format == null || (!linear && tiling != VK_IMAGE_TILING_OPTIMAL) || (flags & UNSUPPORTED_FLAGS) != 0) {
            return false;
        }
        long features = FormatFeatures.image(format);
        boolean extended = (flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) != 0;
        boolean converts = FormatFeatures.needsConversion(format);
        if (features == 0
                || !allows(extended ? viewFeatures(format, flags) : features, usage)
                || (type != VK_IMAGE_TYPE_2D && converts)) {
            return false;
        }
        int size = type == VK_IMAGE_TYPE_3D ? DeviceLimits.IMAGE_SIZE_3D : DeviceLimits.IMAGE_SIZE;
        out.maxExtent().width(size);
        out.maxExtent().height(type == VK_IMAGE_TYPE_1D ? 1 : size);
        out.maxExtent().depth(type == VK_IMAGE_TYPE_3D ? size : 1);
        out.maxMipLevels(converts ? 1 : Integer.numberOfTrailingZeros(size) + 1);
        out.maxArrayLayers(type == VK_IMAGE_TYPE_3D ? 1 : DeviceLimits.IMAGE_LAYERS);
        boolean multisample = !linear
                && type == VK_IMAGE_TYPE_2D
                && (flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) == 0
                && (features & ATTACHMENT) != 0;
        out.sampleCounts(multisample ? 2 * maxSamples(usage) - 1 : VK_SAMPLE_COUNT_1_BIT);
        out.maxResourceSize(DeviceLimits.ALLOCATION_BYTES);
        return true;
    }

    /**
     * Returns the most samples that an image with this usage may have. Only drawing limits the count, since it needs
     * the samples' positions.
     */
    static int maxSamples(int usage) {
        boolean onlyStorage = (usage & ~COPIES) == VK_IMAGE_USAGE_STORAGE_BIT;
        return onlyStorage ? VK_SAMPLE_COUNT_64_BIT : Integer.highestOneBit(DeviceLimits.SAMPLE_COUNTS);
    }

    /** With extended usage, it is enough that some format in which the image can be viewed has the feature. */
    private static long viewFeatures(Format format, int flags) {
        long features = FormatFeatures.image(format);
        boolean blocksAsTexels = (flags & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT) != 0;
        if (!format.isColor() || (format.isCompressed() && !blocksAsTexels)) {
            return features;
        }
        for (int plane = 0; plane < format.planes(); plane++) {
            Format own = format.plane(VK_IMAGE_ASPECT_PLANE_0_BIT << plane);
            for (Format other : Format.values()) {
                if (hasSharedClass(other)
                        && other.bytes() == own.bytes()
                        && (own.isCompressed() || hasSharedClass(own))) {
                    features |= FormatFeatures.image(other);
                }
            }
        }
        return features;
    }

    /**
     * Whether the format is compatible with all other such formats of its size (Vulkan, "Format Compatibility
     * Classes").
     */
    private static boolean hasSharedClass(Format format) {
        return format.isColor()
                && !format.isCompressed()
                && !FormatFeatures.needsConversion(format)
                && format != Format.A8_UNORM;
    }

    private static boolean allows(long features, int usage) {
        for (int[] need : NEEDS) {
            if ((usage & need[0]) != 0 && (features & need[1]) == 0) {
                return false;
            }
        }
        return true;
    }
}
