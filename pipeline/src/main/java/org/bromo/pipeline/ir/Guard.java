package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.List;

/**
 * Code that only the lanes of a mask need, so that it is skipped where no such lane is. Its values stay in scope after
 * it, but mean nothing in other lanes, so a select by the condition must follow.
 */
public final class Guard implements Node {
    /** Whether a lane that reaches the guard enters it. */
    public Value condition;

    /** The lanes that reach the guard and meet its condition. */
    public Value mask;

    public List<Node> body = new ArrayList<>();

    /** Whether the guard holds the code after an early exit, and so usually runs. */
    public final boolean likely;

    public Guard(Value condition, Value mask, boolean likely) {
        this.likely = likely;
        this.condition = condition;
        this.mask = mask;
    }
}
