package org.bromo.pipeline.runtime;

import org.bromo.pipeline.ir.Callee;
import org.bromo.pipeline.ir.Program;

/** A callee that is written in Java, for work that lanes in lockstep do badly. It has no members to build. */
public interface PlainCallee extends Callee {
    /**
     * Writes its outputs for all of these lanes. An output may share its register with an input.
     *
     * @param wanted a bit for each output that has a register; the others must not be written
     */
    void run(RegisterFile registers, LiveLanes lanes, int wanted);

    @Override
    default Program build(long firstKey, long secondKey) {
        throw new UnsupportedOperationException(this + " is not written in the IR");
    }
}
