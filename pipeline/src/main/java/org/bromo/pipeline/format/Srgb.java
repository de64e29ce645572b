package org.bromo.pipeline.format;

import org.bromo.pipeline.abi.FloatTable;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Value;

/** The sRGB transfer function, both ways. */
final class Srgb {
    /** A minimax fit of the curved part in the square root of its argument, within 0.01 of an 8-bit level. */
    private static final float[] CURVE = {
        -0.044969935f, 1.666288f, -2.9753857f, 9.983454f, -23.65024f, 36.053802f, -33.514496f, 17.225096f, -3.743584f
    };

    private Srgb() {}

    /** The float nearest to the linear value of the 8-bit level at a position in a word. */
    static Value decode(Builder b, Value word, int position) {
        return Levels.LINEAR.get(b, word, position);
    }

    /** The encoded value of a linear one, not yet clamped or rounded. A NaN gives a NaN. */
    static Value encode(Expressions e, Value linear) {
        Value root = e.sqrt(e.min(e.f32(1), e.abs(linear)));
        Value curve = e.f32(CURVE[CURVE.length - 1]);
        for (int i = CURVE.length - 2; i >= 0; i--) {
            curve = e.fma(curve, root, e.f32(CURVE[i]));
        }
        return e.select(e.le(linear, e.f32(0.0031308f)), e.mul(linear, 12.92), curve);
    }

    /** Holds the decoding table, so that it is made only when first needed. */
    private static final class Levels {
        static final FloatTable LINEAR = new FloatTable(linearBits());

        private static int[] linearBits() {
            int[] bits = new int[FloatTable.ENTRIES];
            for (int level = 0; level < bits.length; level++) {
                double x = level / 255.0;
                double linear = x <= 0.04045 ? x / 12.92 : StrictMath.pow((x + 0.055) / 1.055, 2.4);
                bits[level] = Float.floatToRawIntBits((float) linear);
            }
            return bits;
        }
    }
}
