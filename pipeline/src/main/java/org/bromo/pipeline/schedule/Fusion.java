package org.bromo.pipeline.schedule;

import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Cpu;
import org.jspecify.annotations.Nullable;

/** Decides which varying instructions a fused loop can do, and which memory accesses go together. */
public final class Fusion {
    private Fusion() {}

    public static boolean hasVectorForm(Value value) {
        boolean wide = isWide(value);
        if (wide && !Cpu.HAS_WIDE_VECTORS) {
            return false;
        }
        return switch (value.op) {
            case DIV -> value.type.isFloat();
            case FMA -> Cpu.HAS_FMA;
            case ABS -> value.type != Type.I64;
            case BIT_COUNT, LEADING_ZEROS, REVERSE_BITS -> Cpu.HAS_WIDE_VECTORS;
            // Only AVX-512 converts between longs and floats.
            case CONVERT ->
                value.type.isFloat()
                        ? value.operand(0).type != Type.I64
                        : value.type != Type.I64 || !value.operand(0).type.isFloat();
            case UCONVERT -> value.type == Type.I64 && value.operand(0).type == Type.I32;
            case UDIV, REM, UREM, TO_HALF, FROM_HALF -> false;
            case OUTPUT -> true;
            case QUAD_SWIZZLE -> !wide;
            default -> value.op.isArithmetic();
        };
    }

    /** Returns whether an instruction takes or gives 64 bits. */
    public static boolean isWide(Value value) {
        return value.type.isWide()
                || (value.arity() > 0 && value.operand(0).type.isWide());
    }

    /** Returns the lanes of a vector loop that holds a value of 64 bits, where other loops have so many. */
    public static int wideLanes(int vectorLanes) {
        return Math.max(vectorLanes / 2, 4);
    }

    /** Returns the lanes of a group's fused loop. All its vectors have as many lanes, so that they convert directly. */
    public static int loopLanes(Step.FusionGroup group, int vectorLanes) {
        for (Value value : group.values()) {
            if (isWide(value)) {
                return wideLanes(vectorLanes);
            }
        }
        return vectorLanes;
    }

    /** Returns about how many cycles an instruction's vector form takes on a current CPU. */
    static int latency(Value value) {
        return switch (value.op) {
            case BITCAST, COPY, OUTPUT -> 0;
            case DIV, SQRT -> 13;
            case MUL, FMA, CONVERT, QUAD_SWIZZLE -> 4;
            case ADD, SUB -> value.type.isFloat() ? 3 : 1;
            default -> 1;
        };
    }

    /** Returns whether the second of two accesses at one offset touches the word after the first one's word. */
    public static boolean areNeighbours(Value first, Value second) {
        Value a = first.operand(Op.DISPLACEMENT);
        Value b = second.operand(Op.DISPLACEMENT);
        return first.width() == 4
                && second.width() == 4
                && variablePart(a) == variablePart(b)
                && constantPart(b) - constantPart(a) == 4;
    }

    private static @Nullable Value variablePart(Value sum) {
        return sum.isConstant() ? null : sum.op == Op.ADD && sum.operand(1).isConstant() ? sum.operand(0) : sum;
    }

    private static long constantPart(Value sum) {
        return sum.isConstant() ? sum.immediate : variablePart(sum) == sum ? 0 : sum.operand(1).immediate;
    }

    /** Returns whether an access has a range for each lane. */
    public static boolean hasVaryingRange(Value access) {
        return access.operand(Op.BASE).varying || access.operand(Op.LIMIT).varying;
    }
}
