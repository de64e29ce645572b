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

/**
 * Turns the IR's regions into steps, and takes the program out of SSA form: each phi becomes copies to its register.
 *
 * <pre>
 * loop {                       i = copy 0
 *   i = phi 0, next      to    Repeat {
 *   next = i + 1                 head: next = i + 1
 * }                              tail: i = copy next
 *                              }
 * </pre>
 */
final class Scheduler {
    /** The phi whose register each copy writes. */
    final Map<Value, Value> phiOfCopy = new HashMap<>();

    private final Program program;
    private final Map<Value, List<Value>> results = new HashMap<>();
    private final Set<@Nullable Loop> readAfterwards = new HashSet<>();

    /**
     * Maps a value that a finished loop has left in a phi's register to that phi. Such a value needs no register of its
     * own.
     */
    private final Map<Value, Value> leftInPhi = new HashMap<>();

    /** The mask of the innermost varying guard around the code that is being scheduled. */
    private Value enclosing;

    /** The number of loops that may wait for other lanes. */
    int waits;

    Scheduler(Program program) {
        this.program = program;
        enclosing = program.active();
    }

    List<Step> schedule() {
        findReads(program.body, new HashMap<>());
        BlockScheduler block = new BlockScheduler(program, results);
        region(program.body, block);
        return block.finish();
    }

    private void region(List<Node> region, BlockScheduler block) {
        int straightEnd = 0;
        for (int i = 0; i < region.size(); i++) {
            while (straightEnd < i || (straightEnd < region.size() && region.get(straightEnd) instanceof Value)) {
                straightEnd++;
            }
            if (region.get(i) instanceof Value value) {
                for (int operand = 0; !leftInPhi.isEmpty() && operand < value.arity(); operand++) {
                    value.setOperand(operand, held(value.operand(operand)));
                }
                block.add(value, straightEnd - i - 1);
            } else if (region.get(i) instanceof Guard guard) {
                BlockScheduler inner = new BlockScheduler(program, results);
                Value outer = enclosing;
                enclosing = guard.mask.current().varying ? guard.mask.current() : outer;
                region(guard.body, inner);
                enclosing = outer;
                block.test(guard.mask.current());
                block.add(new Step.Branch(guard.mask.current(), inner.finish()));
            } else if (region.get(i) instanceof Loop loop) {
                copyToPhis(loop, loop.phis, 0, block);
                block.add(loop(loop));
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
                // The head's last fusion group sets the varying phis too, which saves a pass over the lanes.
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
        WaitLoop wait = program.laneGroups == null ? null : WaitLoop.of(loop, enclosing, waits > earlierWaits);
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

    private void copyToPhis(Loop loop, List<Value> targets, int operand, BlockScheduler block) {
        Set<Value> phis = new HashSet<>(loop.phis);
        List<Value> copies = new ArrayList<>();
        for (Value phi : targets) {
            Value source = held(phi.operand(operand));
            if (phis.contains(source)) {
                source = BlockScheduler.copy(program, source, source.varying, loop.line);
                block.add(source, 0);
            }
            Value copy = BlockScheduler.copy(program, source, phi.varying, loop.line);
            phiOfCopy.put(copy, phi);
            copies.add(copy);
        }
        block.addLast(copies);
    }
}
