package org.bromo.pipeline.maths;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** Hyperbolic functions of {@code F32} values. Near zero, where exponentials would cancel, polynomials stand in. */
public final class Hyperbolics {
    private static final float SINH_RANGE = 1;
    private static final float[] SINH = {0.16666716f, 0.008330274f, 0.00020372833f};

    private static final float TANH_RANGE = 0.625f;
    private static final float[] TANH = {-0.3333328f, 0.1333141f, -0.053737145f, 0.020630851f, -0.0056958566f};

    /** Beyond this, both inverse functions are ln(2x), and further on a square would overflow. */
    private static final float LARGE = 0x1p26f;

    private Hyperbolics() {}

    public static Value sinh(Builder b, Value x) {
        Floats f = new Floats(b);
        Value half = halfExp(f, x);
        Value far = f.timesSign(f.sub(half, f.div(0.25, half)), x);
        return f.select(f.lt(f.abs(x), SINH_RANGE), f.odd(x, f.mul(x, x), SINH), far);
    }

    public static Value cosh(Builder b, Value x) {
        Floats f = new Floats(b);
        Value half = halfExp(f, x);
        return f.add(half, f.div(0.25, half));
    }

    /**
     * Vulkan's "Precision and Operation of SPIR-V Instructions" derives both functions from {@code exp}, and the CTS
     * expects an infinity wherever that overflows, although half of it would still fit.
     */
    private static Value halfExp(Floats f, Value x) {
        return f.mul(Exponentials.exp(f, f.abs(x), 0), 0.5);
    }

    public static Value tanh(Builder b, Value x) {
        Floats f = new Floats(b);
        Value size = f.abs(x);
        Value far = f.sub(1, f.div(2, f.add(Exponentials.exp(f, f.min(f.f32(20), f.add(size, size)), 0), 1)));
        return f.timesSign(f.select(f.lt(size, TANH_RANGE), f.odd(size, f.mul(x, x), TANH), far), x);
    }

    public static Value asinh(Builder b, Value x) {
        Floats f = new Floats(b);
        Value size = f.abs(x);
        Value share = f.div(size, f.add(f.sqrt(f.fma(size, size, 1)), 1));
        return f.timesSign(inverse(b, size, f.fma(size, share, size)), x);
    }

    public static Value acosh(Builder b, Value x) {
        Floats f = new Floats(b);
        Value excess = f.add(x, -1);
        Value result = inverse(b, x, f.add(excess, f.sqrt(f.fma(excess, excess, f.add(excess, excess)))));
        return f.select(f.lt(x, 1), f.f32(Float.NaN), result);
    }

    public static Value atanh(Builder b, Value x) {
        Floats f = new Floats(b);
        Value size = f.abs(x);
        return f.timesSign(f.mul(Exponentials.log1p(b, f.mul(f.div(size, f.sub(1, size)), 2)), 0.5), x);
    }

    private static Value inverse(Builder b, Value x, Value aboveOne) {
        Floats f = new Floats(b);
        Value large = f.gt(x, LARGE);
        Value logarithm = Exponentials.log1p(b, f.select(large, x, aboveOne));
        return f.select(large, f.add(logarithm, Exponentials.LN2), logarithm);
    }
}
