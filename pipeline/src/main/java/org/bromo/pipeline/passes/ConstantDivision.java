package org.bromo.pipeline.passes;

import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** Turns a varying division by a constant into vector arithmetic. A uniform one is quicker as it is. */
public final class ConstantDivision extends Rewriter {
    private ConstantDivision(Program program) {
        super(program);
    }

    public static boolean run(Program program) {
        for (Value value : program.instructions()) {
            if (applies(value)) {
                return new ConstantDivision(program).rewrite();
            }
        }
        return false;
    }

    /** Powers of two have been folded to shifts. */
    private static boolean applies(Value value) {
        return (value.op == Op.DIV || value.op == Op.UDIV || value.op == Op.REM || value.op == Op.UREM)
                && value.varying
                && value.type == Type.I32
                && value.operand(1).isConstant()
                && value.operand(1).immediate > 0
                && Long.bitCount(value.operand(1).immediate) > 1;
    }

    @Override
    void instruction(Value value) {
        if (applies(value)) {
            value.replaceWith(divide(inserter, value.op, value.operand(0), (int) value.operand(1).immediate));
            changed = true;
        } else {
            inserter.reinsert(value);
        }
    }

    private static Value divide(Expressions e, Op op, Value dividend, int divisor) {
        Value quotient;
        if (op == Op.UDIV || op == Op.UREM) {
            quotient = unsigned(e, dividend, divisor);
        } else {
            Value sign = e.sar(dividend, 31);
            quotient = e.sub(e.xor(unsigned(e, e.abs(dividend), divisor), sign), sign);
        }
        return op == Op.DIV || op == Op.UDIV ? quotient : e.sub(dividend, e.mul(quotient, divisor));
    }

    /** The reciprocal, rounded up, has 33 bits. The top one is added separately, in a way that cannot overflow. */
    private static Value unsigned(Expressions e, Value dividend, int divisor) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(divisor);
        Value high = highProduct(e, dividend, (int) ((((1L << bits) - divisor) << 32) / divisor + 1));
        return e.shr(e.add(high, e.shr(e.sub(dividend, high), 1)), bits - 1);
    }

    /** The upper word of an unsigned product, from 16-bit halves. */
    private static Value highProduct(Expressions e, Value a, int factor) {
        Value low = e.and(a, 0xffff);
        Value high = e.shr(a, 16);
        Value first = e.add(e.mul(high, factor & 0xffff), e.shr(e.mul(low, factor & 0xffff), 16));
        Value second = e.add(e.mul(low, factor >>> 16), e.and(first, 0xffff));
        return e.add(e.add(e.mul(high, factor >>> 16), e.shr(first, 16)), e.shr(second, 16));
    }
}
