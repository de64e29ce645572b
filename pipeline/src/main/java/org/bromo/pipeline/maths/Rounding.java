package org.bromo.pipeline.maths;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** Rounding to whole numbers, for {@code F32} and {@code F64}. A zero result has the sign of the argument. */
public final class Rounding {
    private Rounding() {}

    /** Rounds with ties to even. This also serves {@code Round}, whose ties may go either way. */
    public static Value roundEven(Builder b, Value x) {
        Floats f = new Floats(b);
        return signed(f, nearest(f, f.abs(x)), x);
    }

    public static Value trunc(Builder b, Value x) {
        Floats f = new Floats(b);
        return signed(f, notAbove(f, nearest(f, f.abs(x)), f.abs(x)), x);
    }

    public static Value floor(Builder b, Value x) {
        return notAbove(new Floats(b), roundEven(b, x), x);
    }

    public static Value ceil(Builder b, Value x) {
        return b.neg(floor(b, b.neg(x)));
    }

    public static Value fract(Builder b, Value x) {
        return new Floats(b).sub(x, floor(b, x));
    }

    /** Computes {@code OpFMod} by its definition, {@code x - y * floor(x / y)}. */
    public static Value mod(Builder b, Value x, Value y) {
        Floats f = new Floats(b);
        return f.sub(x, f.mul(y, floor(b, f.div(x, y))));
    }

    /** Returns the part that {@link #trunc} drops, with the sign of the argument. An infinity gives zero. */
    public static Value modfFraction(Builder b, Value x) {
        Floats f = new Floats(b);
        Value whole = trunc(b, x);
        return f.select(f.eq(whole, x), f.fromBits(f.signBit(x)), f.sub(x, whole));
    }

    /** Returns the magnitude from which every number of this type is whole. */
    private static double wholeFrom(Value x) {
        return 1L << Floats.mantissaBits(x.type);
    }

    private static Value nearest(Floats f, Value magnitude) {
        return f.add(f.add(magnitude, wholeFrom(magnitude)), -wholeFrom(magnitude));
    }

    private static Value notAbove(Floats f, Value whole, Value x) {
        return f.select(f.gt(whole, x), f.add(whole, -1), whole);
    }

    private static Value signed(Floats f, Value magnitude, Value x) {
        return f.select(f.lt(f.abs(x), wholeFrom(x)), f.fromBits(f.or(f.rawBits(magnitude), f.signBit(x))), x);
    }
}
