package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Removes the guard around a short branch without effects, so that all lanes run it. Testing the mask, and ending a
 * fusion group for the test, would cost more than the branch. The select after it already chooses the right lanes.
 *
 * <pre>{@code
 * before:                       after:
 * v0 = lt.bool $x, 8            v0 = lt.bool $x, 8
 * v1 = and.bool $active, v0     v1 = and.bool $active, v0
 * if any v1 {                   v2 = mul.i32 $x, 3
 *   v2 = mul.i32 $x, 3          v3 = select.i32 v0, v2, $x
 * }                             output $out, v3
 * v3 = select.i32 v0, v2, $x
 * output $out, v3
 * }</pre>
 */
public final class GuardRemoval {
    private static final int BUDGET = 14;
    private static final int GATHER_COST = 8;

    /**
     * The budget for what follows an exit from a divergent loop. Its test would cost in every iteration, and save work
     * only in the last.
     */
    private static final int BUDGET_IN_LOOP = 100;

    /**
     * The uniform values that follow from code which may have been skipped. They are right only where some lane is,
     * so they must not become an address that is read regardless.
     */
    private final BitSet skippable = new BitSet();

    private boolean changed;

    private GuardRemoval() {}

    public static boolean run(Program program) {
        GuardRemoval pass = new GuardRemoval();
        program.body = pass.region(program.body, false, null);
        return pass.changed;
    }

    /**
     * Returns a region without its cheap guards.
     *
     * @param tail the {@link Loop#tail} of the loop whose body this is, which stays because it costs nothing and spares
     *     an iteration
     */
    private List<Node> region(List<Node> region, boolean repeated, @Nullable Guard tail) {
        List<Node> result = new ArrayList<>(region.size());
        for (Node node : region) {
            if (node instanceof Loop loop) {
                loop.body = region(loop.body, loop.mask.current().varying, loop.tail());
            } else if (node instanceof Guard guard) {
                guard.body = region(guard.body, repeated && guard.likely, null);
                if (guard != tail && isCheap(guard.body, repeated && guard.likely ? BUDGET_IN_LOOP : BUDGET)) {
                    result.addAll(guard.body);
                    changed = true;
                    continue;
                }
                markSkippable(guard.body);
            } else if (node instanceof Value value && !value.varying) {
                for (int i = 0; i < value.arity(); i++) {
                    if (skippable.get(value.operand(i).id)) {
                        skippable.set(value.id);
                    }
                }
            }
            result.add(node);
        }
        return result;
    }

    /** Marks a region's uniform values as skippable. The guards inside it have marked their own. */
    private void markSkippable(List<? extends Node> region) {
        for (Node node : region) {
            if (node instanceof Value value && !value.varying) {
                skippable.set(value.id);
            } else if (node instanceof Loop loop) {
                markSkippable(loop.phis);
                markSkippable(loop.body);
            }
        }
    }

    private boolean isCheap(List<Node> body, int budget) {
        int cost = 0;
        for (Node node : body) {
            if (!(node instanceof Value value) || !isSafeInAnyLane(value)) {
                return false;
            }
            if (value.varying && value.op != Op.BITCAST) {
                cost += value.op == Op.LOAD || value.type.isWide() ? GATHER_COST : 1;
            } else if (value.op == Op.REM && value.type.isFloat()) {
                cost += GATHER_COST;
            }
        }
        return cost <= budget;
    }

    private boolean isSafeInAnyLane(Value value) {
        if (value.op == Op.LOAD) {
            return isSettled(value.operand(Op.BASE)) && isSettled(value.operand(Op.LIMIT));
        }
        return value.op.isArithmetic() || value.op == Op.QUAD_SWIZZLE;
    }

    private boolean isSettled(Value value) {
        return !value.varying && !skippable.get(value.id);
    }
}
