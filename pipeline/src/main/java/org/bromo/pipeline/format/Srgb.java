package org.bromo.pipeline.format;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** The sRGB transfer function, both ways. */
public final class Srgb {
    /** A minimax fit of the curved part in the square root of its argument, within 0.01 of an 8-bit level. */
    private static final float[] CURVE = {
        -0.044969935f, 1.666288f, -2.9753857f, 9.983454f, -23.65024f, 36.053802f, -33.514496f, 17.225096f, -3.743584f
    };

    private static final int TABLE_BYTES = 256 * 4;
    private static long table;

    private Srgb() {}

    /** The float nearest to the linear value of an 8-bit level. A look-up costs half of what a polynomial would. */
    public static Value decode(Builder b, Value level) {
        return b.load(Type.F32, new Memory(Space.CONSTANT, b.i64(table()), b.i32(TABLE_BYTES)), b.shl(level, 2));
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

    private static synchronized long table() {
        if (table == 0) {
            table = Native.allocate(TABLE_BYTES);
            for (int level = 0; level < 256; level++) {
                double x = level / 255.0;
                double linear = x <= 0.04045 ? x / 12.92 : StrictMath.pow((x + 0.055) / 1.055, 2.4);
                Native.putFloat(table + 4L * level, (float) linear);
            }
        }
        return table;
    }
}
