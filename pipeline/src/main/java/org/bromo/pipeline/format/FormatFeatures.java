package org.bromo.pipeline.format;

import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_FORMAT_FEATURE_2_ACCELERATION_STRUCTURE_VERTEX_BUFFER_BIT_KHR;
import static org.lwjgl.vulkan.VK14.*;

/** What each format can be used for, as {@code VkFormatFeatureFlags2}. The older flags are the low 31 bits. */
public final class FormatFeatures {
    private static final long TRANSFER = VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT
            | VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT
            | VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT;
    private static final long READ =
            TRANSFER | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_BLIT_SRC_BIT;
    private static final long FILTER =
            VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_MINMAX_BIT;
    private static final long WITHOUT_FORMAT =
            VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT | VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
    private static final long CONVERSION = VK_FORMAT_FEATURE_2_MIDPOINT_CHROMA_SAMPLES_BIT
            | VK_FORMAT_FEATURE_2_COSITED_CHROMA_SAMPLES_BIT
            | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER_BIT
            | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_YCBCR_CONVERSION_SEPARATE_RECONSTRUCTION_FILTER_BIT;

    private FormatFeatures() {}

    /** Returns the features of an image. They are the same for both tilings, since both store plain rows. */
    public static long image(Format format) {
        if (isScaled(format)) {
            return 0;
        }
        if (format.isWide()) {
            return isAtomic(format)
                    ? TRANSFER
                            | WITHOUT_FORMAT
                            | VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT
                            | VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT
                    : 0;
        }
        if (needsConversion(format)) {
            return TRANSFER
                    | CONVERSION
                    | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT
                    | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT
                    | (format.planes() > 1 ? VK_FORMAT_FEATURE_2_DISJOINT_BIT : 0);
        }
        long features = READ | (format.isInteger() ? 0 : FILTER);
        if (format.isCompressed()) {
            return features;
        }
        features |= VK_FORMAT_FEATURE_2_BLIT_DST_BIT;
        if (!format.isColor()) {
            return features
                    | VK_FORMAT_FEATURE_2_DEPTH_STENCIL_ATTACHMENT_BIT
                    | (format.hasDepth() ? VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_DEPTH_COMPARISON_BIT : 0);
        }
        features |= format.numeric() == Numeric.UNORM && format.has(2) ? CONVERSION : 0;
        if (isAttachment(format)) {
            features |= VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT;
            features |= format.isInteger() ? 0 : VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BLEND_BIT;
        }
        if (isStorage(format)) {
            features |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | withoutFormat(format);
            features |= isAtomic(format) ? VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT : 0;
        }
        return features;
    }

    public static long buffer(Format format) {
        if (!format.isColor() || format.isCompressed() || needsConversion(format)) {
            return 0;
        }
        long features = format.numeric() == Numeric.SRGB ? 0 : VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT;
        features |= isPosition(format) ? VK_FORMAT_FEATURE_2_ACCELERATION_STRUCTURE_VERTEX_BUFFER_BIT_KHR : 0;
        boolean fetchable = format.isWide() ? isAtomic(format) : !isScaled(format);
        features |= fetchable ? VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT : 0;
        if (isStorage(format)) {
            features |= VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT | withoutFormat(format);
            features |= isAtomic(format) ? VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT : 0;
        }
        return features;
    }

    /** Whether an acceleration structure can be built from vertices of this format: those of Direct3D, and their like. */
    public static boolean isPosition(Format format) {
        boolean number =
                switch (format.numeric()) {
                    case UNORM, SNORM, SFLOAT -> true;
                    default -> false;
                };
        return number
                && format.isColor()
                && !format.isCompressed()
                && !format.isWide()
                && !needsConversion(format)
                && format.shift(0) == 0
                && format.bits(0) >= Byte.SIZE
                && format.has(1);
    }

    /**
     * Whether a format is among Vulkan's "Formats Requiring Sampler Y′CbCr Conversion", which may have few other uses.
     */
    public static boolean needsConversion(Format format) {
        return format.ycbcr() != null
                || format == Format.R10X6G10X6B10X6A10X6_UNORM_4PACK16
                || format == Format.R12X4G12X4B12X4A12X4_UNORM_4PACK16;
    }

    /**
     * Writing a signed 2-bit integer is not promised, since the CTS cannot prove it: its shader stores values that the
     * channel cannot hold, for which Vulkan defines no result.
     */
    private static long withoutFormat(Format format) {
        boolean provable = format.numeric() != Numeric.SINT || format.bits(Texels.ALPHA) != 2;
        return provable ? WITHOUT_FORMAT : VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT;
    }

    private static boolean isScaled(Format format) {
        return format.numeric() == Numeric.USCALED || format.numeric() == Numeric.SSCALED;
    }

    /** Texels of 3 or 6 bytes are left out, so that programs choose the faster format with four channels. */
    private static boolean isAttachment(Format format) {
        return isWritable(format) || format.bytes() == 3 * Integer.BYTES;
    }

    /** Whether shaders can write its texels. */
    private static boolean isWritable(Format format) {
        return Integer.bitCount(format.bytes()) == 1 && !isScaled(format) && format != Format.E5B9G9R9_UFLOAT_PACK32;
    }

    private static boolean isStorage(Format format) {
        return format.isWide() ? isAtomic(format) : isWritable(format) && format.numeric() != Numeric.SRGB;
    }

    private static boolean isAtomic(Format format) {
        return (format.bytes() == 4 && format.bits(0) == 32) || format == Format.R64_UINT || format == Format.R64_SINT;
    }
}
