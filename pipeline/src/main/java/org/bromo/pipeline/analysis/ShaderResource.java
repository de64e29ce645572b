package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;

/** A variable that is bound through a descriptor. */
public record ShaderResource(Instruction variable, int set, int binding) {
    /** Whether a variable is bound through a descriptor. */
    public static boolean is(Instruction variable) {
        int storage = variable.storageClass();
        return storage == SpvStorageClassUniformConstant
                || storage == SpvStorageClassUniform
                || storage == SpvStorageClassStorageBuffer;
    }

    /** Reads a variable's set and binding. A decoration that is missing counts as 0, as in GLSL. */
    public static ShaderResource of(SpirvModule module, Instruction variable) {
        Decorations decorations = module.decorations();
        return new ShaderResource(
                variable,
                Math.max(decorations.get(variable.result, SpvDecorationDescriptorSet), 0),
                Math.max(decorations.get(variable.result, SpvDecorationBinding), 0));
    }
}
