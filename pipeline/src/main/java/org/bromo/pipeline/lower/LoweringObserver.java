package org.bromo.pipeline.lower;

import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.spirv.Instruction;

/**
 * Follows the lowering of a shader, and adds code of its own at the builder's current position. An observer that only
 * watches must leave the shader's values alone, and must multiply no floats through the builder, because that would
 * change which products and sums contract.
 *
 * <p>A <em>join</em> is an instruction whose result can come from several places: a phi, or a call of a function with
 * several returns.
 */
public interface LoweringObserver {
    /** A global variable has got its pointer. */
    default void declared(Instruction variable) {}

    /** All global variables are declared, and none of the entry point's code is lowered yet. */
    default void begin() {}

    /** The instruction's operands are defined, and it has had no effect yet. */
    default void before(Instruction instruction) {}

    /** The instruction's result is defined. For a call, the callee has been lowered since {@link #before}. */
    default void after(Instruction instruction) {}

    /** An ID now stands for the value of another, as a parameter does for its argument. */
    default void alias(int id, int original) {}

    /** The value of an ID goes to a join, along the path that is being lowered. */
    default void phiInput(Instruction join, int id) {}

    /** The paths to a join have met, and its result is defined. */
    default void phi(Instruction join) {}

    /** No later code uses this join or this function variable, so the IR variables that stand for it can go. */
    default void retire(Instruction joinOrVariable) {}

    /** The instruction that is being lowered works on this image. */
    default void image(Images image) {}

    /** The instruction that is being lowered names one texel of its image with these operands. */
    default void texel(ImageOperands operands) {}

    /** The instruction that is being lowered is about to sample its image with these operands. */
    default void sample(ImageOperands operands) {}

    /**
     * A ray query whose traversal had not ended has gone on to its next candidate, or to its end.
     *
     * @param hasCommitted whether it has committed an opaque triangle on its way
     * @param fault the ordinal of a {@link org.bromo.pipeline.rays.RayFault}
     */
    default void proceeded(Instruction proceed, Value hasCommitted, Value fault) {}

    /** A ray query is about to commit its candidate at a distance, in the lanes where it may. */
    default void committing(Instruction confirmOrGenerate, Value t, Value commits) {}

    /** The entry point's code is lowered, and the stage has not yet written its outputs. */
    default void finish() {}

    /** Returns the batch layout with room for the memory that this observer's code needs. */
    default BatchLayout reserve(BatchLayout batch) {
        return batch;
    }
}
