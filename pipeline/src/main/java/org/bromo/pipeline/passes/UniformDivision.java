package org.bromo.pipeline.passes;

import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Replaces the division of a varying integer by a uniform one, for which there is no vector instruction, with a
 * multiplication by the reciprocal. One scalar division for the whole batch finds that reciprocal.
 *
 * <pre>{@code
 * before:                 after:
 * v0 = udiv.i32 $x, $n    ...
 * output $out, v0         u7 = udiv.i64 u6, u3
 *                         ...
 *                         v14 = mul.i32 v11, u12
 *                         ...
 *                         v31 = shr.i32 v29, u30
 *                         u32 = eq.bool $n, 0
 *                         u33 = select.i32 u32, -1, 0
 *                         v34 = or.i32 v31, u33
 *                         output $out, v34
 * }</pre>
 */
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

    /**
     * Whether the pass rewrites a value. Folding has already turned constant powers of two into shifts, where the sign
     * allows it.
     */
    private static boolean applies(Value value) {
        return (value.op == Op.DIV || value.op == Op.UDIV || value.op == Op.REM || value.op == Op.UREM)
                && value.varying
                && value.type == Type.I32
                && !unguarded(value.operand(1)).varying;
    }

    /** WGSL's compilers replace a divisor with 1 in the lanes that would overflow. This returns the divisor itself. */
    private static Value unguarded(Value divisor) {
        return divisor.varying && divisor.op == Op.SELECT && divisor.operand(1).is(1) ? divisor.operand(2) : divisor;
    }

    @Override
    void instruction(Value value) {
        if (applies(value)) {
            Value divisor = value.operand(1);
            Value result = divide(inserter, value.op, value.operand(0), unguarded(divisor));
            Value byOne = value.op == Op.DIV || value.op == Op.UDIV ? value.operand(0) : inserter.i32(0);
            value.replaceWith(divisor.varying ? inserter.select(divisor.operand(0), byOne, result) : result);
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

    /**
     * Divides unsigned numbers. The reciprocal, rounded up, has 33 bits, so its top bit is added separately in a way
     * that cannot overflow.
     */
    private static Value unsigned(Expressions e, Value dividend, Value divisor) {
        Value bits = e.sub(e.i32(Integer.SIZE), e.leadingZeros(e.add(divisor, -1)));
        Value wide = e.convertUnsigned(Type.I64, divisor);
        Value excess = e.sub(e.shl(e.i64(1), bits), wide);
        Value high = highProduct(e, dividend, e.add(e.convert(Type.I32, e.udiv(e.shl(excess, 32), wide)), 1));
        Value firstShift = e.umin(bits, e.i32(1));
        return e.shr(e.add(high, e.shr(e.sub(dividend, high), firstShift)), e.sub(bits, firstShift));
    }

    /** Computes the upper word of an unsigned product from 16-bit halves. */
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
