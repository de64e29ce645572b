package org.bromo.pipeline.runtime;

/** What generated code calls to run a {@code CALL}. Like those of {@link GroupRunner}, its subclasses are in {@code jit}. */
public abstract class CallRunner {
    /**
     * Runs the member of the callee that the two keys choose, on the caller's live lanes.
     *
     * @param registers the callee's register file, whose ports the caller has bound
     */
    public abstract void call(RegisterFile registers, long firstKey, long secondKey, LiveLanes lanes);
}
