package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs its body once, and again while any lane is in the mask. Lanes that have left may go on computing, so a value
 * that is needed afterwards is kept by a phi and a select on {@link #running}.
 */
public final class Loop implements Node {
    public final List<Value> phis = new ArrayList<>();

    /** Which of the lanes that entered the loop are in this iteration: a phi, or true if they all leave together. */
    public Value running;

    /** Which of the lanes that entered the loop are in the next iteration. */
    public Value condition;

    /** The condition, and having entered the loop. */
    public Value mask;

    public List<Node> body = new ArrayList<>();

    public final @Nullable SourceLine line;

    public Loop(Value running, @Nullable SourceLine line) {
        this.running = running;
        this.condition = running;
        this.mask = running;
        this.line = line;
    }

    /** The guard on its own condition with which a uniform loop ends if it tests at its top. */
    public @Nullable Guard tail() {
        Value test = mask.current();
        return !test.varying && !body.isEmpty() && body.getLast() instanceof Guard guard && guard.mask.current() == test
                ? guard
                : null;
    }
}
