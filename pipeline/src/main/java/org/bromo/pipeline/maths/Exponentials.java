package org.bromo.pipeline.maths;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** Exponentials, logarithms and powers of {@code F32} values. The polynomials are minimax fits for relative error. */
public final class Exponentials {
    static final double LN2 = 0.6931471805599453;

    /** The coefficients of 2^r, for r within a half of zero. */
    private static final float[] EXP2 = {1, 0.693147f, 0.24022247f, 0.05550711f, 0.009671298f, 0.0013269653f};

    /** The coefficients of 2^r with one more term, for powers, whose logarithm spends most of the allowed error. */
    private static final float[] EXP2_FINE = {
        1, 0.6931472f, 0.24022648f, 0.055503596f, 0.009618499f, 0.0013390975f, 0.00015329402f
    };

    /** The coefficients of e^r, for r within ln(2) / 2 of zero. */
    private static final float[] EXP = {1, 1, 0.49999994f, 0.16666521f, 0.04166828f, 0.008368694f, 0.0013819616f};

    /** The coefficients of log2(1 + f) / f, for 1 + f between the roots of 0.5 and 2. */
    private static final float[] LOG2 = {
        1.442695f,
        -0.7213474f,
        0.480909f,
        -0.36070055f,
        0.28795248f,
        -0.23901528f,
        0.21549083f,
        -0.20678723f,
        0.12581612f
    };

    /** The coefficients of (ln(1 + f) - f) / f^2, over the same range as {@link #LOG2}. */
    private static final float[] LOG = {
        -0.4999999f, 0.33333948f, -0.25001785f, 0.19962156f, -0.16570027f, 0.14916782f, -0.14309911f, 0.087405354f
    };

    /** The coefficients of (atanh(s) - s) / s^3 in s^2, for s = f / (2 + f). */
    private static final float[] ATANH = {0.3333333f, 0.20000486f, 0.14249381f, 0.121400505f};

    /** Adding this rounds an exponent, and adds the biases of the two factors that {@link #scaled} makes of it. */
    private static final float ROUND_EXPONENT = Floats.MAGIC + 2 * Float.MAX_EXPONENT;

    private static final int ROOT_OF_HALF = 0x3f3504f3;
    private static final int INFINITY = 0x7f800000;
    private static final int MANTISSA = 23;

    /** Up to this constant exponent, no power of a float leaves the normal range. */
    private static final float ROOT_EXPONENT = 0.83f;

    /** Up to this constant exponent, a logarithm of ordinary precision is enough. */
    private static final float SMALL_EXPONENT = 2.5f;

    /** Up to this whole exponent, plain multiplication stays within 4 ULP. */
    private static final int PLAIN_PRODUCTS = 5;

    /** Up to this whole exponent, multiplication that carries its errors is cheaper than a logarithm. */
    private static final int CARRIED_PRODUCTS = 256;

    private Exponentials() {}

    /** A positive number as {@code 2^exponent * (1 + fraction)}, with the fraction close to zero. */
    private record Parts(Value exponent, Value fraction) {}

    /** A number with more precision than one float has. */
    private record Sum(Value high, Value low) {}

    public static Value exp2(Builder b, Value x) {
        Floats f = new Floats(b);
        Value limited = f.limit(x, -200, 129);
        Value rounded = f.add(limited, ROUND_EXPONENT);
        return scaled(f, f.polynomial(f.sub(limited, f.add(rounded, -ROUND_EXPONENT)), EXP2), rounded);
    }

    public static Value exp(Builder b, Value x) {
        return exp(new Floats(b), x, 0);
    }

    /** Computes {@code e^x * 2^shift}, and overflows only if that product does. */
    static Value exp(Floats f, Value x, int shift) {
        Value limited = f.limit(x, -140, 90);
        Value rounded = f.fma(limited, 1 / LN2, f.f32(ROUND_EXPONENT + shift));
        Value whole = f.add(rounded, -(ROUND_EXPONENT + shift));
        Value rest = f.fma(whole, (float) LN2 - LN2, f.fma(whole, -LN2, limited));
        return scaled(f, f.polynomial(rest, EXP), rounded);
    }

