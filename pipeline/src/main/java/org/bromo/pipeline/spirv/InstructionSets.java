package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpExtInst;
import static org.lwjgl.util.spvc.Spv.SpvOpExtInstWithForwardRefsKHR;

import java.util.BitSet;

/** The extended instruction sets of a module. All but {@code GLSL.std.450} only describe the program. */
final class InstructionSets {
    private final BitSet glsl = new BitSet();
    private final BitSet descriptive = new BitSet();
    private final BitSet shaderDebugInfo = new BitSet();
    private final BitSet printf = new BitSet();

    void add(Instruction instruction) {
        String name = instruction.string(2);
        if (name.equals("GLSL.std.450")) {
            glsl.set(instruction.result);
        } else if (name.startsWith("NonSemantic.") || name.equals("OpenCL.DebugInfo.100") || name.equals("DebugInfo")) {
            descriptive.set(instruction.result);
            printf.set(instruction.result, name.equals("NonSemantic.DebugPrintf"));
            shaderDebugInfo.set(instruction.result, name.startsWith("NonSemantic.Shader.DebugInfo."));
        } else {
            throw SpirvException.unsupported("the instruction set " + name);
        }
    }

    boolean isGlsl(Instruction instruction) {
        return belongs(instruction, glsl);
    }

    boolean isDescriptive(Instruction instruction) {
        return belongs(instruction, descriptive);
    }

    boolean isShaderDebugInfo(Instruction instruction) {
        return belongs(instruction, shaderDebugInfo);
    }

    boolean isPrint(Instruction instruction) {
        return belongs(instruction, printf);
    }

    private static boolean belongs(Instruction instruction, BitSet sets) {
        boolean extended = instruction.opcode == SpvOpExtInst || instruction.opcode == SpvOpExtInstWithForwardRefsKHR;
        return extended && instruction.instructionSet() > 0 && sets.get(instruction.instructionSet());
    }
}
