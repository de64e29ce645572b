package org.bromo.pipeline.maths;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import java.util.stream.DoubleStream;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The functions with one right answer, in both widths. Their arguments are constants, so the builder folds them. */
class ExactFunctionsTest {
    private final Builder b = new Builder("exact");

    private static double[] numbers(Type type) {
        Random random = new Random(4);
        DoubleStream special = DoubleStream.of(
                0,
                0.3,
                0.5,
                0.7,
                1,
                1.5,
                2.5,
                0x1p23 - 0.5,
                0x1p23 + 1,
                0x1p52 - 0.5,
                0x1p52 + 1,
                1e-42,
                1e-320,
                1e300);
        DoubleStream spread = DoubleStream.generate(() -> Math.scalb(random.nextDouble(), random.nextInt(-8, 60)));
        return DoubleStream.concat(DoubleStream.concat(special, DoubleStream.of(1 / 0.0, 0 / 0.0)), spread.limit(200))
                .flatMap(x -> DoubleStream.of(x, -x))
                .map(x -> narrowed(type, x))
                .toArray();
    }

    private static double narrowed(Type type, double x) {
        return type == Type.F32 ? (float) x : x;
    }

    private static double real(Value value) {
        assertTrue(value.isConstant());
        return Arithmetic.real(value.type, value.immediate);
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void roundingAgreesWithTheJdkDownToTheSignOfZero(Type type) {
        for (double x : numbers(type)) {
            Value value = b.number(type, x);
            double whole = x < 0 ? Math.ceil(x) : Math.floor(x);
            assertEquals(Math.floor(x), real(Rounding.floor(b, value)));
            assertEquals(Math.ceil(x), real(Rounding.ceil(b, value)));
            assertEquals(Math.rint(x), real(Rounding.roundEven(b, value)));
            assertEquals(whole, real(Rounding.trunc(b, value)));
            assertEquals(narrowed(type, x - Math.floor(x)), real(Rounding.fract(b, value)));
            assertEquals(Double.isInfinite(x) ? 0 / x : x % 1, real(Rounding.modfFraction(b, value)));
        }
        assertEquals(0.5, real(Rounding.mod(b, b.number(type, -5.5), b.number(type, 2))));
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void ldexpRoundsOnceAndUndoesFrexp(Type type) {
        for (double x : numbers(type)) {
            Value value = b.number(type, x);
            Value significand = Common.frexpSignificand(b, value);
            double size = Math.abs(real(significand));
            assertTrue(x == 0 || !Double.isFinite(x) || (size >= 0.5 && size < 1), "significand of " + x);
            assertEquals(x, real(Common.ldexp(b, significand, Common.frexpExponent(b, value))));
            for (int n : new int[] {Integer.MIN_VALUE, -1100, -160, -1, 0, 270, 2090, Integer.MAX_VALUE}) {
                assertEquals(narrowed(type, Math.scalb(x, n)), real(Common.ldexp(b, value, b.i32(n))));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void minAndMaxPreferANumberToANan(Type type) {
        Value nan = b.number(type, Double.NaN);
        Value two = b.number(type, 2);
        Value five = b.number(type, 5);
        assertEquals(2, real(Common.min(b, nan, two)));
        assertEquals(2, real(Common.min(b, two, nan)));
        assertEquals(2, real(Common.max(b, nan, two)));
        assertEquals(2, real(Common.max(b, two, nan)));
        assertEquals(2, real(Common.clamp(b, nan, two, five)));
        assertEquals(5, real(Common.clamp(b, b.number(type, 9), two, five)));
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void interpolationsFollowTheirDefinitions(Type type) {
        Value one = b.number(type, 1);
        Value five = b.number(type, 5);
        assertEquals(2, real(Common.mix(b, one, five, b.number(type, 0.25))));
        assertEquals(5, real(Common.mix(b, b.number(type, 1e30), five, one)));
        assertEquals(0.15625, real(Common.smoothStep(b, one, five, b.number(type, 2))));
        assertEquals(1, real(Common.step(b, five, five)));
        assertEquals(-1, real(Common.sign(b, b.neg(five))));
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void orderedExtremesPutANegativeZeroFirstAsTheJdkDoes(Type type) {
        double[] numbers = {0.0, -0.0, 1, -1};
        for (double x : numbers) {
            for (double y : numbers) {
                assertEquals(Math.min(x, y), real(Common.ordered(b, true, b.number(type, x), b.number(type, y))));
                assertEquals(Math.max(x, y), real(Common.ordered(b, false, b.number(type, x), b.number(type, y))));
            }
        }
    }
}
