package org.bromo.pipeline.ir;

import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on values. Operands of one operation have one type, except that a shift's count is always {@code I32}.
 * An {@code int} or {@code double} argument is a constant of the other operand's type.
 */
public abstract class Expressions {
    /** Makes an instruction, or finds a value that is known to equal it. */
    public abstract Value emit(Op op, Type type, long immediate, @Nullable Object detail, Value... operands);

    /** The constant with these bits. */
    public abstract Value constant(Type type, long bits);

    public final Value emit(Op op, Type type, Value... operands) {
        return emit(op, type, 0, null, operands);
    }

    public final Value bool(boolean value) {
        return constant(Type.BOOL, value ? -1 : 0);
    }

    public final Value i32(int value) {
        return constant(Type.I32, value);
    }

    public final Value i64(long value) {
        return constant(Type.I64, value);
    }

    public final Value f32(float value) {
        return constant(Type.F32, Float.floatToRawIntBits(value));
    }

    public final Value f64(double value) {
        return constant(Type.F64, Double.doubleToRawLongBits(value));
    }

    /** The constant of this type that is nearest to a number. */
    public final Value number(Type type, double value) {
        return type == Type.F32 ? f32((float) value) : type == Type.F64 ? f64(value) : constant(type, (long) value);
    }

    public Value add(Value a, Value b) {
        return emit(Op.ADD, a.type, a, b);
    }

    public final Value add(Value a, double b) {
        return add(a, number(a.type, b));
    }

    public Value sub(Value a, Value b) {
        return emit(Op.SUB, a.type, a, b);
    }

    public Value mul(Value a, Value b) {
        return emit(Op.MUL, a.type, a, b);
    }

    public final Value mul(Value a, double b) {
        return mul(a, number(a.type, b));
    }

    /** Divides two numbers. An integer divided by zero gives all ones. */
    public final Value div(Value a, Value b) {
        return emit(Op.DIV, a.type, a, b);
    }

    public final Value udiv(Value a, Value b) {
        return emit(Op.UDIV, a.type, a, b);
    }

    /** Computes the exact remainder, which has the sign of {@code a}. An integer's remainder by zero is all ones. */
    public final Value rem(Value a, Value b) {
        return emit(Op.REM, a.type, a, b);
    }

    public final Value urem(Value a, Value b) {
        return emit(Op.UREM, a.type, a, b);
    }

    public final Value neg(Value a) {
        return emit(Op.NEG, a.type, a);
    }

    public final Value abs(Value a) {
        return emit(Op.ABS, a.type, a);
    }

    /** Computes {@code a * b + c}, rounded once. */
    public final Value fma(Value a, Value b, Value c) {
        return emit(Op.FMA, a.type, a, b, c);
    }

    public final Value sqrt(Value a) {
        return emit(Op.SQRT, a.type, a);
    }

    /** Computes the minimum. For floats it is {@code a < b ? a : b}, so a NaN on either side gives {@code b}. */
    public final Value min(Value a, Value b) {
        return a.type.isFloat() ? select(lt(a, b), a, b) : emit(Op.MIN, a.type, a, b);
    }

    /** Computes the maximum. For floats it is {@code a > b ? a : b}, so a NaN on either side gives {@code b}. */
    public final Value max(Value a, Value b) {
        return a.type.isFloat() ? select(lt(b, a), a, b) : emit(Op.MAX, a.type, a, b);
    }

    /** Clamps a number. A NaN gives {@code low}. */
    public final Value clamp(Value a, Value low, Value high) {
        return min(max(a, low), high);
    }

    public final Value umin(Value a, Value b) {
        return emit(Op.UMIN, a.type, a, b);
    }

    public final Value umax(Value a, Value b) {
        return emit(Op.UMAX, a.type, a, b);
    }

    public final Value and(Value a, Value b) {
        return emit(Op.AND, a.type, a, b);
    }

    public final Value and(Value a, int b) {
        return and(a, constant(a.type, b));
    }

    public final Value or(Value a, Value b) {
        return emit(Op.OR, a.type, a, b);
    }

