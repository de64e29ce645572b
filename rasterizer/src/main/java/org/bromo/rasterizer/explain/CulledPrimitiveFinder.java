package org.bromo.rasterizer.explain;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.FragmentTrace.Fate;
import org.bromo.pipeline.trace.Subject;
import org.bromo.rasterizer.fragment.PixelWatch;
import org.bromo.rasterizer.fragment.SampleObserver;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.Viewport;
import org.jspecify.annotations.Nullable;

/**
 * Finds the primitives that lie at the pixel but never become fragments. It watches a second draw of the same vertices,
 * which is not culled, clipped in depth or scissored, and which writes nothing.
 */
final class CulledPrimitiveFinder extends PixelWatch {
    /** The primitives that the real draw loses. One that is only just clipped in depth may reach the pixel anyway. */
    final List<FragmentTrace> lost = new ArrayList<>();

    /** Whether any primitive lies at the pixel. */
    boolean foundAny;

    private final DrawState real;
    private final Rect pixel;

    CulledPrimitiveFinder(Subject.Pixel at, DrawState real) {
        super(at.x(), at.y(), at.layer());
        this.real = real;
        pixel = new Rect(at.x(), at.y(), 1, 1);
    }

    /** Whether running the stages before the rasterizer once more changes nothing. */
    boolean isHarmless() {
        return !real.shaders().with(Stage.FRAGMENT, null).hasSideEffects();
    }

    /** Returns the state for the second draw. */
    DrawState state() {
        Rasterization given = real.rasterization();
        Rasterization.Polygons polygons = given.polygons();
        return real.withShaders(real.shaders().with(Stage.FRAGMENT, null))
                .withRasterization(given.withPolygons(polygons.withCulling(VK_CULL_MODE_NONE, polygons.frontFace())
                                .withoutDepthBias())
                        .withDepthClipping(given.depthClipping().withClip(false)))
                .withViewports(real.viewports().stream()
                        .map(viewport -> viewport.withScissor(pixel))
                        .toList())
                .withDepthStencil(DepthStencil.OFF);
    }

    @Override
    protected void hit(Hit hit, Consumer<@Nullable SampleObserver> drawing) {
        drawing.accept(null);
        foundAny = true;
        List<FragmentTrace.Sample> samples = IntStream.range(0, hit.depths().length)
                .filter(sample -> (hit.coverage() >> sample & 1) != 0)
                .mapToObj(
                        sample -> new FragmentTrace.Sample(sample, hit.depths()[sample], fate(hit, sample), List.of()))
                .filter(sample -> sample.fate() != Fate.PASSED)
                .toList();
        if (!samples.isEmpty() && lost.size() <= DrawTracer.MAX_FRAGMENTS) {
            lost.add(new FragmentTrace(
                    hit.instance(), hit.primitive(), hit.frontFacing(), samples, List.of(), List.of(), null));
        }
    }

    private Fate fate(Hit hit, int sample) {
        Rasterization state = real.rasterization();
        Viewport viewport = real.viewports().get(hit.viewport());
        float depth = hit.depths()[sample];
        if (state.depthClipping().clip()
                && (depth < Math.min(viewport.minDepth(), viewport.maxDepth())
                        || depth > Math.max(viewport.minDepth(), viewport.maxDepth()))) {
            return Fate.DEPTH_CLIP;
        }
        if ((state.polygons().cullMode() & (hit.frontFacing() ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT)) != 0) {
            return Fate.CULLED;
        }
        return viewport.scissor().intersect(pixel).isEmpty() ? Fate.SCISSOR : Fate.PASSED;
    }
}
