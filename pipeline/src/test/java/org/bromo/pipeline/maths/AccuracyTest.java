package org.bromo.pipeline.maths;

import static org.bromo.pipeline.format.Lanewise.bits;
import static org.bromo.pipeline.format.Lanewise.real;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.bromo.pipeline.format.Lanewise;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures built-ins against {@link StrictMath} in doubles. With {@code -Dbromo.stride=N} it prints what it finds. */
class AccuracyTest {
    /** The distance between the bits of the floats that are tried. */
    private static final int STRIDE = Integer.getInteger("bromo.stride", 65_521);

    private static final int COUNT = (int) ((1L << 32) / STRIDE);
    private static final int CHUNK = 1 << 20;
    private static final int[] SPECIAL = DoubleStream.of(
                    0, Float.MIN_VALUE, Float.MIN_NORMAL, 0.5, 1, 2, 3, 1e10, Float.MAX_VALUE, 1 / 0.0, Double.NaN)
            .flatMap(x -> DoubleStream.of(x, -x))
            .mapToInt(Lanewise::bits)
            .toArray();

    enum Unary {
        EXP(Exponentials::exp, StrictMath::exp),
        EXP2(Exponentials::exp2, x -> StrictMath.pow(2, x)),
        LOG(Exponentials::log, StrictMath::log),
        LOG2(Exponentials::log2, x -> StrictMath.log(x) / StrictMath.log(2)),
        INVERSE_SQRT(Common::inverseSqrt, x -> 1 / StrictMath.sqrt(x)),
        SIN(Trigonometry::sin, StrictMath::sin),
        COS(Trigonometry::cos, StrictMath::cos),
        TAN(Trigonometry::tan, StrictMath::tan),
        ASIN(Trigonometry::asin, StrictMath::asin),
        ACOS(Trigonometry::acos, StrictMath::acos),
        ATAN(Trigonometry::atan, StrictMath::atan),
        SINH(Hyperbolics::sinh, x -> overflowingWithExp(StrictMath.sinh(x))),
        COSH(Hyperbolics::cosh, x -> overflowingWithExp(StrictMath.cosh(x))),
        TANH(Hyperbolics::tanh, StrictMath::tanh),
        ASINH(Hyperbolics::asinh, x -> Math.copySign(areaSine(Math.abs(x)), x)),
        ACOSH(Hyperbolics::acosh, x -> x < 1 ? Double.NaN : StrictMath.log(x + StrictMath.sqrt(x * x - 1))),
        ATANH(Hyperbolics::atanh, x -> (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2);

        final BiFunction<Builder, Value, Value> code;
        final DoubleUnaryOperator exact;

        Unary(BiFunction<Builder, Value, Value> code, DoubleUnaryOperator exact) {
            this.code = code;
            this.exact = exact;
        }

        float at(double x) {
            Builder b = new Builder("constant");
            return real((int) code.apply(b, b.f32((float) x)).immediate);
        }

        private static double overflowingWithExp(double half) {
            return Float.isInfinite((float) (2 * half)) ? half * Double.POSITIVE_INFINITY : half;
        }

        private static double areaSine(double x) {
            return x < 1e-6 ? x : StrictMath.log(x + StrictMath.sqrt(x * x + 1));
        }
    }

    private interface Binary {
        Value apply(Builder b, Value x, Value y);
    }

    private interface Arguments {
        /** The bits of both arguments of a trial. */
        int[] at(int index, Random random);
    }

    @ParameterizedTest
    @EnumSource
    void isWithinFourUlpForAllFloats(Unary function) {
        measure(
                function.name(),
                (b, x, _) -> function.code.apply(b, x),
                (x, _) -> function.exact.applyAsDouble(x),
                (i, _) -> new int[] {i * STRIDE, 0});
    }

    @ParameterizedTest
    @EnumSource(names = {"SIN", "COS", "TAN"})
    void isWithinFourUlpNextToZerosAndPoles(Unary function) {
        measure(
                function + " near multiples of pi / 2",
                (b, x, _) -> function.code.apply(b, x),
                (x, _) -> function.exact.applyAsDouble(x),
                (i, _) -> new int[] {bits(Math.PI / 2 * (1 + i / 3)) + i % 3 - 1, 0});
    }

    @Test
    void powIsWithinFourUlpOverItsWholeRange() {
        measure("POW", Exponentials::pow, AccuracyTest::pow, (i, random) -> {
            float x = i % 2 == 0 ? real(random.nextInt(0x7f800000)) : random.nextFloat(0.5f, 2);
            return new int[] {bits(x), bits(random.nextDouble(-105, 90) / Math.log(x))};
        });
    }

