package org.bromo.tools.shaderc;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Makes a module's line information name the lines of the user's file. */
final class LineRemapper {
    private static final int BOUND_WORD = 3;

    /** The instructions that come before the debug strings (SPIR-V, "Logical Layout of a Module"). */
    private static final Set<Integer> PREAMBLE = Set.of(
            SpvOpCapability,
            SpvOpExtension,
            SpvOpExtInstImport,
            SpvOpMemoryModel,
            SpvOpEntryPoint,
            SpvOpExecutionMode,
            SpvOpExecutionModeId);

    private LineRemapper() {}

    /**
     * Shifts the line numbers to where the text stands in the user's file. It drops the module's copy of the text,
     * which would no longer match them.
     */
    static int[] shift(int[] module, ShaderText source) {
        if (source.firstLine() == 1) {
            return module;
        }
        List<SpirvInstruction> result = new ArrayList<>();
        int file = 0;
        for (SpirvInstruction each : SpirvInstruction.split(module)) {
            if (each.opcode() == SpvOpString && file == 0 && each.string(1).equals(source.file())) {
                file = each.operand(0);
            }
            if (each.opcode() == SpvOpString && source.virtualFiles().containsKey(each.string(1))) {
                result.add(SpirvInstruction.withString(SpvOpString, each.operand(0), source.file()));
            } else if (each.opcode() == SpvOpLine && each.operand(0) == file) {
                result.add(new SpirvInstruction(
                        SpvOpLine, file, each.operand(1) + source.firstLine() - 1, each.operand(2)));
            } else if (each.opcode() == SpvOpSource && each.size() > 3) {
                result.add(new SpirvInstruction(SpvOpSource, each.operand(0), each.operand(1), each.operand(2)));
            } else if (each.opcode() != SpvOpSourceContinued) {
                result.add(each);
            }
        }
        return SpirvInstruction.join(module, result);
    }

    /** The line on which each instruction of an assembly text has its opcode. */
    static List<Integer> ofAssembly(ShaderText source) {
        List<Integer> lines = new ArrayList<>();
        String text = source.text();
        int line = source.firstLine();
        boolean quoted = false;
        boolean comment = false;
        boolean escaped = false;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '\n') {
                line++;
                comment = false;
            } else if (!comment && !escaped) {
                quoted ^= c == '"';
                comment = !quoted && c == ';';
                if (!quoted && beginsOpcode(text, at)) {
                    lines.add(line);
                }
            }
            escaped = c == '\\' && !escaped;
        }
        return lines;
    }

    private static boolean beginsOpcode(String text, int at) {
        return text.startsWith("Op", at)
                && at + 2 < text.length()
                && Character.isUpperCase(text.charAt(at + 2))
                && (at == 0 || Character.isWhitespace(text.charAt(at - 1)));
    }

    /** Marks each instruction in a block with its line of assembly, unless the module has lines of its own. */
    static int[] mark(int[] module, String file, List<Integer> lines) {
        List<SpirvInstruction> instructions = SpirvInstruction.split(module);
        if (instructions.size() != lines.size() || instructions.stream().anyMatch(LineRemapper::describesSource)) {
            return module;
        }
        int fileId = module[BOUND_WORD];
        List<SpirvInstruction> result = new ArrayList<>();
        boolean named = false;
        boolean inBody = false;
        boolean afterMerge = false;
        for (int i = 0; i < instructions.size(); i++) {
            int opcode = instructions.get(i).opcode();
            if (!named && !PREAMBLE.contains(opcode)) {
                result.add(SpirvInstruction.withString(SpvOpString, fileId, file));
                named = true;
            }
            // Nothing may come between a merge instruction and its branch.
            if (inBody && !afterMerge && opcode != SpvOpLabel && opcode != SpvOpFunctionEnd) {
                result.add(new SpirvInstruction(SpvOpLine, fileId, lines.get(i), 0));
            }
            inBody = opcode == SpvOpLabel || (inBody && opcode != SpvOpFunctionEnd);
            afterMerge = opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge;
            result.add(instructions.get(i));
        }
        int[] marked = SpirvInstruction.join(module, result);
        marked[BOUND_WORD]++;
        return marked;
    }

    private static boolean describesSource(SpirvInstruction instruction) {
        return instruction.opcode() == SpvOpLine
                || (instruction.opcode() == SpvOpExtInstImport
                        && instruction.string(1).contains("DebugInfo"));
    }
}
