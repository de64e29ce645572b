package org.bromo.pipeline.passes;

import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Moves the uniform terms of each varying offset into the access's displacement, which is exact modulo 2<sup>32</sup>.
 * Accesses to neighbouring words then share one offset, and a loop's counter leaves the varying arithmetic. {@link
 * DeadCode} later removes the old offset.
 *
 * <pre>{@code
 * before:                                            after:
 * v0 = add.i32 $x, $n                                v0 = add.i32 $x, $n
 * v1 = shl.i32 v0, 2                                 v1 = shl.i32 v0, 2
 * v2 = load.i32 global[4] $base, 256, v1, 0, true    v2 = shl.i32 $x, 2
 * output $out, v2                                    u3 = shl.i32 $n, 2
 *                                                    v4 = load.i32 global[4] $base, 256, v2, u3, true
 *                                                    output $out, v4
 * }</pre>
 */
public final class Addressing extends Rewriter {
    private static final int MAX_DEPTH = 6;

    private record Sum(Value varying, Value uniform) {}

    private Addressing(Program program) {
        super(program);
    }

    public static boolean run(Program program) {
        boolean moved = false;
        boolean anyVarying = false;
        for (Value value : program.instructions()) {
            anyVarying |= hasVaryingOffset(value);
            moved |= value.op == Op.LOAD && !value.varying && moveConstant(program, value);
        }
        return (anyVarying && new Addressing(program).rewrite()) || moved;
    }

    /** Moves only the constant term of a load's uniform offset, and returns whether there was one. */
    private static boolean moveConstant(Program program, Value load) {
        Value offset = load.operand(Op.OFFSET);
        boolean isSum = offset.op == Op.ADD && offset.operand(1).isConstant();
        if (!load.operand(Op.DISPLACEMENT).is(0) || !(isSum || offset.isConstant())) {
            return false;
        }
        load.setOperand(Op.OFFSET, isSum ? offset.operand(0) : program.constant(Type.I32, 0));
        load.setOperand(Op.DISPLACEMENT, isSum ? offset.operand(1) : offset);
        return true;
    }

    private static boolean hasVaryingOffset(Value value) {
        return value.op.isAccess() && value.operand(Op.OFFSET).varying;
    }

    @Override
    void instruction(Value value) {
        if (hasVaryingOffset(value)) {
            Sum sum = split(value.operand(Op.OFFSET), MAX_DEPTH);
            changed |= !sum.uniform.is(0);
            value.setOperand(Op.OFFSET, sum.varying);
            value.setOperand(Op.DISPLACEMENT, inserter.add(value.operand(Op.DISPLACEMENT), sum.uniform));
        }
        inserter.reinsert(value);
    }

    private Sum split(Value value, int depth) {
        Value zero = inserter.i32(0);
        if (!value.varying) {
            return new Sum(zero, value);
        }
        Sum whole = new Sum(value, zero);
        if (depth == 0) {
            return whole;
        }
        if (value.op == Op.ADD || value.op == Op.SUB) {
            Sum a = split(value.operand(0), depth - 1);
            Sum b = split(value.operand(1), depth - 1);
            return a.uniform.is(0) && b.uniform.is(0) ? whole : combine(value.op, a, b);
        }
        if ((value.op == Op.MUL || value.op == Op.SHL) && !value.operand(1).varying) {
            Sum a = split(value.operand(0), depth - 1);
            return a.uniform.is(0) ? whole : combine(value.op, a, new Sum(value.operand(1), value.operand(1)));
        }
        return whole;
    }

    private Sum combine(Op op, Sum a, Sum b) {
        return new Sum(
                inserter.emit(op, Type.I32, a.varying, b.varying), inserter.emit(op, Type.I32, a.uniform, b.uniform));
    }
}
