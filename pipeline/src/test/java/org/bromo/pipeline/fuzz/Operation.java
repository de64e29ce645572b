package org.bromo.pipeline.fuzz;

import static org.bromo.pipeline.ir.Type.*;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * An operation of random programs: its meaning in plain Java, and how the IR and GLSL write it.
 *
 * @param glsl a template over A, B, C and D, in which T is the first operand's type, U that type without a sign and R
 *     the result's; or null. It leaves nothing undefined.
 * @param ir or null
 */
record Operation(String name, Type result, List<Type> operands, ToLongFunction<long[]> meaning, String glsl, Ir ir) {
    interface Ir {
        Value build(Builder b, Value[] operands);
    }

    private interface Comparison {
        boolean holds(double a, double b);
    }

    static final List<Operation> ALL = new ArrayList<>();

    private static final List<Type> NUMBERS = List.of(I32, I64, F32, F64);

    static {
        integers();
        floats(F32);
        floats(F64);
        conditions();
        conversions();
        glslOnly();
    }

    static Operation named(String name, Type last) {
        return ALL.stream()
                .filter(operation -> operation.name.equals(name) && operation.operands.getLast() == last)
                .findFirst()
                .orElseThrow();
    }

    /** The bits of 32-bit values are sign-extended. */
    long apply(long[] values) {
        long bits = meaning.applyAsLong(values);
        return result.isWide() ? bits : (int) bits;
    }