    @ParameterizedTest
    @ValueSource(floats = {-2, -1, -0.83f, 0, 0.83f, 1 / 2.2f, 0.5f, 1, 2, 2.4f, 3, 4, 5, 6, 7.5f, 24, 255, 301})
    void powIsWithinFourUlpForAConstantExponent(float exponent) {
        double reach = Math.min(100 / Math.abs(exponent), 100);
        measure(
                "POW " + exponent,
                (b, x, _) -> Exponentials.pow(b, x, b.f32(exponent)),
                (x, _) -> pow(x, exponent),
                (i, random) -> new int[] {bits(Math.exp(random.nextDouble(-reach, reach)) * (i % 8 - 0.5)), 0});
    }

    @Test
    void atan2IsWithinFourUlpInEveryQuadrant() {
        measure(
                "ATAN2",
                Trigonometry::atan2,
                StrictMath::atan2,
                (i, random) -> i % 2 == 0
                        ? new int[] {random.nextInt(), random.nextInt()}
                        : new int[] {bits(random.nextGaussian()), bits(random.nextGaussian())});
    }

    @Test
    void familiarValuesAreExact() {
        assertEquals(1, Unary.COS.at(0));
        assertEquals(1, Unary.SIN.at(Math.PI / 2));
        assertEquals(-1, Unary.COS.at(Math.PI));
        assertEquals(1, Unary.EXP.at(0));
        assertEquals(1, Unary.COSH.at(0));
        for (int n = -149; n < 128; n++) {
            assertEquals(Math.scalb(1f, n), Unary.EXP2.at(n));
            assertEquals(n, Unary.LOG2.at(Math.scalb(1f, n)));
        }
    }

    @Test
    void sineNeverExceedsOne() {
        int[] peak =
                IntStream.range(-20_000, 20_000).map(i -> bits(Math.PI / 2) + i).toArray();
        int[] sines = Lanewise.run((b, in) -> List.of(Trigonometry.sin(b, b.fromBits(in[0]))), peak)[0];
        assertEquals(1, real(IntStream.of(sines).max().orElseThrow()));
    }

    /** C's {@code pow}, which differs from Java's where the base is 1 or -1. */
    private static double pow(double x, double y) {
        return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y);
    }

    private static void measure(String name, Binary code, DoubleBinaryOperator exact, Arguments arguments) {
        Random random = new Random(3);
        double worst = 0;
        String where = "";
        for (int first = -SPECIAL.length * SPECIAL.length; first < COUNT; first += CHUNK) {
            int[][] given = new int[2][Math.min(CHUNK, COUNT - first)];
            for (int i = 0; i < given[0].length; i++) {
                int special = ~(first + i);
                int[] pair = special >= 0
                        ? new int[] {SPECIAL[special / SPECIAL.length], SPECIAL[special % SPECIAL.length]}
                        : arguments.at(first + i, random);
                given[0][i] = pair[0];
                given[1][i] = pair[1];
            }
            int[] got = Lanewise.run((b, in) -> List.of(code.apply(b, b.fromBits(in[0]), b.fromBits(in[1]))), given)[0];
            for (int i = 0; i < got.length; i++) {
                double error = ulps(real(got[i]), exact.applyAsDouble(real(given[0][i]), real(given[1][i])));
                if (error > worst) {
                    worst = error;
                    where = real(given[0][i]) + ", " + real(given[1][i]) + " gives " + real(got[i]);
                }
            }
        }
        String finding = "%s: %.2f ULP, where %s".formatted(name, worst, where);
        if (Integer.getInteger("bromo.stride") != null) {
            System.out.println(finding);
        }
        assertTrue(worst <= 4, finding);
    }

    /** Zeros, infinities and NaNs must be met exactly. A result that overflows counts as 2^128. */
    private static double ulps(float got, double exact) {
        if (exact == 0 || !Double.isFinite(exact) || Float.isNaN(got)) {
            return Double.compare(got, exact) == 0 ? 0 : Double.POSITIVE_INFINITY;
        }
        double ulp = Math.scalb(1.0, Math.clamp(Math.getExponent(exact), -126, 127) - 23);
        return Math.abs(Math.clamp(got, -0x1p128, 0x1p128) - Math.clamp(exact, -0x1p128, 0x1p128)) / ulp;
    }
}
