package org.bromo.rasterizer.state;

import java.util.List;
import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/**
 * The attachments of one rendering. Layer 0 of each surface is layer 0 of the framebuffer.
 *
 * @param colors the colour attachments by index, with null where there is none
 * @param viewMask the layers that each draw is repeated for, or 0 without multiview
 */
public record RenderTarget(
        Rect area,
        int layers,
        int viewMask,
        List<@Nullable Surface> colors,
        @Nullable Surface depth,
        @Nullable Surface stencil) {}
