package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpPhi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A basic block of a function, as the module declares it. */
public final class BasicBlock {
    public final int label;

    /**
     * The instructions, with the phis first and the terminator last. The label and the merge instruction are not among
     * them.
     */
    public final List<Instruction> instructions;

    /** How many of the instructions are phis. */
    public final int phis;

    /** The {@code OpLoopMerge} or {@code OpSelectionMerge} of a header. */
    public final @Nullable Instruction merge;

    BasicBlock(int label, List<Instruction> instructions, @Nullable Instruction merge) {
        this.label = label;
        this.instructions = List.copyOf(instructions);
        this.merge = merge;
        int count = 0;
        while (instructions.get(count).opcode == SpvOpPhi) {
            count++;
        }
        phis = count;
    }

    public Instruction terminator() {
        return instructions.getLast();
    }
}
