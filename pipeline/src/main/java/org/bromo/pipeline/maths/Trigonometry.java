package org.bromo.pipeline.maths;

import static org.bromo.pipeline.maths.Floats.MAGIC;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;

/** Circular functions of {@code F32} values. Each polynomial P is a minimax fit of {@code x + x^3 P(x^2)}. */
public final class Trigonometry {
    /**
     * The coefficients of the sine, up to a quarter turn. The last term is a little low, so that no result exceeds 1.
     */
    private static final float[] SIN = {-0.16666658f, 0.00833303f, -0.00019806848f, 2.599017e-06f};

    /** The coefficients of the tangent, up to an eighth of a turn. */
    private static final float[] TAN = {
        0.33333355f, 0.13332462f, 0.054083697f, 0.021155683f, 0.011171064f, -0.00034280823f, 0.004592451f
    };

    /** The coefficients of the arc sine, for arguments up to a half. */
    private static final float[] ASIN = {0.16666752f, 0.074953094f, 0.045469154f, 0.024184741f, 0.0421584f};

    /** The coefficients of the arc tangent, for arguments up to 1. */
    private static final float[] ATAN = {
        -0.33333153f, 0.19993769f, -0.14211024f, 0.10665892f, -0.07551989f, 0.04320933f, -0.01636643f, 0.0029203282f
    };

    /** Three floats whose sum is pi. All are positive, so that subtracting zero times each keeps the sign of a zero. */
    private static final float[] PI_PARTS = {0x1.921fb4p1f, 0x1.4442dp-23f, 0x1.84698ap-47f};

    /** The number 1 / (2 pi) in parts of 28 bits, whose products with a float are exact as doubles. */
    private static final double[] TURN_PARTS = {
        0x28be60dp-28, 0xb939105p-56, 0x4a7f09dp-84, 0x5f47d4dp-112, 0x377036dp-140, 0x8a5664fp-168, 0x10e4107p-196
    };

    /** Beyond this, a float's 1 / pi no longer finds the nearest multiple. */
    private static final float LARGE = 0x1p18f;

    private Trigonometry() {}

    /** An angle as a number of steps, of which only the lowest bit is right, and what is left. */
    private record Reduced(Value steps, Value rest) {}

    public static Value sin(Builder b, Value x) {
        return sine(new Floats(b), reduce(b, x, 1, 0));
    }

    public static Value cos(Builder b, Value x) {
        return sine(new Floats(b), reduce(b, x, 1, 0.5));
    }

    public static Value tan(Builder b, Value x) {
        Floats f = new Floats(b);
        Reduced angle = reduce(b, x, 0.5, 0);
        Value tangent = f.odd(angle.rest, f.mul(angle.rest, angle.rest), TAN);
        return f.select(f.eq(f.and(angle.steps, 1), f.i32(0)), tangent, f.div(-1, tangent));
    }

    private static Value sine(Floats f, Reduced angle) {
        Value x = f.fromBits(f.xor(f.rawBits(angle.rest), f.shl(angle.steps, 31)));
        Value square = f.mul(angle.rest, angle.rest);
        return f.mul(x, f.fma(square, f.polynomial(square, SIN), 1));
    }

    /** Writes x as {@code (steps - lead) * step * pi + rest}. */
    private static Reduced reduce(Builder b, Value x, double step, double lead) {
        Floats f = new Floats(b);
        Variable steps = new Variable(Type.I32);
        Variable rest = new Variable(Type.F32);
        // The rare case comes first, so that the usual one loses its guard and stays in CPU registers.
        b.beginIf(f.gt(f.abs(x), LARGE));
        Value turns = f.f64(0);
        for (double part : TURN_PARTS) {
            turns = f.rem(f.fma(f.convert(Type.F64, x), part, turns), f.f64(1));
        }
        Value exact = f.mul(turns, 2 / step);
        Value whole = f.convert(Type.I32, f.add(exact, 8.5 + lead));
        b.set(steps, whole);
        Value left = f.sub(exact, f.add(f.convert(Type.F64, whole), -8 - lead));
        b.set(rest, f.convert(Type.F32, f.mul(left, step * Math.PI)));
        b.beginElse();
        double scale = 1 / (step * Math.PI);
        Value rounded = lead == 0 ? f.fma(x, scale, f.f32(MAGIC)) : f.add(f.fma(x, scale, f.f32((float) lead)), MAGIC);
        Value count = f.sub(f.add(rounded, -MAGIC), f.f32((float) lead));
        Value near = x;
        for (float part : PI_PARTS) {
            near = f.fma(count, -step * part, near);
        }
        b.set(steps, f.rawBits(rounded));
        b.set(rest, near);
        b.endIf();
        Reduced reduced = new Reduced(b.get(steps), b.get(rest));
        steps.retire();
        rest.retire();
        return reduced;
    }

    public static Value asin(Builder b, Value x) {
        Floats f = new Floats(b);
        Value small = smallArc(f, x);
        return f.timesSign(f.select(isSteep(f, x), f.fma(small, -2, f.f32((float) (Math.PI / 2))), small), x);
    }

    public static Value acos(Builder b, Value x) {
        Floats f = new Floats(b);
        Value signed = f.timesSign(smallArc(f, x), x);
        Value end = f.select(f.lt(x, 0), f.f32((float) Math.PI), f.f32(0));
        return f.select(isSteep(f, x), f.fma(signed, 2, end), f.sub(Math.PI / 2, signed));
    }

    private static Value isSteep(Floats f, Value x) {
        return f.gt(f.abs(x), 0.5);
    }

    /** The arc sine of the magnitude, or where that {@link #isSteep}, half its arc cosine. */
    private static Value smallArc(Floats f, Value x) {
        Value square = f.select(isSteep(f, x), f.fma(f.abs(x), -0.5, f.f32(0.5f)), f.mul(x, x));
        return f.odd(f.select(isSteep(f, x), f.sqrt(square), f.abs(x)), square, ASIN);
    }

    public static Value atan(Builder b, Value x) {
        Floats f = new Floats(b);
        Value steep = f.gt(f.abs(x), 1);
        return f.timesSign(firstQuadrant(f, f.select(steep, f.div(1, f.abs(x)), f.abs(x)), steep), x);
    }

    /** Computes {@code atan2} as C does, for zeros and infinities too. */
    public static Value atan2(Builder b, Value y, Value x) {
        Floats f = new Floats(b);
        Value across = f.abs(x);
        Value up = f.abs(y);
        Value steep = f.gt(up, across);
        Value ratio = f.div(f.select(steep, across, up), f.select(steep, up, across));
        ratio = f.select(f.eq(up, across), f.select(f.eq(up, 0), up, f.f32(1)), ratio);
        Value angle = firstQuadrant(f, ratio, steep);
        return f.timesSign(f.select(f.lt(f.rawBits(x), f.i32(0)), f.sub(Math.PI, angle), angle), y);
    }

    private static Value firstQuadrant(Floats f, Value ratio, Value steep) {
        Value angle = f.odd(ratio, f.mul(ratio, ratio), ATAN);
        return f.select(steep, f.sub(Math.PI / 2, angle), angle);
    }
}
