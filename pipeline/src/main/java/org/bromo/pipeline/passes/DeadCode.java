package org.bromo.pipeline.passes;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Removes every instruction that no effect depends on, and the guards and loops that this leaves empty. A loop without
 * effects goes too, since a Vulkan shader must terminate.
 *
 * <pre>{@code
 * before:               after:
 * v0 = mul.i32 $x, 3    v0 = add.i32 $x, 1
 * v1 = add.i32 $x, 1    output $out, v0
 * output $out, v1
 * }</pre>
 */
public final class DeadCode {
    private final boolean[] live;
    private final ArrayDeque<Value> work = new ArrayDeque<>();

    /** For each value, the innermost guard or loop around it. */
    private final @Nullable Construct[] around;

    private boolean changed;

    private static final class Construct {
        final Node node;
        final @Nullable Construct parent;
        boolean live;

        Construct(Node node, @Nullable Construct parent) {
            this.node = node;
            this.parent = parent;
        }
    }

    private DeadCode(Program program) {
        live = new boolean[program.valueCount()];
        around = new Construct[program.valueCount()];
    }

    public static boolean run(Program program) {
        DeadCode pass = new DeadCode(program);
        pass.findEffects(program.body, null);
        pass.propagate();
        program.body = pass.sweep(program.body);
        return pass.changed;
    }

    private void findEffects(List<Node> region, @Nullable Construct construct) {
        for (Node node : region) {
            if (node instanceof Value value) {
                around[value.id] = construct;
                if (value.hasEffect()) {
                    mark(value);
                }
            } else if (node instanceof Guard guard) {
                findEffects(guard.body, new Construct(guard, construct));
            } else if (node instanceof Loop loop) {
                Construct inner = new Construct(loop, construct);
                for (Value phi : loop.phis) {
                    around[phi.id] = inner;
                }
                findEffects(loop.body, inner);
            }
        }
    }

    private void mark(Value value) {
        if (!live[value.id]) {
            live[value.id] = true;
            work.push(value);
        }
    }

    private void propagate() {
        while (!work.isEmpty()) {
            Value value = work.pop();
            for (int i = 0; i < value.arity(); i++) {
                mark(value.operand(i));
            }
            for (Construct outer = around[value.id]; outer != null && !outer.live; outer = outer.parent) {
                outer.live = true;
                if (outer.node instanceof Guard guard) {
                    mark(guard.condition.current());
                    mark(guard.mask.current());
                } else if (outer.node instanceof Loop loop) {
                    mark(loop.condition.current());
                    mark(loop.mask.current());
                }
            }
        }
    }

    private List<Node> sweep(List<Node> region) {
        List<Node> kept = new ArrayList<>(region.size());
        for (Node node : region) {
            if (isLive(node)) {
                kept.add(node);
            } else {
                changed = true;
            }
        }
        return kept;
    }

    private boolean isLive(Node node) {
        if (node instanceof Guard guard) {
            guard.body = sweep(guard.body);
            return !guard.body.isEmpty();
        }
        if (node instanceof Loop loop) {
            List<Node> phis = sweep(new ArrayList<>(loop.phis));
            loop.phis.clear();
            for (Node phi : phis) {
                loop.phis.add((Value) phi);
            }
            loop.body = sweep(loop.body);
            return !loop.body.isEmpty() || !loop.phis.isEmpty();
        }
        return live[((Value) node).id];
    }
}
