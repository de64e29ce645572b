package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/**
 * Moves loop-invariant instructions, reads included, in front of their loop. A read stays if the loop may write its
 * memory or has a barrier. An instruction that depends on the set of active lanes has their mask among its operands, so
 * it needs no rule of its own.
 *
 * <pre>{@code
 * before:                     after:
 * do {                        v0 = mul.i32 $x, 3
 *   v0 = phi.i32 $x, v3       do {
 *   u1 = phi.i32 0, u4          v1 = phi.i32 $x, v3
 *   v2 = mul.i32 $x, 3          u2 = phi.i32 0, u4
 *   v3 = add.i32 v0, v2         v3 = add.i32 v1, v0
 *   u4 = add.i32 u1, 1          u4 = add.i32 u2, 1
 *   u5 = le.bool $n, u4         u5 = le.bool $n, u4
 *   u6 = xor.bool u5, true      u6 = xor.bool u5, true
 * } while u6                  } while u6
 * output $out, v3             output $out, v3
 * }</pre>
 */
public final class Hoisting {
    /** The values that the current loop defines. */
    private final BitSet inside = new BitSet();

    private boolean changed;

    private Hoisting() {}

    public static boolean run(Program program) {
        Hoisting pass = new Hoisting();
        program.body = pass.region(program.body);
        return pass.changed;
    }

    private List<Node> region(List<Node> region) {
        List<Node> result = new ArrayList<>(region.size());
        for (Node node : region) {
            if (node instanceof Guard guard) {
                guard.body = region(guard.body);
            } else if (node instanceof Loop loop) {
                loop.body = region(loop.body);
                inside.clear();
                for (Value value : Program.instructions(List.of(loop))) {
                    inside.set(value.id);
                }
                loop.body = hoist(loop.body, ReadMerging.writtenSpaces(loop.body), result);
            }
            result.add(node);
        }
        return result;
    }

    private List<Node> hoist(List<Node> region, int written, List<Node> before) {
        List<Node> kept = new ArrayList<>(region.size());
        for (Node node : region) {
            if (node instanceof Value value && isInvariant(value, written)) {
                inside.clear(value.id);
                before.add(value);
                changed = true;
                continue;
            }
            if (node instanceof Guard guard && guard.likely) {
                guard.body = hoist(guard.body, written, before);
            }
            kept.add(node);
        }
        return kept;
    }

    private boolean isInvariant(Value value, int written) {
        for (int i = 0; i < value.arity(); i++) {
            if (inside.get(value.operand(i).id)) {
                return false;
            }
        }
        return !value.hasEffect() && (value.readSpaces() & written) == 0;
    }
}
