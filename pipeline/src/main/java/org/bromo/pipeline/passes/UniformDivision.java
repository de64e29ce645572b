package org.bromo.pipeline.passes;

import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** Turns the division of a varying by a uniform integer into vector arithmetic, with one scalar division for a batch. */
public final class UniformDivision extends Rewriter {
    private UniformDivision(Program program) {
        super(program);
    }

    public static boolean run(Program program) {
        for (Value value : program.instructions()) {
            if (applies(value)) {
                return new UniformDivision(program).rewrite();
            }
        }
        return false;
    }

    /** Constant powers of two have been folded to shifts, where the sign allows it. */
    private static boolean applies(Value value) {
        return (value.op == Op.DIV || value.op == Op.UDIV || value.op == Op.REM || value.op == Op.UREM)
                && value.varying
                && value.type == Type.I32
                && !value.operand(1).varying;
    }

    @Override
    void instruction(Value value) {
        if (applies(value)) {
            value.replaceWith(divide(inserter, value.op, value.operand(0), value.operand(1)));
            changed = true;
        } else {
            inserter.reinsert(value);
        }
    }

    private static Value divide(Expressions e, Op op, Value dividend, Value divisor) {
        Value quotient;
        if (op == Op.UDIV || op == Op.UREM) {
            quotient = unsigned(e, dividend, divisor);
        } else {
            Value sign = e.xor(e.sar(dividend, 31), e.sar(divisor, 31));
            quotient = e.sub(e.xor(unsigned(e, e.abs(dividend), e.abs(divisor)), sign), sign);
        }
        Value result = op == Op.DIV || op == Op.UDIV ? quotient : e.sub(dividend, e.mul(quotient, divisor));
        // Dividing by zero gives all ones.
        return e.or(result, e.select(e.eq(divisor, e.i32(0)), e.i32(-1), e.i32(0)));
    }

    /** The reciprocal, rounded up, has 33 bits. The top one is added separately, in a way that cannot overflow. */
    private static Value unsigned(Expressions e, Value dividend, Value divisor) {
        Value bits = e.sub(e.i32(Integer.SIZE), e.leadingZeros(e.add(divisor, -1)));
        Value wide = e.convertUnsigned(Type.I64, divisor);
        Value excess = e.sub(e.shl(e.i64(1), bits), wide);
        Value high = highProduct(e, dividend, e.add(e.convert(Type.I32, e.udiv(e.shl(excess, 32), wide)), 1));
        Value firstShift = e.umin(bits, e.i32(1));
        return e.shr(e.add(high, e.shr(e.sub(dividend, high), firstShift)), e.sub(bits, firstShift));
    }

    /** The upper word of an unsigned product, from 16-bit halves. */
    private static Value highProduct(Expressions e, Value a, Value factor) {
        Value low = e.and(a, 0xffff);
        Value high = e.shr(a, 16);
        Value lowFactor = e.and(factor, 0xffff);
        Value highFactor = e.shr(factor, 16);
        Value first = e.add(e.mul(high, lowFactor), e.shr(e.mul(low, lowFactor), 16));
        Value second = e.add(e.mul(low, highFactor), e.and(first, 0xffff));
        return e.add(e.add(e.mul(high, highFactor), e.shr(first, 16)), e.shr(second, 16));
    }
}
