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
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/** Turns regions into steps, and phis into copies to their registers. */
final class Scheduler {
    /** The copies whose register is a phi's. */
    final Map<Value, Value> phiOfCopy = new HashMap<>();

    private final Program program;
    private final Map<Value, List<Value>> results = new HashMap<>();

    Scheduler(Program program) {
        this.program = program;
    }

    List<Step> schedule() {
        Window window = new Window(program, results);
        region(program.body, window);
        return window.finish();
    }

    private void region(List<Node> region, Window window) {
        for (Node node : region) {
            if (node instanceof Value value) {
                window.add(value);
            } else if (node instanceof Guard guard) {
                Window inner = new Window(program, results);
                region(guard.body, inner);
                window.add(new Step.Branch(guard.mask.current(), inner.finish()));
            } else if (node instanceof Loop loop) {
                copyToPhis(loop, 0, window);
                window.add(loop(loop));
            }
        }
    }

    private Step loop(Loop loop) {
        Value mask = loop.mask.current();
        Window head = new Window(program, results);
        Window tail = new Window(program, results);
        // A uniform loop that tests at its top ends with a guard on its own condition, which can join the tail.
        if (!mask.varying
                && !loop.body.isEmpty()
                && loop.body.getLast() instanceof Guard guard
                && guard.mask.current() == mask) {
            region(loop.body.subList(0, loop.body.size() - 1), head);
            region(guard.body, tail);
        } else {
            region(loop.body, head);
        }
        copyToPhis(loop, 1, tail);
        return new Step.Repeat(head.finish(), mask, tail.finish());
    }

    private void copyToPhis(Loop loop, int operand, Window window) {
        Set<Value> phis = new HashSet<>(loop.phis);
        List<Value> copies = new ArrayList<>();
        for (Value phi : loop.phis) {
            Value source = phi.operand(operand);
            if (phis.contains(source)) {
                source = Window.copy(program, source, source.varying, loop.line);
                window.add(source);
            }
            Value copy = Window.copy(program, source, phi.varying, loop.line);
            phiOfCopy.put(copy, phi);
            copies.add(copy);
        }
        window.addLast(copies);
    }
}