    public final Value xor(Value a, Value b) {
        return emit(Op.XOR, a.type, a, b);
    }

    public final Value not(Value a) {
        return xor(a, constant(a.type, -1));
    }

    /** Shifts left. All shifts take their count modulo the width. */
    public final Value shl(Value a, Value count) {
        return emit(Op.SHL, a.type, a, count);
    }

    public final Value shl(Value a, int count) {
        return shl(a, i32(count));
    }

    /** Shifts right and fills with zeros. */
    public final Value shr(Value a, Value count) {
        return emit(Op.SHR, a.type, a, count);
    }

    public final Value shr(Value a, int count) {
        return shr(a, i32(count));
    }

    /** Shifts right and fills with the sign. */
    public final Value sar(Value a, Value count) {
        return emit(Op.SAR, a.type, a, count);
    }

    public final Value sar(Value a, int count) {
        return sar(a, i32(count));
    }

    public final Value bitCount(Value a) {
        return emit(Op.BIT_COUNT, a.type, a);
    }

    public final Value leadingZeros(Value a) {
        return emit(Op.LEADING_ZEROS, a.type, a);
    }

    public final Value reverseBits(Value a) {
        return emit(Op.REVERSE_BITS, a.type, a);
    }

    public final Value eq(Value a, Value b) {
        return emit(Op.EQ, Type.BOOL, a, b);
    }

    /** Tests for inequality. This is the one comparison that is true for a NaN. */
    public final Value ne(Value a, Value b) {
        return emit(Op.NE, Type.BOOL, a, b);
    }

    public final Value lt(Value a, Value b) {
        return emit(Op.LT, Type.BOOL, a, b);
    }

    public final Value le(Value a, Value b) {
        return emit(Op.LE, Type.BOOL, a, b);
    }

    public final Value gt(Value a, Value b) {
        return lt(b, a);
    }

    public final Value ge(Value a, Value b) {
        return le(b, a);
    }

    public final Value ult(Value a, Value b) {
        return emit(Op.ULT, Type.BOOL, a, b);
    }

    public final Value ule(Value a, Value b) {
        return emit(Op.ULE, Type.BOOL, a, b);
    }

    public final Value select(Value condition, Value ifTrue, Value ifFalse) {
        return emit(Op.SELECT, ifTrue.type, condition, ifTrue, ifFalse);
    }

    /**
     * Converts between any two number types. Conversion to a float rounds to nearest. Conversion of a float to an
     * integer truncates and saturates, and a NaN gives 0.
     */
    public final Value convert(Type to, Value a) {
        return emit(Op.CONVERT, to, a);
    }

    /** Converts as {@link #convert} does, but takes integers as unsigned. */
    public final Value convertUnsigned(Type to, Value a) {
        return emit(Op.UCONVERT, to, a);
    }

    /**
     * Returns a float's bits as a shader may see them, which are the same on every machine, even for a NaN. An integer
     * stays as it is.
     */
    public final Value bits(Value a) {
        return rawBits(canonical(a));
    }

    /**
     * Returns a float's bits at no cost. The bits of a NaN that arithmetic made can differ between executions, so they
     * must not matter.
     */
    public final Value rawBits(Value a) {
        return emit(Op.BITCAST, a.type.integer(), a);
    }

    /** The float with these bits. */
    public final Value fromBits(Value a) {
        return emit(Op.BITCAST, a.type.floating(), a);
    }

    /** Fixes the bits of a NaN that arithmetic made. Loaded, constant and cast values keep theirs. */
    public final Value canonical(Value a) {
        return a.type.isFloat() ? emit(Op.CANONICAL, a.type, a) : a;
    }

    /** The 16 bits of the half float nearest to an {@code F32}, ties to even. Every NaN gives 0x7e00. */
    public final Value toHalf(Value a) {
        return emit(Op.TO_HALF, Type.I32, a);
    }

    /** The {@code F32} of the half float in the low 16 bits. */
    public final Value fromHalf(Value a) {
        return emit(Op.FROM_HALF, Type.F32, a);
    }
}
