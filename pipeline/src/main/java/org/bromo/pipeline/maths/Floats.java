package org.bromo.pipeline.maths;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * A builder's arithmetic with no contraction, and the steps that built-ins share.
 *
 * <p>A result that may be a NaN must come from arithmetic, never from {@code fromBits}: a cast keeps its bits, and those
 * of a NaN differ between compilers.
 */
final class Floats extends Expressions {
    /** Adding this to a float within 2^22 of zero rounds it to an integer, which the sum holds in its low bits. */
    static final float MAGIC = 0x1.8p23f;

    private final Builder builder;

    Floats(Builder builder) {
        this.builder = builder;
    }

    @Override
    public Value emit(Op op, Type type, long immediate, @Nullable Object detail, Value... operands) {
        return builder.emit(op, type, immediate, detail, operands);
    }

    @Override
    public Value constant(Type type, long bits) {
        return builder.constant(type, bits);
    }

    static int mantissaBits(Type type) {
        return type.isWide() ? 52 : 23;
    }

    Value fma(Value a, double factor, Value addend) {
        return fma(a, number(a.type, factor), addend);
    }

    Value fma(Value a, Value factor, double addend) {
        return fma(a, factor, number(a.type, addend));
    }

    Value sub(double a, Value b) {
        return sub(number(b.type, a), b);
    }

    Value div(double a, Value b) {
        return div(number(b.type, a), b);
    }

    Value lt(Value a, double b) {
        return lt(a, number(a.type, b));
    }

    Value gt(Value a, double b) {
        return gt(a, number(a.type, b));
    }

    Value eq(Value a, double b) {
        return eq(a, number(a.type, b));
    }

    /** Evaluates a polynomial whose coefficients go from the constant term up. */
    Value polynomial(Value x, float[] coefficients) {
        Value sum = f32(coefficients[coefficients.length - 1]);
        for (int i = coefficients.length - 2; i >= 0; i--) {
            sum = fma(sum, x, coefficients[i]);
        }
        return sum;
    }

    /** Evaluates {@code x + x^3 P(x^2)}. */
    Value odd(Value x, Value square, float[] coefficients) {
        return fma(mul(x, square), polynomial(square, coefficients), x);
    }

    Value signBit(Value x) {
        return and(rawBits(x), constant(x.type.integer(), x.type.isWide() ? Long.MIN_VALUE : Integer.MIN_VALUE));
    }

    /** Negates a value where the sign bit of {@code x} is set. */
    Value timesSign(Value value, Value x) {
        return mul(value, fromBits(or(signBit(x), rawBits(number(x.type, 1)))));
    }

    /** A clamp that keeps a NaN. */
    Value limit(Value x, double low, double high) {
        return min(number(x.type, high), max(number(x.type, low), x));
    }
}
