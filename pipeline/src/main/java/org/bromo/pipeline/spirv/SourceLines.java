package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.SourceLine;
import org.jspecify.annotations.Nullable;

/**
 * The pass that gives every instruction its source line. {@code OpLine} holds until the next one, {@code OpNoLine} or
 * the end of the block; {@code DebugLine} likewise until {@code DebugNoLine}, and wins where both hold.
 */
final class SourceLines {
    private static final int DEBUG_SOURCE = 35;
    private static final int DEBUG_LINE = 103;
    private static final int DEBUG_NO_LINE = 104;

    private final Definitions definitions;
    private final InstructionSets sets;
    private final Map<Integer, String> files = new HashMap<>();
    private @Nullable SourceLine line;
    private @Nullable SourceLine debugLine;

    private SourceLines(Definitions definitions, InstructionSets sets) {
        this.definitions = definitions;
        this.sets = sets;
    }

    static void assign(List<Instruction> instructions, Definitions definitions, InstructionSets sets) {
        SourceLines pass = new SourceLines(definitions, sets);
        for (Instruction instruction : instructions) {
            try {
                pass.visit(instruction);
            } catch (SpirvException e) {
                throw instruction.locate(e);
            }
        }
    }

    private void visit(Instruction instruction) {
        instruction.line = debugLine != null ? debugLine : line;
        if (instruction.opcode == SpvOpLine) {
            line = new SourceLine(file(instruction.word(1)), instruction.word(2));
        } else if (instruction.opcode == SpvOpNoLine) {
            line = null;
        } else if (Grammar.isTerminator(instruction.opcode)) {
            line = null;
            debugLine = null;
        } else if (sets.isShaderDebugInfo(instruction)) {
            if (instruction.extendedOpcode() == DEBUG_LINE) {
                debugLine = debugLine(instruction);
            } else if (instruction.extendedOpcode() == DEBUG_NO_LINE) {
                debugLine = null;
            }
        }
    }

    private @Nullable SourceLine debugLine(Instruction instruction) {
        Instruction source = definitions.get(instruction.argument(0));
        Instruction first = definitions.get(instruction.argument(1));
        if (!sets.isShaderDebugInfo(source)
                || source.extendedOpcode() != DEBUG_SOURCE
                || first.opcode != SpvOpConstant) {
            return null;
        }
        return new SourceLine(file(source.argument(0)), first.constantValue());
    }

    private String file(int id) {
        String file = files.get(id);
        if (file == null) {
            file = definitions.get(id, SpvOpString, "a string").string(2);
            files.put(id, file);
        }
        return file;
    }
}
