package org.bromo.tools.compare;

import java.math.BigDecimal;
import org.bromo.tools.amber.Field;

/**
 * How far two values may be apart and still agree. Integers must be equal.
 *
 * @param levels for a normalised channel, in 255ths of its range, or in its own steps where those are coarser
 * @param floats for a float: absolute up to 1, and relative above
 * @param outliers the percentage of a picture's pixels that may be further apart
 */
record Tolerance(double levels, double floats, double outliers) {
    private static final double FULL = 255;

    /**
     * Returns the distance between two values whose bits differ, as a multiple of the tolerance. The result is above 0,
     * and at most 1 if the values agree.
     */
    double excess(Field field, long first, long second) {
        double a = field.toDouble(first);
        double b = field.toDouble(second);
        return switch (field.kind()) {
            case UNORM, SNORM, SRGB ->
                share(Math.abs(a - b) * FULL / Math.max(FULL, Math.scalb(1.0, field.bits()) - 1), levels);
            case SFLOAT, UFLOAT -> share(floatDistance(a, b), floats);
            // Two large 64-bit integers may be the same double.
            case UINT, SINT, USCALED, SSCALED -> 1 + Math.max(1, Math.abs(a - b));
        };
    }

    /** Returns how far from a value another may be, in the numbers that are stored. */
    double around(Field field, long value) {
        return switch (field.kind()) {
            case UNORM, SNORM, SRGB -> levels * Math.max(FULL, Math.scalb(1.0, field.bits()) - 1) / FULL;
            case SFLOAT, UFLOAT -> floats * Math.max(1, Math.abs(field.toDouble(value)));
            case UINT, SINT, USCALED, SSCALED -> 0;
        };
    }

    /** Vulkan fixes neither the bits of a NaN nor, by default, the sign of a zero. */
    private static double floatDistance(double a, double b) {
        if (Double.isNaN(a) && Double.isNaN(b)) {
            return 0;
        }
        if (!Double.isFinite(a) || !Double.isFinite(b)) {
            return Double.POSITIVE_INFINITY;
        }
        return Math.abs(a - b) / Math.max(1, Math.max(Math.abs(a), Math.abs(b)));
    }

    private static double share(double distance, double allowed) {
        if (distance == 0) {
            return Double.MIN_VALUE;
        }
        return allowed > 0 ? distance / allowed : Math.nextUp(1 + distance);
    }

    String ofPictures() {
        return plain(levels) + " of 255 levels in a channel"
                + (outliers > 0 ? ", with up to " + plain(outliers) + "% of the pixels beyond that" : "");
    }

    String ofScripts() {
        return ofPictures() + "; " + plain(floats) + " in a float; none in an integer";
    }

    static String plain(Number number) {
        return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
    }
}
