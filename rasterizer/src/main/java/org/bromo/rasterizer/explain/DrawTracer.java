package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.InvocationId;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.Miss;
import org.bromo.pipeline.trace.Miss.Reason;
import org.bromo.pipeline.trace.PrimitiveTrace;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.geometry.PrimitiveAssembly;
import org.bromo.rasterizer.geometry.ShadedPrimitives;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/**
 * Does a draw and reports what it did to the pixel, or why it missed. The shaders whose values the report shows are replaced
 * with ones that have probes.
 */
public final class DrawTracer {
    static final int MAX_FRAGMENTS = 1000;

    /** Of the draws that miss the pixel, so many have their vertices traced. That keeps a large frame quick. */
    private static final int TRACED_MISSES = 64;

    /** Where it is not known in advance which vertices matter, so many are traced. */
    private static final int BLIND_VERTICES = 4096;

    private final TracedShaders shaders;
    private final TraceRecorder recorder;

    /** The renderer for the {@link CulledPrimitiveFinder}'s draws. It has no queries and no transform feedback. */
    private final Renderer finderRenderer = new Renderer();

    private int tracedMisses;

    /**
     * The trace of one draw.
     *
     * @param remarks notes on what the fragments lack, and why
     */
    public record Result(List<FragmentTrace> fragments, List<Miss> misses, List<String> remarks) {}

    public DrawTracer(TracedShaders shaders) {
        this.shaders = shaders;
        recorder = shaders.recorder;
    }

    public void begin(RenderTarget target) {
        finderRenderer.begin(target);
    }

    public void close() {
        finderRenderer.close();
    }

    /** Takes the place of {@link Renderer#draw}, and flushes the renderer. */
    public Result draw(DrawCall call, WatchedAttachments attachments) {
        Draw draw = call.draw();
        Subject.Pixel pixel = attachments.pixel();
        List<String> remarks = new ArrayList<>();
        CulledPrimitiveFinder finder = new CulledPrimitiveFinder(pixel, draw.state());
        PrimitiveSurvey survey = new PrimitiveSurvey(draw.state(), pixel);
        PixelSelection selection = new PixelSelection(draw, pixel, attachments.isMultiview(), survey);
        boolean blind = !finder.isHarmless();
        if (blind) {
            remarks.add("its vertices have side effects, so culled, clipped and scissored primitives are not listed");
        } else {
            DrawState state = finder.state();
            new DrawCall(finderRenderer, draw.withState(state), call.bindings(), null, null)
                    .run(state.shaders(), finder, selection);
            selection.narrow();
        }

        boolean reaches = blind || finder.foundAny;
        boolean showsVertices = reaches || survey.has(Reason.NOT_FINITE) || tracedMisses++ < TRACED_MISSES;
        BoundShaders probed = shaders.of(
                call.shaders(),
                stage -> stage.shadesFragments() ? reaches : stage.readsAttributes() && showsVertices,
                remarks);
        Shader fragment = probed.get(Stage.FRAGMENT);
        boolean traced = fragment == null || !fragment.equals(call.shaders().get(Stage.FRAGMENT));
        FragmentLog log = new FragmentLog(draw.state(), attachments, recorder, traced);
        selection.log = log;
        recorder.select(selection);
        call.run(probed, log, selection);
        recorder.endCommand();

        Map<Long, InvocationTrace> vertices = new HashMap<>();
        recorder.takeWanted(Stage.VERTEX)
                .forEach(each -> vertices.put(number(each.id.port(0), each.id.port(1)), each.trace()));
        List<FragmentTrace> all = merge(log.fragments, finder.lost);
        if (all.size() > MAX_FRAGMENTS) {
            remarks.add("only the first " + MAX_FRAGMENTS + " of its primitives at the pixel are listed");
        }
        List<FragmentTrace> fragments = new ArrayList<>();
        for (FragmentTrace each : all.subList(0, Math.min(all.size(), MAX_FRAGMENTS))) {
            PrimitiveTrace primitive = survey.find(each);
            fragments.add(each.withVertices(primitive == null ? null : complete(primitive, vertices)));
        }
        List<Miss> misses = survey.misses(example -> complete(example, vertices));
        if (misses.isEmpty()) {
            misses = List.of(Miss.ofDraw(withoutPrimitives(draw)));
        }
        // A primitive that is dropped for a NaN may be the very one that should have covered the others.
        return new Result(
                fragments,
                misses.stream()
                        .filter(miss -> fragments.isEmpty() || miss.reason() == Reason.NOT_FINITE)
                        .toList(),
                remarks);
    }

    /** Tells why none of a draw's primitives reached the rasterizer. */
    static Reason withoutPrimitives(Draw draw) {
        if (new PrimitiveAssembly(draw).primitives == 0 || draw.instanceCount() == 0) {
            return Reason.NO_PRIMITIVES;
        }
        return draw.state().rasterization().discard() ? Reason.RASTERIZER_DISCARD : Reason.NONE_EMITTED;
    }

    private static PrimitiveTrace complete(PrimitiveTrace primitive, Map<Long, InvocationTrace> vertices) {
        return new PrimitiveTrace(
                primitive.instance(),
                primitive.primitive(),
                primitive.corners(),
                primitive.inputs().stream()
                        .map(each -> new PrimitiveTrace.Vertex(
                                each.index(), vertices.get(number(primitive.instance(), each.index()))))
                        .toList(),
                primitive.generated());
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
        return number(fragment.instance(), fragment.primitive());
    }

    /** Numbers a primitive or a vertex within its draw. */
    static long number(int instance, int index) {
        return (long) instance << 32 | Integer.toUnsignedLong(index);
    }

    /** Wants the invocations at the pixel, and the vertices of the primitives that the survey keeps. */
    private final class PixelSelection extends DrawSelection {
        @Nullable
        FragmentLog log;

        private final Subject.Pixel pixel;
        private final boolean multiview;
        private final PrimitiveSurvey survey;
        private final AtomicLong blindVertices = new AtomicLong();

        /** This is null until the survey is complete. */
        private @Nullable Set<Long> vertices;

        PixelSelection(Draw draw, Subject.Pixel pixel, boolean multiview, PrimitiveSurvey survey) {
            super(draw, recorder.resolver);
            this.pixel = pixel;
            this.multiview = multiview;
            this.survey = survey;
        }

        void narrow() {
            vertices = survey.kept()
                    .flatMap(each -> each.inputs().stream().map(vertex -> number(each.instance(), vertex.index())))
                    .collect(Collectors.toSet());
        }

        @Override
        public boolean separatesInstances() {
            return false;
        }

        @Override
        public void see(ShadedPrimitives primitives) {
            if (vertices == null && isInView()) {
                survey.see(primitives);
            }
        }

        private boolean isInView() {
            return !multiview || slice().view() == pixel.layer();
        }

        @Override
        public boolean wants(InvocationId id) {
            if (id.stage().shadesFragments()) {
                return id.port(0) == (pixel.x() | pixel.y() << 16) && log != null && log.isDrawingHere();
            }
            return id.stage().readsAttributes()
                    && isInView()
                    && (vertices == null
                            ? blindVertices.incrementAndGet() <= BLIND_VERTICES
                            : vertices.contains(number(id.port(0), id.port(1))));
        }
    }
}
