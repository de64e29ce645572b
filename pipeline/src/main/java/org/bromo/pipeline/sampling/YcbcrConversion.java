package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK11.VK_SAMPLER_YCBCR_MODEL_CONVERSION_RGB_IDENTITY;

import org.bromo.pipeline.format.Format;

/**
 * The members of {@code VkSamplerYcbcrConversionCreateInfo}, but for the swizzle, which becomes the view's.
 *
 * @param model a {@code VkSamplerYcbcrModelConversion}
 * @param cositedX whether chroma lies on even columns of luma, and not between two
 */
public record YcbcrConversion(
        Format format, int model, boolean narrow, boolean cositedX, boolean cositedY, boolean linearChroma) {
    private static final int NARROW = 1 << 3;
    private static final int COSITED_X = 1 << 4;
    private static final int COSITED_Y = 1 << 5;
    private static final int LINEAR_CHROMA = 1 << 6;
    private static final int FORMAT = 7;

    /** Returns the conversion that shows Cr, Y′ and Cb as they are stored. */
    public static YcbcrConversion identity(Format format) {
        return new YcbcrConversion(format, VK_SAMPLER_YCBCR_MODEL_CONVERSION_RGB_IDENTITY, false, false, false, false);
    }

    /** Returns the same conversion for a view's own format, which decides how its record is read. */
    public YcbcrConversion of(Format viewed) {
        return new YcbcrConversion(viewed, model, narrow, cositedX, cositedY, linearChroma);
    }

    /** Adds this conversion to the record of a view in its format. */
    public void write(long view) {
        int flags = (narrow ? NARROW : 0)
                | (cositedX ? COSITED_X : 0)
                | (cositedY ? COSITED_Y : 0)
                | (linearChroma ? LINEAR_CHROMA : 0);
        ViewRecord.addToKey(view, (long) (model | flags | (format.ordinal() + 1) << FORMAT) << ViewState.CONVERSION);
    }

    static YcbcrConversion read(int bits) {
        return new YcbcrConversion(
                Format.values()[(bits >> FORMAT) - 1],
                bits & (NARROW - 1),
                (bits & NARROW) != 0,
                (bits & COSITED_X) != 0,
                (bits & COSITED_Y) != 0,
                (bits & LINEAR_CHROMA) != 0);
    }
}
