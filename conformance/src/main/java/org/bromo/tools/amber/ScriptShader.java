package org.bromo.tools.amber;

import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * A SHADER statement.
 *
 * @param stage the stage, or null for a {@code multi} shader
 * @param target the target environment, or null if the command line's applies
 */
public record ScriptShader(
        String name,
        int line,
        @Nullable SourceStage stage,
        @Nullable TargetEnvironment target,
        Code code) {
    /** Gives the SPIR-V for one use of the shader. */
    public interface Code {
        int[] compile(SourceStage stage, String entryPoint, TargetEnvironment target);
    }
}
