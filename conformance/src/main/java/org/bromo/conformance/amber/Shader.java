package org.bromo.conformance.amber;

import org.bromo.conformance.shader.Stage;
import org.bromo.conformance.shader.TargetEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * A SHADER statement.
 *
 * @param stage absent for a {@code multi} shader
 * @param target absent where the command line's applies
 */
public record Shader(
        String name,
        int line,
        @Nullable Stage stage,
        @Nullable TargetEnvironment target,
        Code code) {
    /** Gives the SPIR-V for one use of the shader. */
    public interface Code {
        int[] compile(Stage stage, String entryPoint, TargetEnvironment target);
    }
}
