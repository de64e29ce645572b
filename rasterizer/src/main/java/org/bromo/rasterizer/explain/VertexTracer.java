package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.InvocationId;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.Miss;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.pipeline.trace.TracedInvocation;
import org.bromo.rasterizer.geometry.DrawSlice;
import org.bromo.rasterizer.geometry.ShadedPrimitives;
import org.bromo.rasterizer.state.Draw;

/** Does a draw, and reports one vertex's way through all stages before the rasterizer. */
public final class VertexTracer extends DrawSelection {
    /** So many invocations of a stage are shown, and as many primitives. */
    private static final int SHOWN = 16;

    /** So many are traced, in the order in which the workers come to them. */
    private static final int TRACED = 8192;

    private final Draw draw;
    private final Subject.Vertex vertex;
    private final int instance;
    private final Map<Stage, AtomicLong> counts = new ConcurrentHashMap<>();
    private final List<Miss> primitives = new ArrayList<>();
    private boolean sawPrimitives;

    private VertexTracer(Draw draw, Subject.Vertex vertex, TraceRecorder recorder) {
        super(draw, recorder.resolver);
        this.draw = draw;
        this.vertex = vertex;
        instance = Objects.requireNonNullElse(vertex.instance(), draw.firstInstance());
    }

    /** Takes the place of {@link Renderer#draw}, and flushes the renderer. */
    public static TraceEvent.Vertex draw(
            DrawCall call, Subject.Vertex vertex, TracedCommand command, TracedShaders shaders) {
        TraceRecorder recorder = shaders.recorder;
        VertexTracer tracer = new VertexTracer(call.draw(), vertex, recorder);
        List<String> remarks = new ArrayList<>();
        recorder.select(tracer);
        call.run(shaders.of(call.shaders(), stage -> !stage.shadesFragments(), remarks), null, tracer);
        recorder.endCommand();
        List<InvocationTrace> invocations = new ArrayList<>();
        for (Shader shader : call.shaders()) {
            invocations.addAll(
                    first(tracer.traces(recorder, shader.stage()), shader.stage() + " invocations", remarks));
        }
        return new TraceEvent.Vertex(
                command, true, invocations, first(tracer.primitives(), "primitives", remarks), remarks);
    }

    private static <T> List<T> first(List<T> all, String what, List<String> remarks) {
        if (all.size() > SHOWN) {
            remarks.add("only " + SHOWN + " of " + (all.size() >= TRACED ? "at least " : "") + all.size() + " " + what
                    + " are shown");
        }
        return all.stream().limit(SHOWN).toList();
    }

    /** Returns a stage's traces in the order of their IDs. A vertex that was shaded more than once is listed once. */
    private List<InvocationTrace> traces(TraceRecorder recorder, Stage stage) {
        Stream<TracedInvocation> sorted = recorder.takeWanted(stage).stream()
                .sorted(Comparator.comparing(
                        each -> each.id.ports().stream().mapToInt(port -> port).toArray(), Arrays::compareUnsigned));
        return sorted.limit(stage.readsAttributes() ? 1 : TRACED)
                .map(TracedInvocation::trace)
                .filter(this::concernsVertex)
                .toList();
    }

    /** Of a mesh workgroup, only the invocations that write the vertex are shown. */
    private boolean concernsVertex(InvocationTrace trace) {
        return trace.stage() != Stage.MESH
                || trace.notes().anyMatch(note -> note.kind().stores() && note.slot() == vertex.index());
    }

    private synchronized List<Miss> primitives() {
        if (!sawPrimitives) {
            return List.of(Miss.ofDraw(DrawTracer.withoutPrimitives(draw)));
        }
        primitives.sort(Comparator.comparingInt(
                each -> Objects.requireNonNull(each.example()).primitive()));
        return primitives;
    }

    @Override
    public boolean separatesInstances() {
        return true;
    }

    private boolean isChosen(DrawSlice slice) {
        return slice.instance() == instance && slice.view() == vertex.view();
    }

    private boolean usesVertex(DrawSlice slice, int primitive) {
        return Arrays.stream(slice.vertices(primitive)).anyMatch(index -> index == vertex.index());
    }

    @Override
    public boolean wants(InvocationId id) {
        if (id.stage().shadesFragments() || !isChosen(slice())) {
            return false;
        }
        boolean wanted =
                switch (id.stage()) {
                    case VERTEX -> id.port(1) == vertex.index();
                    // Nothing tells which task has started a mesh workgroup.
                    case TASK -> true;
                    case MESH -> id.ports().subList(0, 3).reversed().equals(vertex.workgroup());
                    default -> usesVertex(slice(), id.port(0));
                };
        return wanted
                && counts.computeIfAbsent(id.stage(), _ -> new AtomicLong()).incrementAndGet() <= TRACED;
    }

    @Override
    public synchronized void see(ShadedPrimitives shaded) {
        sawPrimitives = true;
        PrimitiveJudge judge = new PrimitiveJudge(draw.state(), shaded);
        while (isChosen(slice()) && primitives.size() < TRACED && shaded.next()) {
            if (usesVertex(slice(), shaded.id())) {
                primitives.add(new Miss(judge.judge(), 1, judge.describe(), 0));
            }
        }
    }
}
