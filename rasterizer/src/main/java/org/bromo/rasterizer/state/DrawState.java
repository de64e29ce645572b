package org.bromo.rasterizer.state;

import java.util.List;
import org.bromo.pipeline.shader.Shader;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a draw but its buffers and counts. What is derived from it is kept while the same instance comes
 * again, so pass that for as long as nothing changes.
 */
public record DrawState(
        Shader vertex,
        @Nullable Shader geometry,
        @Nullable Shader fragment,
        List<VertexAttribute> attributes,
        Rasterization rasterization,
        List<Viewport> viewports,
        Multisample multisample,
        DepthStencil depthStencil,
        Blend blend) {
    /** The shader whose vertices are captured and drawn. */
    public Shader lastBeforeRasterization() {
        return geometry == null ? vertex : geometry;
    }
}
