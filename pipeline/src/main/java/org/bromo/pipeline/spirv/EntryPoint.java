package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function with which a stage may start.
 *
 * @param variables the IDs of its interface
 * @param modes its {@code OpExecutionMode} and {@code OpExecutionModeId} instructions
 */
public record EntryPoint(
        String name, Stage stage, Function function, List<Integer> variables, List<Instruction> modes) {
    /** Whether the invocations form quads, across which they can take derivatives (Vulkan, "Derivative Operations"). */
    public boolean hasDerivatives() {
        return stage.shadesFragments()
                || hasMode(SpvExecutionModeDerivativeGroupQuadsKHR)
                || hasMode(SpvExecutionModeDerivativeGroupLinearKHR);
    }

    public boolean hasMode(int kind) {
        return mode(kind) != null;
    }

    public @Nullable Instruction mode(int kind) {
        for (Instruction mode : modes) {
            if (mode.word(2) == kind) {
                return mode;
            }
        }
        return null;
    }
}
