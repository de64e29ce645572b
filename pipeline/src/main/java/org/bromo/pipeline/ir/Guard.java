package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.List;

/**
 * Code that only the lanes of a mask need, so that blocks without such a lane skip it. Its values stay in scope
 * after it, but mean nothing in other lanes: a select by the condition follows.
 */
public final class Guard implements Node {
    /** Which of the lanes that reach the guard enter it. */
    public Value condition;

    /** The condition, and reaching the guard. */
    public Value mask;

    public List<Node> body = new ArrayList<>();

    /** Whether it holds what follows an early exit, and so usually runs. */
    public final boolean likely;

    public Guard(Value condition, Value mask, boolean likely) {
        this.likely = likely;
        this.condition = condition;
        this.mask = mask;
    }
}
