package org.bromo.pipeline.lower;

import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.Instruction;

/** What the lowering of instructions must ask the shader's stage. */
public interface StageLowering {
    /** Chooses the shape of the shader's batches, given the memory that its variables need. */
    BatchLayout planBatch(long privateBytesPerLane, long sharedBytes);

    /** Whether the invocation is a helper at this point of the code (Vulkan, "Helper Invocations"). */
    Value isHelper();

    /** Drops the invocation's outputs. The caller ends the invocation. */
    void discard();

    /** Drops the invocation's outputs, and lets it go on as a helper. */
    void demote();

    /** Lowers an instruction that emits a vertex, ends a primitive, sets how much a workgroup makes, calls a shader or judges a hit. */
    void emit(Instruction instruction);

    /** Returns whether the reported hit is accepted. An invocation whose ray has ended with that exits to the label. */
    Value reportIntersection(Instruction report, Label end);
}