    static double real(Type type, long bits) {
        return type == F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    static long bits(Type type, double value) {
        return type == F32 ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
    }

    private static long truth(boolean holds) {
        return holds ? -1 : 0;
    }

    private static void add(Op op, Type result, String glsl, ToLongFunction<long[]> meaning, Type... operands) {
        Ir ir = (b, values) -> b.emit(op, result, values);
        ALL.add(new Operation(op.name(), result, List.of(operands), meaning, glsl, ir));
    }

    private static void add(
            String name, Type result, String glsl, Ir ir, ToLongFunction<long[]> meaning, Type... operands) {
        ALL.add(new Operation(name, result, List.of(operands), meaning, glsl, ir));
    }

    private static void integer(Op op, String glsl, IntBinaryOperator narrow, LongBinaryOperator wide) {
        for (Type type : List.of(I32, I64)) {
            add(
                    op,
                    op.isComparison() ? BOOL : type,
                    glsl,
                    v -> type == I32 ? narrow.applyAsInt((int) v[0], (int) v[1]) : wide.applyAsLong(v[0], v[1]),
                    type,
                    op == Op.SHL || op == Op.SHR || op == Op.SAR ? I32 : type);
        }
    }

    /** For operations that give the same on sign-extended operands. */
    private static void integer(Op op, String glsl, LongBinaryOperator both) {
        integer(op, glsl, (a, b) -> (int) both.applyAsLong(a, b), both);
    }

    private static void integers() {
        integer(Op.ADD, "(A + B)", Long::sum);
        integer(Op.SUB, "(A - B)", (a, b) -> a - b);
        integer(Op.MUL, "(A * B)", (a, b) -> a * b);
        integer(Op.AND, "(A & B)", (a, b) -> a & b);
        integer(Op.OR, "(A | B)", (a, b) -> a | b);
        integer(Op.XOR, "(A ^ B)", (a, b) -> a ^ b);
        integer(Op.MIN, "min(A, B)", Math::min);
        integer(Op.MAX, "max(A, B)", Math::max);
        integer(Op.UMIN, "T(min(U(A), U(B)))", (a, b) -> Long.compareUnsigned(a, b) < 0 ? a : b);
        integer(Op.UMAX, "T(max(U(A), U(B)))", (a, b) -> Long.compareUnsigned(a, b) > 0 ? a : b);
        integer(Op.DIV, null, (a, b) -> b == 0 ? -1 : a / b);
        integer(Op.REM, null, (a, b) -> b == 0 ? -1 : a % b);
        integer(
                Op.UDIV,
                null,
                (a, b) -> b == 0 ? -1 : Integer.divideUnsigned(a, b),
                (a, b) -> b == 0 ? -1 : Long.divideUnsigned(a, b));
        integer(
                Op.UREM,
                null,
                (a, b) -> b == 0 ? -1 : Integer.remainderUnsigned(a, b),
                (a, b) -> b == 0 ? -1 : Long.remainderUnsigned(a, b));
        integer(Op.SHL, "(A << (B & last(T(0))))", (a, b) -> a << b, (a, b) -> a << b);
        integer(Op.SHR, "T(U(A) >> (B & last(T(0))))", (a, b) -> a >>> b, (a, b) -> a >>> b);
        integer(Op.SAR, "(A >> (B & last(T(0))))", (a, b) -> a >> b, (a, b) -> a >> b);
        integer(Op.EQ, "(A == B)", (a, b) -> truth(a == b));
        integer(Op.NE, "(A != B)", (a, b) -> truth(a != b));
        integer(Op.LT, "(A < B)", (a, b) -> truth(a < b));
        integer(Op.LE, "(B >= A)", (a, b) -> truth(a <= b));
        integer(Op.ULT, "(U(B) > U(A))", (a, b) -> truth(Long.compareUnsigned(a, b) < 0));
        integer(Op.ULE, "(U(A) <= U(B))", (a, b) -> truth(Long.compareUnsigned(a, b) <= 0));
        for (Type type : List.of(I32, I64)) {
            add(Op.NEG, type, "(-A)", v -> -v[0], type);
            add(Op.ABS, type, "abs(A)", v -> Math.abs(v[0]), type);
        }
        add(Op.BIT_COUNT, I32, "bitCount(A)", v -> Integer.bitCount((int) v[0]), I32);
        add(Op.BIT_COUNT, I64, null, v -> Long.bitCount(v[0]), I64);
        add(Op.LEADING_ZEROS, I32, "(31 - findMSB(U(A)))", v -> Integer.numberOfLeadingZeros((int) v[0]), I32);
        add(Op.LEADING_ZEROS, I64, null, v -> Long.numberOfLeadingZeros(v[0]), I64);
        add(Op.REVERSE_BITS, I32, "bitfieldReverse(A)", v -> Integer.reverse((int) v[0]), I32);
        add(Op.REVERSE_BITS, I64, null, v -> Long.reverse(v[0]), I64);
    }

    /** A double has over twice a float's digits, so a float result that is rounded twice is still right. */
    private static void floating(Op op, Type type, String glsl, DoubleBinaryOperator meaning) {
        add(op, type, glsl, v -> bits(type, meaning.applyAsDouble(real(type, v[0]), real(type, v[1]))), type, type);
    }

    private static void compare(Op op, Type type, String glsl, Comparison meaning) {
        add(op, BOOL, glsl, v -> truth(meaning.holds(real(type, v[0]), real(type, v[1]))), type, type);
    }

    private static void floats(Type type) {
        floating(Op.ADD, type, "(A + B)", Double::sum);
        floating(Op.SUB, type, "(A - B)", (a, b) -> a - b);
        floating(Op.MUL, type, "times(A, B)", (a, b) -> a * b);
        floating(Op.DIV, type, "(A / B)", (a, b) -> a / b);
        floating(Op.REM, type, null, (a, b) -> a % b);
        compare(Op.EQ, type, "(A == B)", (a, b) -> a == b);
        compare(Op.NE, type, "(A != B)", (a, b) -> a != b);
        compare(Op.LT, type, "(A < B)", (a, b) -> a < b);
        compare(Op.LE, type, "(B >= A)", (a, b) -> a <= b);
        add(Op.NEG, type, "(-A)", v -> bits(type, -real(type, v[0])), type);
        add(Op.ABS, type, "abs(A)", v -> bits(type, Math.abs(real(type, v[0]))), type);
        add(Op.SQRT, type, "sqrt(A)", v -> bits(type, Math.sqrt(real(type, v[0]))), type);
        add(Op.FMA, type, "fma(A, B, C)", v -> fma(type, v), type, type, type);
        add(
                "MIN",
                type,
                "choose(A < B, A, B)",
                (b, v) -> b.min(v[0], v[1]),
                v -> real(type, v[0]) < real(type, v[1]) ? v[0] : v[1],
                type,
                type);
        // Which NaN comes out of arithmetic is the compiler's choice, so a program may not look at it.
        add(
                "BITS",
                type.integer(),
                "bitsOf(A)",
                (b, v) -> b.select(b.eq(v[0], v[0]), b.bits(v[0]), b.constant(type.integer(), 1)),
                v -> Double.isNaN(real(type, v[0])) ? 1 : v[0],
                type);
        add(Op.BITCAST, type, type == F32 ? "intBitsToFloat(A)" : "int64BitsToDouble(A)", v -> v[0], type.integer());
    }

    private static long fma(Type type, long[] v) {
        double a = real(type, v[0]);
        double b = real(type, v[1]);
        double c = real(type, v[2]);
        return bits(type, type == F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
    }

    private static void conditions() {
        add(Op.AND, BOOL, "(A && B)", v -> v[0] & v[1], BOOL, BOOL);
        add(Op.OR, BOOL, "(A || B)", v -> v[0] | v[1], BOOL, BOOL);
        add(Op.XOR, BOOL, "(A ^^ B)", v -> v[0] ^ v[1], BOOL, BOOL);
        add(Op.EQ, BOOL, "(A == B)", v -> truth(v[0] == v[1]), BOOL, BOOL);
        add("NOT", BOOL, "(!A)", (b, v) -> b.not(v[0]), v -> ~v[0], BOOL);
        for (Type type : List.of(BOOL, I32, I64, F32, F64)) {
            add(Op.SELECT, type, "(A ? B : C)", v -> v[0] != 0 ? v[1] : v[2], BOOL, type, type);
        }
    }

    private static void conversions() {
        for (Type from : NUMBERS) {
            for (Type to : NUMBERS) {
                if (from != to) {
                    boolean defined = to.isFloat() || !from.isFloat();
                    add(Op.CONVERT, to, defined ? "R(A)" : null, v -> convert(to, from, v[0], true), from);
                    add(Op.UCONVERT, to, from.isFloat() ? null : "R(U(A))", v -> convert(to, from, v[0], false), from);
                }
            }
        }
        add(Op.TO_HALF, I32, null, v -> half((float) real(F32, v[0])), F32);
        add(Op.FROM_HALF, F32, "unpackHalf2x16(U(A)).x", v -> bits(F32, Float.float16ToFloat((short) v[0])), I32);
    }

    private static long half(float value) {
        return Float.isNaN(value) ? 0x7e00 : Short.toUnsignedInt(Float.floatToFloat16(value));
    }

    private static long convert(Type to, Type from, long bits, boolean signed) {
        if (!from.isFloat()) {
            String unsigned = from == I32 ? Integer.toUnsignedString((int) bits) : Long.toUnsignedString(bits);
            BigInteger exact = signed ? BigInteger.valueOf(bits) : new BigInteger(unsigned);
            return to.isFloat() ? bits(to, to == F32 ? exact.floatValue() : exact.doubleValue()) : exact.longValue();
        }
        double value = real(from, bits);
        if (to.isFloat()) {
            return bits(to, value);
        }
        if (Double.isNaN(value)) {
            return 0;
        }
        BigInteger end = BigInteger.ONE.shiftLeft(8 * to.bytes() - (signed ? 1 : 0));
        return new BigDecimal(Math.clamp(value, -1e20, 1e20))
                .toBigInteger()
                .max(signed ? end.negate() : BigInteger.ZERO)
                .min(end.subtract(BigInteger.ONE))
                .longValue();
    }

    private static void glsl(String template, Type result, ToLongFunction<long[]> meaning, Type... operands) {
        add(template, result, template, null, meaning, operands);
    }

    private static void glslOnly() {
        for (Type type : List.of(I32, I64)) {
            glsl("(A / ((B & 255) + 1))", type, v -> v[0] / ((v[1] & 255) + 1), type, type);
            glsl("(A % ((B & 255) + 1))", type, v -> Math.floorMod(v[0], (v[1] & 255) + 1), type, type);
            glsl("sign(A)", type, v -> Long.signum(v[0]), type);
        }
        glsl("T(U(A) / U(B | 1))", I32, v -> Integer.divideUnsigned((int) v[0], (int) v[1] | 1), I32, I32);
        glsl("findLSB(A)", I32, v -> v[0] == 0 ? -1 : Long.numberOfTrailingZeros(v[0]), I32);
        glsl("bitfieldExtract(A, B & 15, 7)", I32, v -> v[0] >> (v[1] & 15) << 57 >> 57, I32, I32);
        glsl("ivec3(A, B, C).zxy[uint(D) % 3u]", I32, v -> v[third(v[3])], I32, I32, I32, I32);
        glsl("inserted(ivec4(A, 2, 3, 4), B, C)", I32, Operation::inserted, I32, I32, I32);
        glsl("Pair(A, B).second", I32, v -> v[1], I32, I32);
        glsl("int(int16_t(A) * int16_t(B))", I32, v -> (short) (v[0] * v[1]), I32, I32);
        glsl("int(uint8_t(A) + uint8_t(B))", I32, v -> (v[0] + v[1]) & 0xff, I32, I32);
        glsl("any(lessThan(ivec2(A, B), ivec2(C)))", BOOL, v -> truth(v[0] < v[2] || v[1] < v[2]), I32, I32, I32);
        for (Type type : List.of(F32, F64)) {
            glsl("floor(A)", type, v -> bits(type, Math.floor(real(type, v[0]))), type);
            glsl("roundEven(A)", type, v -> bits(type, Math.rint(real(type, v[0]))), type);
            glsl("isnan(A)", BOOL, v -> truth(Double.isNaN(real(type, v[0]))), type);
            glsl("isinf(A)", BOOL, v -> truth(Double.isInfinite(real(type, v[0]))), type);
            glsl("int(choose(abs(A) < 1024.0, A, T(0)))", I32, v -> small(real(type, v[0])), type);
        }
    }

    private static int third(long index) {
        return (Integer.remainderUnsigned((int) index, 3) + 2) % 3;
    }

    private static long small(double value) {
        return Math.abs(value) < 1024 ? (long) value : 0;
    }

    private static long inserted(long[] v) {
        long[] vector = {v[0], 2, 3, 4};
        vector[(int) v[1] & 3] = v[2];
        return IntStream.range(0, 4).mapToLong(i -> vector[i] * (2 * i + 1)).sum();
    }
}
