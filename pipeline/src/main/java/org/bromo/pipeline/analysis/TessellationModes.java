package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.SpvExecutionModeIsolines;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeOutputVertices;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModePointMode;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeQuads;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeSpacingEqual;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeSpacingFractionalEven;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeSpacingFractionalOdd;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeTriangles;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeVertexOrderCcw;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeVertexOrderCw;

import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.jspecify.annotations.Nullable;

/**
 * The execution modes that set up the tessellator (Vulkan, "Tessellator"). Either tessellation shader may declare each of
 * them, so a draw merges those of both. A mode that is not declared is null, false or zero.
 *
 * @param outputVertices the number of control points in the patch that the control shader makes
 */
public record TessellationModes(
        @Nullable Domain domain,
        @Nullable Spacing spacing,
        @Nullable Winding winding,
        boolean pointMode,
        int outputVertices) {
    /** The most control points in a patch. */
    public static final int MAX_PATCH_SIZE = 32;

    static final TessellationModes NONE = new TessellationModes(null, null, null, false, 0);

    /** The shape that the tessellator subdivides, with the numbers of outer and inner levels that it reads. */
    public enum Domain {
        TRIANGLES(3, 1),
        QUADS(4, 2),
        ISOLINES(2, 0);

        public final int outerLevels;
        public final int innerLevels;

        Domain(int outerLevels, int innerLevels) {
            this.outerLevels = outerLevels;
            this.innerLevels = innerLevels;
        }
    }

    /** How a level cuts an edge into segments (Vulkan, "Tessellator Spacing"). */
    public enum Spacing {
        EQUAL,
        FRACTIONAL_EVEN,
        FRACTIONAL_ODD
    }

    /** The order of a triangle's corners in the domain. */
    public enum Winding {
        CLOCKWISE,
        COUNTER_CLOCKWISE
    }

    static TessellationModes of(EntryPoint entry) {
        if (!entry.stage().shadesPatches()) {
            return NONE;
        }
        Domain domain = null;
        Spacing spacing = null;
        Winding winding = null;
        for (Instruction mode : entry.modes()) {
            switch (mode.word(2)) {
                case SpvExecutionModeTriangles -> domain = Domain.TRIANGLES;
                case SpvExecutionModeQuads -> domain = Domain.QUADS;
                case SpvExecutionModeIsolines -> domain = Domain.ISOLINES;
                case SpvExecutionModeSpacingEqual -> spacing = Spacing.EQUAL;
                case SpvExecutionModeSpacingFractionalEven -> spacing = Spacing.FRACTIONAL_EVEN;
                case SpvExecutionModeSpacingFractionalOdd -> spacing = Spacing.FRACTIONAL_ODD;
                case SpvExecutionModeVertexOrderCw -> winding = Winding.CLOCKWISE;
                case SpvExecutionModeVertexOrderCcw -> winding = Winding.COUNTER_CLOCKWISE;
                default -> {}
            }
        }
        Instruction size = entry.mode(SpvExecutionModeOutputVertices);
        long vertices = size == null ? 0 : Integer.toUnsignedLong(size.modeOperand(0));
        ShaderLimits.check(vertices, MAX_PATCH_SIZE, "vertices in a patch");
        return new TessellationModes(
                domain, spacing, winding, entry.mode(SpvExecutionModePointMode) != null, (int) vertices);
    }

    /**
     * Merges a control shader's modes with an evaluation shader's. Vulkan lets them differ only where one is silent. If
     * they do differ, each stage decides what GLSL lets it declare.
     */
    public static TessellationModes merge(TessellationModes control, TessellationModes evaluation) {
        return new TessellationModes(
                evaluation.domain != null ? evaluation.domain : control.domain,
                evaluation.spacing != null ? evaluation.spacing : control.spacing,
                evaluation.winding != null ? evaluation.winding : control.winding,
                evaluation.pointMode || control.pointMode,
                control.outputVertices != 0 ? control.outputVertices : evaluation.outputVertices);
    }

    /** Returns the domain, which is that of triangles if none is declared. */
    public Domain domainOrDefault() {
        return domain == null ? Domain.TRIANGLES : domain;
    }

    /** Returns 1 if the tessellator makes points, 2 for lines and 3 for triangles. */
    public int corners() {
        return pointMode ? 1 : domain == Domain.ISOLINES ? 2 : 3;
    }
}
