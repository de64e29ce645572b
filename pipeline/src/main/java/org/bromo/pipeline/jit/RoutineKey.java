package org.bromo.pipeline.jit;

import org.bromo.pipeline.ir.Program;

/** The state from which a fixed-function routine is built. Equal keys must build equal programs. */
public interface RoutineKey {
    Program build();
}
