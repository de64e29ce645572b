package org.bromo.pipeline.passes;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/**
 * Drops the replacements of {@link NanBits} whose bits nothing can see any more, once {@link FloatMoves} has removed
 * their casts. Only a cast and an access show a float's bits. Whatever reads a port takes its NaN as a computed one.
 *
 * <pre>{@code
 * before:                          after:
 * v0 = eq.bool $y, $y              v0 = sqrt.f32 $y
 * v1 = select.f32 v0, $y, NaNf
 * v2 = sqrt.f32 v1
 * }</pre>
 */
public final class UnseenNans extends Rewriter {
    private final BitSet seen;

    private UnseenNans(Program program, BitSet seen) {
        super(program);
        this.seen = seen;
    }

    public static boolean run(Program program) {
        return new UnseenNans(program, findSeen(program.instructions())).rewrite();
    }

    private static BitSet findSeen(List<Value> all) {
        ArrayDeque<Value> shown = new ArrayDeque<>();
        for (Value value : all) {
            if (value.op == Op.BITCAST || value.op.isAccess()) {
                shown.push(value);
            }
        }
        BitSet seen = new BitSet();
        while (!shown.isEmpty()) {
            Value user = shown.pop();
            for (int i = 0; i < user.arity(); i++) {
                Value operand = user.operand(i);
                if (operand.type.isFloat() && !seen.get(operand.id)) {
                    seen.set(operand.id);
                    if (NanBits.isMove(operand) && !replacesNan(operand)) {
                        shown.push(operand);
                    }
                }
            }
        }
        return seen;
    }

    private static boolean replacesNan(Value value) {
        if (value.op != Op.SELECT || !value.type.isFloat()) {
            return false;
        }
        Value test = value.operand(0);
        Value other = value.operand(2);
        return test.op == Op.EQ
                && test.operand(0) == value.operand(1)
                && test.operand(1) == value.operand(1)
                && other.isConstant()
                && Double.isNaN(Arithmetic.real(other.type, other.immediate));
    }

    @Override
    void instruction(Value value) {
        if (replacesNan(value) && !seen.get(value.id)) {
            value.replaceWith(value.operand(1));
            changed = true;
        } else {
            super.instruction(value);
        }
    }
}
