package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.Miss;
import org.bromo.pipeline.trace.Miss.Reason;
import org.bromo.pipeline.trace.PrimitiveTrace;
import org.bromo.pipeline.trace.Subject;
import org.bromo.rasterizer.geometry.ShadedPrimitives;
import org.bromo.rasterizer.state.DrawState;
import org.jspecify.annotations.Nullable;

/** Keeps the primitives of a draw that lie at the pixel, and counts the others by the reasons for which they miss it. */
final class PrimitiveSurvey {
    private static final int MAX_NEAR = 4 * DrawTracer.MAX_FRAGMENTS;

    private record Judged(PrimitiveTrace primitive, double distance, double depth) {}

    private final DrawState state;
    private final Subject.Pixel pixel;
    private final List<Judged> near = new ArrayList<>();
    private final Map<Reason, Judged> examples = new EnumMap<>(Reason.class);
    private final Map<Reason, Long> counts = new EnumMap<>(Reason.class);

    PrimitiveSurvey(DrawState state, Subject.Pixel pixel) {
        this.state = state;
        this.pixel = pixel;
    }

    synchronized void see(ShadedPrimitives primitives) {
        PrimitiveJudge judge = new PrimitiveJudge(state, primitives);
        while (primitives.next()) {
            Reason reason = judge.judge(pixel);
            counts.merge(reason, 1L, Long::sum);
            if (judge.isNear() && near.size() < MAX_NEAR) {
                near.add(new Judged(judge.describe(), judge.distance, judge.depth));
            }
            Judged example = examples.get(reason);
            int order = example == null ? -1 : Double.compare(judge.distance, example.distance);
            // The earliest of equally near primitives is the same for any order of the batches.
            if (order == 0 && example != null) {
                order = Long.compare(
                        DrawTracer.number(primitives.slice().instance(), primitives.id()),
                        DrawTracer.number(example.primitive.instance(), example.primitive.primitive()));
            }
            if (order < 0) {
                examples.put(reason, new Judged(judge.describe(), judge.distance, judge.depth));
            }
        }
    }

    synchronized boolean has(Reason reason) {
        return counts.containsKey(reason);
    }

    /** Returns the primitives that a report may show. */
    synchronized Stream<PrimitiveTrace> kept() {
        return Stream.concat(near.stream(), examples.values().stream()).map(Judged::primitive);
    }

    /**
     * Finds the primitive of a fragment. A tessellator or a shader may make many with one ID, and a shader may change the
     * ID, so the place and the depth decide too.
     */
    synchronized @Nullable PrimitiveTrace find(FragmentTrace fragment) {
        float depth = fragment.samples().getFirst().depth();
        return near.stream()
                .filter(each -> each.primitive.instance() == fragment.instance())
                .filter(each -> each.primitive.generated() || each.primitive.primitive() == fragment.primitive())
                .min(Comparator.<Judged, Boolean>comparing(each -> each.primitive.primitive() != fragment.primitive())
                        .thenComparingDouble(each -> each.distance + Math.abs(each.depth - depth)))
                .map(Judged::primitive)
                .orElse(null);
    }

    /** Returns the reasons, where {@code complete} adds what else is known of an example. */
    synchronized List<Miss> misses(UnaryOperator<PrimitiveTrace> complete) {
        List<Miss> misses = new ArrayList<>();
        examples.forEach((reason, example) -> misses.add(new Miss(
                reason, counts.getOrDefault(reason, 0L), complete.apply(example.primitive), (float) example.distance)));
        return misses;
    }
}
