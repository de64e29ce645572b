package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.fragment.PixelWatch;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Does a draw and reports what it did to the pixel. If the draw reaches the pixel, its fragment shader is replaced with
 * one that has probes.
 */
public final class DrawTracer {
    static final int MAX_FRAGMENTS = 1000;

    private final TraceRequest request;
    private final Map<Shader, Shader> tracedShaders = new WeakHashMap<>();

    /** The renderer for the {@link CulledPrimitiveFinder}'s draws. It has no queries and no transform feedback. */
    private final Renderer finderRenderer = new Renderer();

    /**
     * The trace of one draw.
     *
     * @param remarks notes on what the fragments lack, and why
     */
    public record Result(List<FragmentTrace> fragments, List<String> remarks) {}

    public DrawTracer(TraceRequest request) {
        this.request = request;
    }

    public void begin(RenderTarget target) {
        finderRenderer.begin(target);
    }

    public void close() {
        finderRenderer.close();
    }

    /** Takes the place of {@link Renderer#draw}, and flushes the renderer. */
    public Result draw(
            Renderer renderer,
            WatchedAttachments attachments,
            Draw draw,
            long bound,
            @Nullable AtomicLong occlusion,
            @Nullable Statistics statistics) {
        DrawState state = draw.state();
        List<String> remarks = new ArrayList<>();
        CulledPrimitiveFinder finder = new CulledPrimitiveFinder(request, state);
        if (finder.isHarmless()) {
            watch(finderRenderer, finder, () -> finderRenderer.draw(draw.withState(finder.state()), bound, null, null));
        } else {
            remarks.add("its vertices have side effects, so culled, clipped and scissored primitives are not listed");
        }

        Shader shader = state.shaders().get(Stage.FRAGMENT);
        boolean traced = shader == null;
        if (shader != null && (finder.foundAny || !finder.isHarmless())) {
            try {
                shader = tracedShaders.computeIfAbsent(shader, plain -> plain.traced(request.x(), request.y()));
                traced = true;
            } catch (SpirvException e) {
                remarks.add("its fragment shader cannot be traced: " + e.getMessage());
            }
        }
        Draw probed = draw.withState(state.withShaders(state.shaders().with(Stage.FRAGMENT, shader)));
        FragmentLog log = new FragmentLog(request, state, attachments, traced);
        watch(renderer, log, () -> renderer.draw(probed, bound, occlusion, statistics));

        List<FragmentTrace> all = merge(log.fragments, finder.lost);
        if (all.size() > MAX_FRAGMENTS) {
            remarks.add("only the first " + MAX_FRAGMENTS + " of its primitives at the pixel are listed");
        }
        return new Result(all.stream().limit(MAX_FRAGMENTS).toList(), remarks);
    }

    private static void watch(Renderer renderer, PixelWatch watch, Runnable drawing) {
        renderer.watchPixel(watch);
        try {
            drawing.run();
            renderer.flush();
        } finally {
            renderer.watchPixel(null);
        }
    }

    /** Merges both lists in primitive order. A primitive that was drawn is not also listed as clipped in depth. */
    private static List<FragmentTrace> merge(List<FragmentTrace> drawn, List<FragmentTrace> lost) {
        Set<Long> seen = new HashSet<>();
        drawn.forEach(fragment -> seen.add(number(fragment)));
        List<FragmentTrace> all = new ArrayList<>(drawn);
        lost.stream()
                .filter(fragment -> fragment.samples().getFirst().fate() != FragmentTrace.Fate.DEPTH_CLIP
                        || !seen.contains(number(fragment)))
                .forEach(all::add);
        if (all.size() > drawn.size()) {
            all.sort(Comparator.comparingLong(DrawTracer::number));
        }
        return all;
    }

    private static long number(FragmentTrace fragment) {
        return (long) fragment.instance() << 32 | Integer.toUnsignedLong(fragment.primitive());
    }
}
