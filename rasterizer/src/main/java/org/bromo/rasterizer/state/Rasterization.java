package org.bromo.rasterizer.state;

import org.jspecify.annotations.Nullable;

/**
 * How primitives become fragments.
 *
 * @param topology a {@code VkPrimitiveTopology}
 * @param polygonMode a {@code VkPolygonMode}
 * @param cullMode {@code VkCullModeFlags}
 * @param depthClip whether primitives are cut at the near and far planes; usually the opposite of {@code depthClamp}
 * @param lineMode a {@code VkLineRasterizationMode}
 * @param provokingLast whether flat values come from a primitive's last vertex
 * @param negativeOneToOne whether the near plane is at z = -w, as in OpenGL
 * @param stream which of a geometry shader's streams is drawn
 */
public record Rasterization(
        int topology,
        boolean primitiveRestart,
        boolean discard,
        int polygonMode,
        int cullMode,
        boolean frontIsClockwise,
        boolean depthClamp,
        boolean depthClip,
        @Nullable Bias depthBias,
        float lineWidth,
        int lineMode,
        @Nullable Stipple stipple,
        boolean provokingLast,
        boolean negativeOneToOne,
        int stream) {
    /**
     * Depth bias.
     *
     * @param representation a {@code VkDepthBiasRepresentationEXT}, which gives the unit of {@code constant}
     * @param exact whether that unit must be the least that Vulkan allows
     */
    public record Bias(float constant, float clamp, float slope, int representation, boolean exact) {}

    /** A line's 16-bit pattern, each bit of which lasts for {@code factor} pixels, from 1 to 256. */
    public record Stipple(int factor, int pattern) {}
}