    /** Scales by a power of two in two factors, which reach denormals and infinity as no single exponent field does. */
    private static Value scaled(Floats f, Value x, Value rounded) {
        Value both = f.rawBits(rounded);
        Value half = f.shr(both, 1);
        return f.mul(f.mul(x, f.fromBits(f.shl(half, MANTISSA))), f.fromBits(f.shl(f.sub(both, half), MANTISSA)));
    }

    public static Value log2(Builder b, Value x) {
        Floats f = new Floats(b);
        Parts parts = split(f, x);
        return orSpecial(f, x, f.fma(parts.fraction, f.polynomial(parts.fraction, LOG2), parts.exponent));
    }

    public static Value log(Builder b, Value x) {
        Floats f = new Floats(b);
        Parts parts = split(f, x);
        Value fraction = parts.fraction;
        Value near = f.fma(f.mul(fraction, fraction), f.polynomial(fraction, LOG), fraction);
        return orSpecial(f, x, f.fma(parts.exponent, LN2, near));
    }

    /** Computes ln(1 + x), which stays accurate for a small x. */
    static Value log1p(Builder b, Value x) {
        Floats f = new Floats(b);
        Value sum = f.add(x, 1);
        Value lost = f.div(f.sub(x, f.add(sum, -1)), sum);
        return f.add(log(b, sum), f.select(f.eq(lost, lost), lost, f.f32(0)));
    }

    private static Parts split(Floats f, Value x) {
        // A denormal's bits, read as an integer, are 2^149 times its value.
        Value denormal = f.lt(x, Float.MIN_NORMAL);
        Value normal = f.select(denormal, f.convert(Type.F32, f.rawBits(x)), x);
        Value moved = f.add(f.rawBits(normal), -ROOT_OF_HALF);
        Value exponent = f.convert(Type.F32, f.sar(moved, MANTISSA));
        Value significand = f.fromBits(f.add(f.and(moved, (1 << MANTISSA) - 1), ROOT_OF_HALF));
        return new Parts(f.select(denormal, f.add(exponent, -149), exponent), f.add(significand, -1));
    }

    /**
     * Returns the given logarithm where the argument is positive and finite, and elsewhere the special value that every
     * logarithm gives.
     */
    private static Value orSpecial(Floats f, Value x, Value logarithm) {
        Value special = f.select(
                f.eq(x, 0), f.f32(Float.NEGATIVE_INFINITY), f.mul(f.max(x, f.f32(0)), Double.POSITIVE_INFINITY));
        return f.select(isOrdinary(f, x), logarithm, special);
    }

    /** Whether a number is positive and finite. */
    private static Value isOrdinary(Floats f, Value x) {
        return f.ult(f.add(f.rawBits(x), -1), f.i32(INFINITY - 1));
    }

    /** Computes a power as C does, even where GLSL leaves it undefined. A negative base needs a whole exponent. */
    public static Value pow(Builder b, Value x, Value y) {
        Floats f = new Floats(b);
        float known = y.isConstant() ? Float.intBitsToFloat((int) y.immediate) : Float.NaN;
        if (known == (int) known && known >= -1 && known <= CARRIED_PRODUCTS) {
            return known == -1 ? f.div(1, x) : wholePower(f, x, (int) known);
        }
        Value base = f.abs(x);
        Value magnitude;
        if (Math.abs(known) <= ROOT_EXPONENT) {
            magnitude = known == 0.5f ? f.sqrt(base) : root(f, base, known);
        } else {
            magnitude = positivePower(f, base, y, Math.abs(known) <= SMALL_EXPONENT);
        }
        if (!Float.isFinite(known)) {
            Value unit = f.eq(f.select(Common.isInf(b, y), base, x), 1);
            magnitude = f.select(f.or(f.eq(y, 0), unit), f.f32(1), magnitude);
        }
        Value half = f.mul(y, 0.5);
        Value whole = f.eq(Rounding.roundEven(b, y), y);
        Value odd = f.and(whole, f.ne(Rounding.roundEven(b, half), half));
        Value undefined = f.and(f.not(whole), f.and(f.lt(x, 0), f.gt(x, Double.NEGATIVE_INFINITY)));
        return f.select(undefined, f.f32(Float.NaN), f.select(odd, f.timesSign(magnitude, x), magnitude));
    }

