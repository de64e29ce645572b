package org.bromo.rasterizer.state;

import org.jspecify.annotations.Nullable;

/**
 * How primitives become fragments.
 *
 * @param topology a {@code VkPrimitiveTopology}
 * @param polygonMode a {@code VkPolygonMode}
 * @param cullMode {@code VkCullModeFlags}
 * @param depthClip whether primitives are cut at the near and far planes; usually the opposite of {@code depthClamp}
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
        float lineWidth) {
    /** Depth bias. */
    public record Bias(float constant, float clamp, float slope) {}
}
