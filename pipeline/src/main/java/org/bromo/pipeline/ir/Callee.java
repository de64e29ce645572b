package org.bromo.pipeline.ir;

import java.util.List;

/**
 * A family of routines with one signature, of which two keys choose a member at run time; a sampler's keys are the
 * view's state and the sampler's. Members are cached for the process, so equal callees must be {@code equals}.
 */
public interface Callee {
    /** The input ports. They are numbered from 1, because port 0 is the mask of the calling lanes. */
    List<Port> inputs();

    /**
     * The output ports. They are all varying, their numbers differ from the inputs', and every member writes all of
     * them.
     */
    List<Port> outputs();

    /** The space that members read or write, apart from constant memory. */
    Space space();

    boolean writes();

    /** Builds the member for two keys. Both are zero for a null descriptor. */
    Program build(long firstKey, long secondKey);
}
