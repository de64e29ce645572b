package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Inserter;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;

/**
 * Hoists out of the loop over a dispatch's batches. What follows only from the {@link Program#steadyPorts} and from
 * constant memory, such as descriptors, a tile's offsets or a transform's twiddle factors, moves to a prologue that the
 * first batch runs. Its results keep their registers.
 *
 * <pre>{@code
 * before:                                 after:
 * v0 = shl.i32 $workgroupId.x, 6          if $firstBatch {
 * v1 = mul.i32 $localId.x, 17               v0 = mul.i32 $localId.x, 17
 * v2 = add.i32 v0, v1                     }
 *                                         v1 = shl.i32 $workgroupId.x, 6
 *                                         v2 = add.i32 v1, v0
 * }</pre>
 */
public final class SteadyValues {
    /** The most varying results that the prologue may leave, each of which holds a register for good. */
    private static final int MOST_KEPT = 320;

    private final Program program;
    private final BitSet steady = new BitSet();

    /** The steady values that follow from code which the prologue may skip. As addresses they need their own guard. */
    private final BitSet skippable = new BitSet();

    /** How many more varying values may move. */
    private int allowance;

    private SteadyValues(Program program, int allowance) {
        this.program = program;
        this.allowance = allowance;
    }

    public static boolean run(Program program) {
        if (program.steadyPorts.isEmpty()) {
            return false;
        }
        List<Value> all = program.instructions();
        for (int allowance = all.size(); ; allowance = allowance * 2 / 3) {
            SteadyValues pass = new SteadyValues(program, allowance);
            pass.find(program.body, Place.ALWAYS, /* guarded= */ false);
            if (pass.kept(all) <= MOST_KEPT) {
                return pass.hoist();
            }
        }
    }

    /** How the prologue runs the steady values of a region. */
    private enum Place {
        /** It runs them for the very lanes that the region has. */
        ALWAYS,
        /** It runs them for the lanes that meet the region's own condition. */
        UNDER_CONDITION,
        /** It runs them for lanes that may never come there. */
        REGARDLESS
    }

    private boolean isSteady(Value value) {
        return switch (value.op) {
            case CONSTANT, LANE -> true;
            case INPUT -> program.steadyPorts.contains(value.port());
            default -> steady.get(value.id);
        };
    }

    private Place placeOf(Guard guard, Place outer) {
        if (outer == Place.ALWAYS && isSteady(guard.mask.current()) && isSteady(guard.condition.current())) {
            return Place.ALWAYS;
        }
        return isSteady(guard.condition.current()) ? Place.UNDER_CONDITION : Place.REGARDLESS;
    }

    private void find(List<Node> region, Place place, boolean guarded) {
        for (Node node : region) {
            if (node instanceof Value value && canMove(value, place)) {
                steady.set(value.id);
                allowance -= value.varying ? 1 : 0;
                boolean follows = guarded;
                for (int i = 0; i < value.arity(); i++) {
                    follows |= skippable.get(value.operand(i).id);
                }
                skippable.set(value.id, follows);
            } else if (node instanceof Guard guard) {
                Place inner = placeOf(guard, place);
                find(guard.body, inner, guarded || inner != Place.REGARDLESS);
            } else if (node instanceof Loop loop) {
                find(loop.body, Place.REGARDLESS, guarded);
            }
        }
    }

    private boolean canMove(Value value, Place place) {
        if (value.varying && (allowance <= 0 || (place == Place.REGARDLESS && isCostly(value)))) {
            return false;
        }
        for (int i = 0; i < value.arity(); i++) {
            if (!isSteady(value.operand(i))) {
                return false;
            }
        }
        if (value.op == Op.LOAD && value.space() == Space.CONSTANT) {
            return place == Place.ALWAYS || (isSettled(value.operand(Op.BASE)) && isSettled(value.operand(Op.LIMIT)));
        }
        return value.op.isArithmetic();
    }

    /** Wide arithmetic in a branch is mostly a slow path, whose kernels would be made for nothing. */
    private static boolean isCostly(Value value) {
        return value.type.isWide()
                || (value.op.isArithmetic() && value.operand(0).type.isWide());
    }

    private boolean isSettled(Value value) {
        return !value.varying && !skippable.get(value.id);
    }

    private int kept(List<Value> all) {
        BitSet kept = new BitSet();
        for (Value user : all) {
            for (int i = 0; !steady.get(user.id) && i < user.arity(); i++) {
                if (user.operand(i).varying && steady.get(user.operand(i).id)) {
                    kept.set(user.operand(i).id);
                }
            }
        }
        return kept.cardinality();
    }

    private boolean hoist() {
        if (steady.isEmpty()) {
            return false;
        }
        Guard prologue = new Guard(program.firstBatch(), program.firstBatch(), /* likely= */ false);
        program.body = move(program.body, Place.ALWAYS, program.active(), prologue.body);
        program.body.addFirst(prologue);
        return true;
    }

    /**
     * Moves a region's steady values to the prologue, in copies of the guards that are steady, and returns the rest.
     *
     * @param mask the lanes for which the prologue runs {@code to}
     */
    private List<Node> move(List<Node> region, Place place, Value mask, List<Node> to) {
        List<Node> rest = new ArrayList<>(region.size());
        for (Node node : region) {
            if (node instanceof Value value && steady.get(value.id)) {
                to.add(value);
                continue;
            }
            if (node instanceof Guard guard) {
                move(guard, placeOf(guard, place), mask, to);
            } else if (node instanceof Loop loop) {
                loop.body = move(loop.body, Place.REGARDLESS, mask, to);
            }
            rest.add(node);
        }
        return rest;
    }

    private void move(Guard guard, Place place, Value mask, List<Node> to) {
        if (place == Place.REGARDLESS) {
            guard.body = move(guard.body, place, mask, to);
            return;
        }
        Value condition = guard.condition.current();
        Value narrowed = place == Place.ALWAYS
                ? guard.mask.current()
                : condition.varying ? new Inserter(program, to).and(mask, condition) : condition;
        Guard copy = new Guard(condition, narrowed, guard.likely);
        guard.body = move(guard.body, place, narrowed.varying ? narrowed : mask, copy.body);
        to.add(copy);
    }
}
