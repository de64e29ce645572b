package org.bromo.pipeline.ir;

import org.jspecify.annotations.Nullable;

/**
 * Folds constants and applies the algebraic identities that hold for every input, signed zeros and infinities included.
 * The rules expect a constant operand of a commutative operation to come second.
 */
final class Folding {
    private Folding() {}

    /** Returns a simpler value with the same result, or null. */
    static @Nullable Value fold(Expressions e, Op op, Type type, long immediate, Value[] operands) {
        if (op.isCrossLane()) {
            return crossLane(op, immediate, operands);
        }
        if (!op.isArithmetic()) {
            return null;
        }
        Value a = operands[0];
        Value b = operands[operands.length > 1 ? 1 : 0];
        Value c = operands[operands.length - 1];
        // Evaluating a conversion to the same type would lose the bits of a constant NaN.
        if ((op == Op.CONVERT || op == Op.UCONVERT) && a.type == type) {
            return a;
        }
        if (a.isConstant() && b.isConstant() && c.isConstant()) {
            long result = Arithmetic.evaluate(op, type, a.type, a.immediate, b.immediate, c.immediate);
            // A half NaN that is stored again takes its bits from this operand.
            boolean losesBits = op == Op.FROM_HALF
                    && Arithmetic.toHalf(Float.intBitsToFloat((int) result)) != (a.immediate & 0xffff);
            return losesBits ? null : e.constant(type, result);
        }
        if (op == Op.SELECT) {
            return select(e, a, b, c);
        }
        if (op == Op.UCONVERT && !a.type.isWide() && !type.isWide()) {
            return type == Type.F32 ? fromUnsigned(e, a) : toUnsigned(e, a);
        }
        if (operands.length == 1) {
            return unary(op, type, a);
        }
        if (a.type.isFloat()) {
            return floating(e, op, a, b, c);
        }
        if (a.type == Type.BOOL) {
            return logic(e, op, a, b);
        }
        return a == b ? sameOperands(e, op, a) : b.isConstant() ? byConstant(e, op, a, b) : null;
    }

    private static @Nullable Value crossLane(Op op, long immediate, Value[] operands) {
        Value source = operands[op == Op.FIRST ? 1 : 0];
        boolean identity = op == Op.QUAD_SWIZZLE && immediate == 0b11_10_01_00;
        return op != Op.BALLOT && (identity || !source.varying) ? source : null;
    }

    private static @Nullable Value unary(Op op, Type type, Value a) {
        return switch (op) {
            case BITCAST -> a.type == type ? a : a.op == Op.BITCAST && type == type.integer() ? a.operand(0) : null;
            case NEG -> a.op == Op.NEG ? a.operand(0) : null;
            case ABS, CANONICAL -> a.op == op ? a : null;
            default -> null;
        };
    }

    /** Vectors convert only signed integers. Both halves convert exactly, so the sum rounds once. */
    private static Value fromUnsigned(Expressions e, Value a) {
        Value high = e.mul(e.convert(Type.F32, e.shr(a, 16)), 0x1p16);
        return e.add(high, e.convert(Type.F32, e.and(a, 0xffff)));
    }

    private static Value toUnsigned(Expressions e, Value a) {
        Value large = e.le(e.f32(0x1p31f), a);
        Value signed = e.convert(Type.I32, e.select(large, e.add(a, -0x1p31), a));
        return e.select(large, e.or(signed, e.i32(Integer.MIN_VALUE)), e.max(signed, e.i32(0)));
    }

    private static @Nullable Value select(Expressions e, Value condition, Value a, Value b) {
        if (condition.isConstant() || a == b) {
            return condition.is(0) ? b : a;
        }
        if (isNot(condition)) {
            return e.select(condition.operand(0), b, a);
        }
        if (a.op == Op.SELECT && a.operand(0) == condition) {
            return e.select(condition, a.operand(1), b);
        }
        if (b.op == Op.SELECT && b.operand(0) == condition) {
            return e.select(condition, a, b.operand(2));
        }
        if (a.type != Type.BOOL) {
            return null;
        }
        if (a.isConstant()) {
            return a.is(0) ? e.and(e.not(condition), b) : e.or(condition, b);
        }
        if (b.isConstant()) {
            return b.is(0) ? e.and(condition, a) : e.or(e.not(condition), a);
        }
        return e.or(e.and(condition, a), e.and(e.not(condition), b));
    }

