package org.bromo.pipeline.spirv;

import java.util.List;

/**
 * A function's code.
 *
 * @param definition its {@code OpFunction}
 * @param blocks those that can be reached, each after all blocks that dominate it
 * @param steps its control flow, in the order of the blocks
 * @param nesting the greatest number of constructs that are open at once
 */
public record Function(
        Instruction definition, List<Instruction> parameters, List<Block> blocks, List<Step> steps, int nesting) {
    public int id() {
        return definition.result;
    }
}
