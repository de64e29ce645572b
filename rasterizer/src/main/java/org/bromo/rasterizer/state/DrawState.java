package org.bromo.rasterizer.state;

import java.util.List;

/**
 * Everything about a draw but its buffers and counts. The renderer caches what it derives from a state by the state's
 * identity, so pass the same instance for as long as nothing changes.
 */
public record DrawState(
        BoundShaders shaders,
        List<VertexAttribute> attributes,
        Rasterization rasterization,
        List<Viewport> viewports,
        Multisample multisample,
        DepthStencil depthStencil,
        Blend blend) {
    public DrawState withShaders(BoundShaders changed) {
        return new DrawState(changed, attributes, rasterization, viewports, multisample, depthStencil, blend);
    }

    public DrawState withRasterization(Rasterization changed) {
        return new DrawState(shaders, attributes, changed, viewports, multisample, depthStencil, blend);
    }

    public DrawState withViewports(List<Viewport> changed) {
        return new DrawState(shaders, attributes, rasterization, changed, multisample, depthStencil, blend);
    }

    public DrawState withMultisample(Multisample changed) {
        return new DrawState(shaders, attributes, rasterization, viewports, changed, depthStencil, blend);
    }

    public DrawState withDepthStencil(DepthStencil changed) {
        return new DrawState(shaders, attributes, rasterization, viewports, multisample, changed, blend);
    }
}
