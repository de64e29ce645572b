package org.bromo.pipeline.spirv;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A function's code.
 *
 * @param definition its {@code OpFunction}
 * @param blocks the blocks that can be reached, each after all blocks that dominate it
 * @param steps its control flow, in the order of the blocks; empty if it has an unknown opcode, and so cannot be
 *     lowered
 * @param nesting the greatest number of constructs that are open at once
 */
public record Function(
        Instruction definition,
        List<Instruction> parameters,
        List<BasicBlock> blocks,
        List<FlowStep> steps,
        int nesting) {
    public int id() {
        return definition.result;
    }

    /** For each step that begins a construct, the position of the one that ends it. */
    public int[] ends() {
        int[] ends = new int[steps.size()];
        Deque<Integer> begun = new ArrayDeque<>();
        for (int at = 0; at < ends.length; at++) {
            if (steps.get(at).kind().begins()) {
                begun.push(at);
            } else if (steps.get(at).kind().ends()) {
                ends[begun.pop()] = at;
            }
        }
        return ends;
    }
}
