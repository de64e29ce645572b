package org.bromo.pipeline.spirv;

import java.util.ArrayList;
import java.util.List;

/**
 * The pass that drops whatever only describes the program, once lines are assigned. Nothing later sees a debug
 * instruction, so none can keep a value alive or change a decision.
 */
final class DebugInformation {
    private DebugInformation() {}

    static List<Instruction> strip(List<Instruction> instructions, InstructionSets sets, boolean keepsPrints) {
        List<Instruction> kept = new ArrayList<>(instructions.size());
        for (Instruction instruction : instructions) {
            if (!Grammar.isDebug(instruction.opcode) && !sets.isDescriptive(instruction)) {
                kept.add(instruction);
            } else if (keepsPrints && sets.isPrint(instruction)) {
                kept.add(new Instruction(instruction, Grammar.OP_PRINT));
            }
        }
        return kept;
    }
}
