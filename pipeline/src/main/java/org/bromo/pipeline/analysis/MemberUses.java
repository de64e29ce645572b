package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.BitSet;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;

/**
 * Finds which members of a structure an entry point names. Compilers declare all of {@code gl_PerVertex}, however
 * little of it a shader sets.
 */
public final class MemberUses {
    private MemberUses() {}

    /**
     * Returns a set with a bit for each member of the variable that the code names. In an array of structures, any
     * element counts.
     */
    public static BitSet of(Analysis analysis, Instruction variable, int members, boolean inArray) {
        BitSet named = new BitSet();
        named.set(0, members, variable.hasInitializer());
        for (Function function : analysis.calls().functions()) {
            for (BasicBlock block : function.blocks()) {
                for (Instruction instruction : block.instructions) {
                    for (int i = 1; i < instruction.length; i++) {
                        if (instruction.word(i) == variable.result && instruction.uses(i)) {
                            int member = i == 3 ? member(analysis.module(), instruction, inArray ? 2 : 1) : -1;
                            boolean isOne = member >= 0 && member < members;
                            named.set(isOne ? member : 0, isOne ? member + 1 : members);
                        }
                    }
                }
            }
        }
        return named;
    }

    /** Returns the member that an instruction points into with its index at some depth, or -1. */
    private static int member(SpirvModule module, Instruction chain, int depth) {
        if (chain.opcode != SpvOpAccessChain || chain.length < 4 + depth) {
            return -1;
        }
        Instruction index = module.definition(chain.operand(depth));
        return index.opcode == SpvOpConstant ? index.constantValue() : -1;
    }
}
