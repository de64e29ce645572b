package org.bromo.pipeline.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/** Turns regions into steps, and phis into copies to their registers. */
final class Scheduler {
    /** The copies whose register is a phi's. */
    final Map<Value, Value> phiOfCopy = new HashMap<>();

    private final Program program;
    private final Map<Value, List<Value>> results = new HashMap<>();
    private final Set<@Nullable Loop> readAfterwards = new HashSet<>();

    /** Of the loops that have ended, the values that are still in a phi's register, and so need none of their own. */
    private final Map<Value, Value> leftInPhi = new HashMap<>();

    /** The mask of the innermost varying guard around the code at hand. */
    private Value around;

    /** How many loops may wait for other lanes. */
    int waits;

    Scheduler(Program program) {
        this.program = program;
        around = program.active();
    }

    List<Step> schedule() {
        findReads(program.body, new HashMap<>());
        BlockScheduler window = new BlockScheduler(program, results);
        region(program.body, window);
        return window.finish();
    }

    private void region(List<Node> region, BlockScheduler window) {
        int straightEnd = 0;
        for (int i = 0; i < region.size(); i++) {
            while (straightEnd < i || (straightEnd < region.size() && region.get(straightEnd) instanceof Value)) {
                straightEnd++;
            }
            if (region.get(i) instanceof Value value) {
                for (int operand = 0; !leftInPhi.isEmpty() && operand < value.arity(); operand++) {
                    value.setOperand(operand, held(value.operand(operand)));
                }
                window.add(value, straightEnd - i - 1);
            } else if (region.get(i) instanceof Guard guard) {
                BlockScheduler inner = new BlockScheduler(program, results);
                Value outer = around;
                around = guard.mask.current().varying ? guard.mask.current() : outer;
                region(guard.body, inner);
                around = outer;
                window.test(guard.mask.current());
                window.add(new Step.Branch(guard.mask.current(), inner.finish()));
            } else if (region.get(i) instanceof Loop loop) {
                copyToPhis(loop, loop.phis, 0, window);
                window.add(loop(loop));
            } else {
                throw unhandled(region.get(i));
            }
        }
    }

    private static IllegalArgumentException unhandled(Node node) {
        return new IllegalArgumentException("no case handles " + node.getClass().getName());
    }

    private Value held(Value value) {
        return leftInPhi.getOrDefault(value, value);
    }

    private Step loop(Loop loop) {
        Value mask = loop.mask.current();
        int earlierWaits = waits;
        BlockScheduler head = new BlockScheduler(program, results);
        BlockScheduler tail = new BlockScheduler(program, results);
        List<Value> late = loop.phis;
        Guard guard = loop.tail();
        if (guard != null) {
            region(loop.body.subList(0, loop.body.size() - 1), head);
            region(guard.body, tail);
        } else {
            region(loop.body, head);
            if (!readAfterwards.contains(loop)) {
                // The head's last run sets the varying phis too, which saves a pass over the lanes.
                late = new ArrayList<>();
                List<Value> early = new ArrayList<>();
                for (Value phi : loop.phis) {
                    (phi.varying ? early : late).add(phi);
                }
                copyToPhis(loop, early, 1, head);
                for (Value phi : early) {
                    Value last = phi.operand(1);
                    if (last.op == Op.SELECT && last.varying && last.operand(2) == phi) {
                        leftInPhi.put(last, phi);
                    }
                }
            }
        }
        head.test(mask);
        copyToPhis(loop, late, 1, tail);
        WaitLoop wait = program.laneGroups == null ? null : WaitLoop.of(loop, around, waits > earlierWaits);
        waits += wait == null ? 0 : 1;
        return new Step.Repeat(head.finish(), mask, tail.finish(), wait, loop.line);
    }

    /** Finds the loops with a phi that is read after their body, by their own mask or by later code. */
    private void findReads(List<Node> region, Map<Value, Loop> closed) {
        for (Node node : region) {
            if (node instanceof Value value) {
                for (int i = 0; i < value.arity(); i++) {
                    readAfterwards.add(closed.get(value.operand(i)));
                }
            } else if (node instanceof Guard guard) {
                readAfterwards.add(closed.get(guard.mask.current()));
                findReads(guard.body, closed);
            } else if (node instanceof Loop loop) {
                findReads(loop.body, closed);
                findReads(new ArrayList<>(loop.phis), closed);
                for (Value phi : loop.phis) {
                    closed.put(phi, loop);
                }
                readAfterwards.add(closed.get(loop.mask.current()));
            } else {
                throw unhandled(node);
            }
        }
    }

    private void copyToPhis(Loop loop, List<Value> targets, int operand, BlockScheduler window) {
        Set<Value> phis = new HashSet<>(loop.phis);
        List<Value> copies = new ArrayList<>();
        for (Value phi : targets) {
            Value source = held(phi.operand(operand));
            if (phis.contains(source)) {
                source = BlockScheduler.copy(program, source, source.varying, loop.line);
                window.add(source, 0);
            }
            Value copy = BlockScheduler.copy(program, source, phi.varying, loop.line);
            phiOfCopy.put(copy, phi);
            copies.add(copy);
        }
        window.addLast(copies);
    }
}