    private static boolean isNot(Value a) {
        return a.op == Op.XOR && a.operand(1).is(-1);
    }

    private static boolean negates(Value a, Value b) {
        return (isNot(a) && a.operand(0) == b) || (isNot(b) && b.operand(0) == a);
    }

    private static @Nullable Value logic(Expressions e, Op op, Value a, Value b) {
        if (op == Op.EQ || op == Op.NE) {
            return op == Op.NE ? e.xor(a, b) : e.not(e.xor(a, b));
        }
        if (a == b) {
            return sameOperands(e, op, a);
        }
        if (b.isConstant()) {
            return byConstant(e, op, a, b);
        }
        if (negates(a, b)) {
            return e.bool(op != Op.AND);
        }
        if (op != Op.XOR && b.op == op && (b.operand(0) == a || b.operand(1) == a)) {
            // The result cannot be b itself, because a guard on a may have skipped b in just the lanes where a decides.
            return e.emit(op, Type.BOOL, b.operand(0), b.operand(1));
        }
        if (op == Op.OR && b.op == Op.AND) {
            // This pattern stands for the lanes that left at one test, or else at a later one.
            for (int i = 0; i < 2; i++) {
                if (negates(a, b.operand(i))) {
                    return e.or(a, b.operand(1 - i));
                }
            }
        }
        return null;
    }

    private static @Nullable Value sameOperands(Expressions e, Op op, Value a) {
        return switch (op) {
            case AND, OR, MIN, MAX, UMIN, UMAX -> a;
            case SUB, XOR -> e.constant(a.type, 0);
            case EQ, LE, ULE -> e.bool(true);
            case NE, LT, ULT -> e.bool(false);
            default -> null;
        };
    }

    private static @Nullable Value byConstant(Expressions e, Op op, Value a, Value b) {
        if (op.isCommutative()
                && !op.isComparison()
                && a.op == op
                && a.operand(1).isConstant()) {
            return e.emit(op, a.type, a.operand(0), e.emit(op, a.type, a.operand(1), b));
        }
        long k = b.immediate;
        int log = k > 0 && Long.bitCount(k) == 1 ? Long.numberOfTrailingZeros(k) : -1;
        return switch (op) {
            case ADD, XOR, SHL, SHR, SAR, UMAX -> k == 0 ? a : null;
            case SUB -> e.add(a, e.neg(b));
            case MUL -> k == 0 ? b : log >= 0 ? e.shl(a, log) : null;
            case AND, UMIN -> k == 0 ? b : k == -1 ? a : null;
            case OR -> k == 0 ? a : k == -1 ? b : null;
            case UDIV -> log >= 0 ? e.shr(a, log) : null;
            case UREM -> log >= 0 ? e.and(a, e.constant(a.type, k - 1)) : null;
            case DIV -> log == 0 ? a : log > 0 ? e.sar(towardZero(e, a, log), log) : null;
            case REM -> log > 0 ? e.sub(a, e.and(towardZero(e, a, log), e.neg(b))) : null;
            default -> null;
        };
    }

    /** Biases a negative dividend, so that shifting it rounds toward zero. */
    private static Value towardZero(Expressions e, Value a, int log) {
        int width = a.type.bytes() * 8;
        return e.add(a, e.shr(e.sar(a, width - 1), width - log));
    }

    private static @Nullable Value floating(Expressions e, Op op, Value a, Value b, Value c) {
        if (op == Op.FMA && a.isConstant() && !b.isConstant()) {
            return e.fma(b, a, c);
        }
        if (!b.isConstant()) {
            return null;
        }
        double k = Arithmetic.real(b.type, b.immediate);
        return switch (op) {
            case MUL -> k == 1 ? a : null;
            case SUB -> b.immediate == 0 ? a : null;
            case FMA -> k == 1 ? e.emit(Op.ADD, a.type, a, c) : null;
            case DIV -> hasExactReciprocal(k) ? e.emit(Op.MUL, a.type, a, e.number(a.type, 1 / k)) : null;
            default -> null;
        };
    }

    private static boolean hasExactReciprocal(double k) {
        int exponent = Math.getExponent(k);
        return Math.abs(exponent) < 126 && Math.abs(k) == Math.scalb(1.0, exponent);
    }
}