    /**
     * Raises to an exponent within {@link #ROOT_EXPONENT}. Such a power of a positive number is always a normal float,
     * so it needs no limits.
     */
    private static Value root(Floats f, Value x, float y) {
        Parts parts = split(f, x);
        Value near = f.polynomial(parts.fraction, LOG2);
        Value part = f.mul(parts.fraction, y);
        Value rounded = f.add(f.fma(part, near, f.mul(parts.exponent, y)), Floats.MAGIC);
        Value rest = f.fma(part, near, f.fma(parts.exponent, y, f.sub(Floats.MAGIC, rounded)));
        Value power = f.fromBits(f.add(f.rawBits(f.polynomial(rest, EXP2)), f.shl(f.rawBits(rounded), MANTISSA)));
        return f.select(isOrdinary(f, x), power, y > 0 ? x : f.div(1, x));
    }

    private static Value positivePower(Floats f, Value x, Value y, boolean smallExponent) {
        Parts parts = split(f, x);
        Sum log = smallExponent
                ? new Sum(parts.exponent, f.mul(parts.fraction, f.polynomial(parts.fraction, LOG2)))
                : preciseLog2(f, parts);
        Value estimate = f.mul(y, orSpecial(f, x, f.add(log.high, log.low)));
        Value limited = f.limit(estimate, -200, 129);
        Value rounded = f.add(limited, ROUND_EXPONENT);
        Value rest = f.fma(y, log.low, f.fma(y, log.high, f.sub(ROUND_EXPONENT, rounded)));
        // Beyond the limits the scale alone gives zero or infinity. A NaN must still get through.
        rest = f.select(f.eq(limited, estimate), rest, f.sub(limited, limited));
        return scaled(f, f.polynomial(rest, EXP2_FINE), rounded);
    }

    /** Computes log2 to about 30 bits, from log(1 + f) = 2 atanh(f / (2 + f)). */
    private static Sum preciseLog2(Floats f, Parts parts) {
        double scale = 2 / LN2;
        Value fraction = parts.fraction;
        Value reciprocal = f.div(1, f.add(fraction, 2));
        Value s = f.mul(fraction, reciprocal);
        Value error = f.mul(f.fma(f.neg(s), fraction, f.fma(s, -2, fraction)), reciprocal);
        Value square = f.mul(s, s);
        Value tail = f.fma(f.mul(s, square), f.polynomial(square, ATANH), f.fma(error, square, error));
        Value high = f.fma(s, scale, parts.exponent);
        Value low = f.fma(s, scale - (float) scale, f.fma(s, scale, f.sub(parts.exponent, high)));
        return new Sum(high, f.fma(tail, scale, low));
    }

    private static Value wholePower(Floats f, Value x, int exponent) {
        if (exponent == 0) {
            return f.f32(1);
        }
        Value high = x;
        Value low = f.f32(0);
        for (int bit = Integer.highestOneBit(exponent) / 2; bit > 0; bit /= 2) {
            Value square = f.mul(high, high);
            Value error = f.fma(high, high, f.neg(square));
            low = low.is(0) ? error : f.fma(f.add(high, high), low, error);
            high = square;
            if ((exponent & bit) != 0) {
                Value product = f.mul(high, x);
                low = f.fma(low, x, f.fma(high, x, f.neg(product)));
                high = product;
            }
        }
        Value sum = f.add(high, low);
        // After an overflow the sum is a NaN, and a zero sum has lost its sign.
        return exponent <= PLAIN_PRODUCTS ? high : f.select(f.gt(f.abs(sum), 0), sum, high);
    }
}
