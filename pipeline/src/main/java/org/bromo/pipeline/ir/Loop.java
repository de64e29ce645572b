package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A loop that runs its body once, and again while any lane is in the mask. Lanes that have left may go on computing, so
 * a value that is needed afterwards is kept by a phi and a select on {@link #running}.
 */
public final class Loop implements Node {
    public final List<Value> phis = new ArrayList<>();

    /** Whether a lane that entered the loop is in this iteration. It is a phi, or true if all lanes leave together. */
    public Value running;

    /** Whether a lane that entered the loop is in the next iteration. */
    public Value condition;

    /** The lanes that entered the loop and meet its condition. */
    public Value mask;

    public List<Node> body = new ArrayList<>();

    public final @Nullable SourceLine line;

    public Loop(Value running, @Nullable SourceLine line) {
        this.running = running;
        this.condition = running;
        this.mask = running;
        this.line = line;
    }

    /**
     * Returns the guard that ends the body of a uniform loop which tests at its top, or null. That guard has the loop's
     * own condition.
     */
    public @Nullable Guard tail() {
        Value test = mask.current();
        return !test.varying && !body.isEmpty() && body.getLast() instanceof Guard guard && guard.mask.current() == test
                ? guard
                : null;
    }
}
