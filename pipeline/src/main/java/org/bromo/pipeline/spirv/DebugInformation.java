package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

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
            if (!describes(instruction.opcode) && !sets.isDescriptive(instruction)) {
                kept.add(instruction);
            } else if (keepsPrints && sets.isPrint(instruction)) {
                kept.add(new Instruction(instruction, Grammar.OP_PRINT));
            }
        }
        return kept;
    }

    /** Names stay, for messages about resources. */
    private static boolean describes(int opcode) {
        return switch (opcode) {
            case SpvOpNop, SpvOpLine, SpvOpNoLine, SpvOpString, SpvOpMemberName, SpvOpModuleProcessed -> true;
            case SpvOpSource, SpvOpSourceContinued, SpvOpSourceExtension, SpvOpAssumeTrueKHR -> true;
            default -> false;
        };
    }
}
