package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;

/** A variable that a descriptor stands behind. */
public record ShaderResource(Instruction variable, int set, int binding) {
    /** Whether a variable is one. */
    public static boolean is(Instruction variable) {
        int storage = variable.word(3);
        return storage == SpvStorageClassUniformConstant
                || storage == SpvStorageClassUniform
                || storage == SpvStorageClassStorageBuffer;
    }

    /** A decoration that is missing counts as 0, as in GLSL. */
    public static ShaderResource of(SpirvModule module, Instruction variable) {
        Decorations decorations = module.decorations();
        return new ShaderResource(
                variable,
                Math.max(decorations.get(variable.result, SpvDecorationDescriptorSet), 0),
                Math.max(decorations.get(variable.result, SpvDecorationBinding), 0));
    }
}
