package org.bromo.pipeline.ir;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A loop as the builder sees it. Once the loop is closed, code after it sees each value as each lane last computed it.
 */
final class Iteration {
    final Loop loop;
    final @Nullable Iteration parent;
    boolean closed;

    private final Program program;
    private final Map<Value, Value> kept = new HashMap<>();

    Iteration(Program program, Loop loop, @Nullable Iteration parent) {
        this.program = program;
        this.loop = loop;
        this.parent = parent;
    }

    /** Makes a phi that keeps its first value until its second operand is set. */
    Value phi(Value first) {
        Value phi = program.create(Op.PHI, first.type, 0, null, loop.line, first, first);
        phi.setOperand(1, phi);
        phi.varying = true;
        phi.home = this;
        loop.phis.add(phi);
        return phi;
    }

    /** Returns the value as code after all the closed loops around it sees it. */
    static Value visible(Value value) {
        Value seen = value;
        while (seen.home != null && seen.home.closed) {
            seen = seen.home.keep(seen);
        }
        return seen;
    }

    private Value keep(Value value) {
        Value last = kept.get(value);
        if (last == null) {
            Value phi = phi(program.constant(value.type, 0));
            last = program.create(Op.SELECT, value.type, 0, null, value.line, loop.running, value, phi);
            last.home = parent;
            phi.setOperand(1, last);
            loop.body.add(last);
            kept.put(value, last);
        }
        return last;
    }
}
