package org.bromo.pipeline.maths;

import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** GLSL's common functions, for {@code F32} and {@code F64}. */
public final class Common {
    private Common() {}

    /** Returns the minimum. Given one NaN it returns the other operand, as GPUs do. */
    public static Value min(Builder b, Value x, Value y) {
        return isNumber(x) ? b.min(y, x) : b.select(isNan(b, y), x, b.min(x, y));
    }

    /** Returns the maximum. Given one NaN it returns the other operand. */
    public static Value max(Builder b, Value x, Value y) {
        return isNumber(x) ? b.max(y, x) : b.select(isNan(b, y), x, b.max(x, y));
    }

    /**
     * Returns the {@link #min} or the {@link #max}, with a negative zero below a positive one. This costs twice as
     * much.
     */
    public static Value ordered(Builder b, boolean least, Value x, Value y) {
        Value negative = b.lt(b.rawBits(x), b.constant(x.type.integer(), 0));
        Value tie = least ? b.select(negative, x, y) : b.select(negative, y, x);
        return b.select(b.eq(x, y), tie, least ? min(b, x, y) : max(b, x, y));
    }

    public static Value clamp(Builder b, Value x, Value low, Value high) {
        return min(b, max(b, x, low), high);
    }

    /** Returns -1, 0 or 1. A NaN gives 0. */
    public static Value sign(Builder b, Value x) {
        Value zero = b.number(x.type, 0);
        return b.select(b.gt(x, zero), b.number(x.type, 1), b.select(b.lt(x, zero), b.number(x.type, -1), zero));
    }

    /** Interpolates linearly, and is exact at both ends. */
    public static Value mix(Builder b, Value x, Value y, Value share) {
        Floats f = new Floats(b);
        return f.fma(y, share, f.mul(x, f.sub(1, share)));
    }

    public static Value step(Builder b, Value edge, Value x) {
        return b.select(b.lt(x, edge), b.number(x.type, 0), b.number(x.type, 1));
    }

    public static Value smoothStep(Builder b, Value low, Value high, Value x) {
        Floats f = new Floats(b);
        Value t = f.clamp(f.div(f.sub(x, low), f.sub(high, low)), f.number(x.type, 0), f.number(x.type, 1));
        return f.mul(f.mul(t, t), f.fma(t, -2, f.number(x.type, 3)));
    }

    public static Value inverseSqrt(Builder b, Value x) {
        return b.div(b.number(x.type, 1), b.sqrt(x));
    }

    /** Multiplies by a power of two with one rounding, for any {@code I32} exponent. */
    public static Value ldexp(Builder b, Value x, Value exponent) {
        Floats f = new Floats(b);
        int bias = bias(x.type);
        Value[] factors = new Value[3];
        Value rest = exponent;
        for (int i = 0; i < factors.length; i++) {
            Value part = f.clamp(rest, f.i32(1 - bias), f.i32(bias));
            rest = f.sub(rest, part);
            factors[i] = f.fromBits(f.shl(f.convert(x.type.integer(), f.add(part, bias)), Floats.mantissaBits(x.type)));
        }
        // The largest step comes last, so an earlier product rounds only if the result is zero anyway.
        return f.mul(f.mul(f.mul(x, factors[2]), factors[1]), factors[0]);
    }

    /**
     * Returns the significand, from 0.5 up to 1 and with the argument's sign. Zeros, infinities and NaNs return
     * themselves.
     */
    public static Value frexpSignificand(Builder b, Value x) {
        Floats f = new Floats(b);
        Value exponentBits = f.rawBits(f.number(x.type, Double.POSITIVE_INFINITY));
        Value kept = f.and(f.rawBits(normalized(f, x)), f.not(exponentBits));
        return f.select(isOrdinary(f, x), f.fromBits(f.or(kept, f.rawBits(f.number(x.type, 0.5)))), x);
    }

    /** Returns the exponent as an {@code I32}, which is zero for zeros, infinities and NaNs. */
    public static Value frexpExponent(Builder b, Value x) {
        Floats f = new Floats(b);
        int digits = Floats.mantissaBits(x.type);
        Value field = f.convert(Type.I32, f.shr(f.rawBits(f.abs(normalized(f, x))), digits));
        Value excess = f.select(isDenormal(f, x), f.i32(bias(x.type) - 1 + digits), f.i32(bias(x.type) - 1));
        return f.select(isOrdinary(f, x), f.sub(field, excess), f.i32(0));
    }

    public static Value isNan(Builder b, Value x) {
        return b.ne(x, x);
    }

    public static Value isInf(Builder b, Value x) {
        return b.eq(b.abs(x), b.number(x.type, Double.POSITIVE_INFINITY));
    }

    private static boolean isNumber(Value x) {
        return x.isConstant() && !Double.isNaN(Arithmetic.real(x.type, x.immediate));
    }

    private static int bias(Type type) {
        return type.isWide() ? Double.MAX_EXPONENT : Float.MAX_EXPONENT;
    }

    private static Value isOrdinary(Floats f, Value x) {
        return f.and(f.gt(f.abs(x), 0), f.lt(f.abs(x), Double.POSITIVE_INFINITY));
    }

    private static Value isDenormal(Floats f, Value x) {
        return f.lt(f.abs(x), x.type.isWide() ? Double.MIN_NORMAL : Float.MIN_NORMAL);
    }

    private static Value normalized(Floats f, Value x) {
        return f.select(isDenormal(f, x), f.mul(x, (double) (1L << Floats.mantissaBits(x.type))), x);
    }
}
