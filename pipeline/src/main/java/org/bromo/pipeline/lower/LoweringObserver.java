package org.bromo.pipeline.lower;

import org.bromo.pipeline.spirv.Instruction;

/**
 * Adds code that watches a shader, as each of its instructions is lowered. It must leave the shader's values alone, and
 * multiply no floats through the builder, which would change what contracts.
 */
interface LoweringObserver {
    /** The instruction's operands are defined, and it has had no effect yet. */
    default void before(Instruction instruction) {}

    /** Its result is defined. For a call, the callee has been lowered in between. */
    default void after(Instruction instruction) {}
}
