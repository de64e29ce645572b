package org.bromo.pipeline.passes;

import java.util.HashMap;
import java.util.Map;
import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Cpu;

/**
 * Builds the varying operations that have no vector instruction from those that have one, with the same bits.
 *
 * <pre>{@code
 * before:                 after:
 * v0 = abs.i64 $x         v0 = neg.i64 $x
 * output $out, v0         v1 = max.i64 $x, v0
 *                         output $out, v1
 * }</pre>
 */
public final class Expansion extends Rewriter {
    private static final int MANTISSA = 23;
    private static final int EXPONENT = 0x7f800000;

    /** The bits of a float's mantissa that a half float lacks. */
    private static final int DROPPED = 13;

    private static final int REBIAS = (127 - 15) << MANTISSA;
    private static final int SMALLEST_NORMAL_HALF = Float.floatToRawIntBits(0x1p-14f);
    private static final int BEYOND_HALVES = Float.floatToRawIntBits(0x1p16f);
    private static final int HALF_INFINITY = 0x7c00;
    private static final int HALF_NAN = 0x7e00;

    /** For each half float that the pass has made, the float that it was rounded from. */
    private final Map<Value, Value> roundings = new HashMap<>();

    private Expansion(Program program) {
        super(program);
    }

    public static boolean run(Program program) {
        for (Value value : program.instructions()) {
            if (applies(value)) {
                return new Expansion(program).rewrite();
            }
        }
        return false;
    }

    private static boolean applies(Value value) {
        if (!value.varying) {
            return false;
        }
        if (value.op == Op.TO_HALF || value.op == Op.FROM_HALF) {
            return true;
        }
        return Cpu.HAS_WIDE_VECTORS
                && switch (value.op) {
                    case DIV, UDIV, REM, UREM -> value.type == Type.I32;
                    case ABS -> value.type == Type.I64;
                    case CONVERT -> value.type == Type.F64 && value.operand(0).type == Type.I64;
                    case UCONVERT -> value.type == Type.F64 || value.type == Type.I32;
                    default -> false;
                };
    }

    @Override
    void instruction(Value value) {
        if (!applies(value)) {
            inserter.reinsert(value);
            return;
        }
        Value a = value.operand(0);
        Value expanded =
                switch (value.op) {
                    case TO_HALF -> toHalf(inserter, a);
                    case FROM_HALF -> {
                        Value rounded = roundings.get(a);
                        yield rounded != null ? roundToHalf(inserter, rounded) : fromHalf(inserter, a);
                    }
                    case ABS -> inserter.max(a, inserter.neg(a));
                    case CONVERT, UCONVERT -> convert(inserter, value.op, value.type, a);
                    default -> divide(inserter, value.op, a, value.operand(1));
                };
        if (value.op == Op.TO_HALF) {
            roundings.put(expanded, a);
        }
        value.replaceWith(expanded);
        changed = true;
    }

    private static Value convert(Expressions e, Op op, Type to, Value a) {
        if (a.type.isFloat() == to.isFloat()) {
            return e.convert(to, a);
        }
        if (to == Type.I32) {
            Value large = e.le(e.f64(0x1p31), a);
            Value signed = e.convert(to, e.select(large, e.add(a, -0x1p31), a));
            return e.select(large, e.or(signed, e.i32(Integer.MIN_VALUE)), e.max(signed, e.i32(0)));
        }
        if (a.type == Type.I32) {
            return unsignedToDouble(e, a);
        }
        // Both words convert exactly, so the sum rounds once.
        Value high = e.convert(Type.I32, e.shr(a, 32));
        Value upper = op == Op.UCONVERT ? unsignedToDouble(e, high) : e.convert(to, high);
        return e.add(e.mul(upper, 0x1p32), unsignedToDouble(e, e.convert(Type.I32, a)));
    }

    private static Value unsignedToDouble(Expressions e, Value a) {
        return e.add(e.convert(Type.F64, e.xor(a, e.i32(Integer.MIN_VALUE))), 0x1p31);
    }

    /**
     * Divides in doubles, where a quotient of two ints never rounds up to the next integer. Only one divisor can give a
     * quotient that is too large for a signed conversion.
     */
    private static Value divide(Expressions e, Op op, Value a, Value b) {
        boolean signed = op == Op.DIV || op == Op.REM;
        Value exact = signed
                ? e.div(e.convert(Type.F64, a), e.convert(Type.F64, b))
                : e.div(unsignedToDouble(e, a), unsignedToDouble(e, b));
        Value quotient = e.select(e.eq(b, e.i32(signed ? -1 : 1)), signed ? e.neg(a) : a, e.convert(Type.I32, exact));
        Value result = op == Op.DIV || op == Op.UDIV ? quotient : e.sub(a, e.mul(quotient, b));
        return e.select(e.eq(b, e.i32(0)), e.i32(-1), result);
    }

    /**
     * Returns the bits of the power of two whose last bit weighs as much as that of a magnitude's half float. Adding
     * that number rounds the magnitude.
     */
    private static Value rounder(Expressions e, Value magnitude) {
        return e.add(e.max(e.and(magnitude, EXPONENT), e.i32(SMALLEST_NORMAL_HALF)), DROPPED << MANTISSA);
    }

    private static Value magnitude(Expressions e, Value a) {
        return e.min(e.and(e.rawBits(a), Integer.MAX_VALUE), e.i32(BEYOND_HALVES));
    }

    private static Value toHalf(Expressions e, Value a) {
        Value magnitude = magnitude(e, a);
        Value rounder = rounder(e, magnitude);
        Value units = e.sub(e.rawBits(e.add(e.fromBits(magnitude), e.fromBits(rounder))), rounder);
        Value exponent = e.shr(e.add(rounder, -SMALLEST_NORMAL_HALF - (DROPPED << MANTISSA)), DROPPED);
        Value half = e.or(e.add(units, exponent), e.and(e.shr(e.rawBits(a), 16), 0x8000));
        return e.select(e.eq(a, a), half, e.i32(HALF_NAN));
    }

    private static Value roundToHalf(Expressions e, Value a) {
        Value magnitude = magnitude(e, a);
        Value rounder = e.fromBits(rounder(e, magnitude));
        Value rounded = e.sub(e.add(e.fromBits(magnitude), rounder), rounder);
        return e.select(e.eq(a, a), signed(e, rounded, e.rawBits(a)), e.f32(Float.NaN));
    }

    private static Value fromHalf(Expressions e, Value half) {
        Value field = e.and(half, 0x7fff);
        Value normal = e.add(e.shl(field, DROPPED), REBIAS);
        // Without its leading one, a number with the least exponent is a denormal's value, and any other only grows.
        Value denormal = e.add(e.fromBits(e.add(normal, 1 << MANTISSA)), -0x1p-14);
        Value number = signed(e, e.fromBits(e.min(normal, e.rawBits(denormal))), e.shl(half, 16));
        return e.select(e.le(field, e.i32(HALF_INFINITY)), number, e.f32(Float.NaN));
    }

    /** Gives a magnitude the sign of some bits, and makes it infinite if it is too large for a half float. */
    private static Value signed(Expressions e, Value magnitude, Value bits) {
        Value saturated = e.mul(e.mul(magnitude, 0x1p112), 0x1p-112);
        return e.fromBits(e.or(e.rawBits(saturated), e.and(bits, Integer.MIN_VALUE)));
    }
}
