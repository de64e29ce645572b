package org.bromo.rasterizer.explain;

import java.util.concurrent.atomic.AtomicLong;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.fragment.PixelWatch;
import org.bromo.rasterizer.geometry.PrimitiveWatch;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Statistics;
import org.jspecify.annotations.Nullable;

/** The arguments of {@link Renderer#draw}, with the renderer. */
public record DrawCall(
        Renderer renderer,
        Draw draw,
        long bindings,
        @Nullable AtomicLong occlusion,
        @Nullable Statistics statistics) {
    public BoundShaders shaders() {
        return draw.state().shaders();
    }

    /** Makes the draw with other shaders, and returns when it has taken effect. */
    public void run(BoundShaders shaders, @Nullable PixelWatch pixel, @Nullable PrimitiveWatch primitives) {
        renderer.watch(pixel, primitives);
        try {
            renderer.draw(draw.withState(draw.state().withShaders(shaders)), bindings, occlusion, statistics);
            renderer.flush();
        } finally {
            renderer.watch(null, null);
        }
    }
}
