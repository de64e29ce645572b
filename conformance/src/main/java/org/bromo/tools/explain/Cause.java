package org.bromo.tools.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.Contributions;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.InvocationTrace.Lead;
import org.bromo.pipeline.trace.InvocationTrace.Note;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.Miss;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.PrimitiveTrace;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.pipeline.trace.TracedCommand;
import org.jspecify.annotations.Nullable;

/**
 * One write of a history, as something to go back from.
 *
 * @param command the command, or null for a clear of an attachment
 * @param invocation the invocation that computed the value, if any did
 * @param result its note of that value
 * @param primitive the primitive of a fragment
 * @param source where a transfer took the value from
 * @param adds whether the earlier value still counts, as with blending or an atomic operation
 * @param size how much the write gives to the value
 * @param stored what the memory held afterwards, if the write was to a texel
 */
record Cause(
        @Nullable TracedCommand command,
        @Nullable InvocationTrace invocation,
        @Nullable Note result,
        @Nullable PrimitiveTrace primitive,
        @Nullable Location source,
        boolean adds,
        double size,
        @Nullable PixelContent stored) {
    /**
     * Returns the write that a history's result mostly comes from, or null if nothing writes. Of those that add up, that is
     * the first that is not finite, or else the largest.
     */
    static @Nullable Cause of(Explanation history) {
        List<Cause> counting = new ArrayList<>();
        for (TraceEvent event : history.events()) {
            for (Cause cause : causes(event, history.attachment())) {
                if (!cause.adds) {
                    counting.clear();
                }
                counting.add(cause);
            }
        }
        Optional<Cause> worst = counting.stream()
                .filter(each -> !Double.isFinite(each.size))
                .findFirst()
                .or(() -> counting.reversed().stream().max(Comparator.comparingDouble(Cause::size)));
        return worst.filter(each -> each.command != null)
                .or(() -> droppedVertex(history))
                .or(() -> worst)
                .orElse(null);
    }

    /** A pixel that no fragment has written may be waiting for a primitive whose position is NaN. */
    private static Optional<Cause> droppedVertex(Explanation history) {
        return history.events().stream()
                .flatMap(event -> event instanceof TraceEvent.Draw draw
                        ? draw.misses().stream()
                                .filter(miss -> miss.reason() == Miss.Reason.NOT_FINITE)
                                .flatMap(miss -> Objects.requireNonNull(miss.example()).inputs().stream())
                                .flatMap(vertex -> ofOutputs(draw.command(), vertex.shaded()))
                        : Stream.empty())
                .filter(each -> !Double.isFinite(each.size))
                .findFirst();
    }

    /** Returns a cause for each output of an invocation. Each of them counts. */
    static Stream<Cause> ofOutputs(TracedCommand command, @Nullable InvocationTrace invocation) {
        return invocation == null
                ? Stream.empty()
                : invocation.outputs().stream()
                        .map(note -> new Cause(command, invocation, note, null, null, true, size(note.value()), null));
    }

    private static List<Cause> causes(TraceEvent event, @Nullable TracedAttachment chosen) {
        return switch (event) {
            case TraceEvent.Clear clear ->
                clear.cleared().stream()
                        .filter(each -> isOf(each, chosen))
                        .map(each -> new Cause(null, null, null, null, null, false, size(numbers(each)), each))
                        .toList();
            case TraceEvent.Draw draw ->
                draw.fragments().stream()
                        .flatMap(fragment -> fragment.writes().stream()
                                .filter(write -> isOf(write.after(), chosen))
                                .map(write -> ofFragment(draw.command(), fragment, write)))
                        .toList();
            case TraceEvent.Store store -> ofStore(store);
            case TraceEvent.Vertex vertex ->
                vertex.invocations().stream()
                        .limit(1)
                        .flatMap(each -> ofOutputs(vertex.command(), each))
                        .toList();
            default -> List.of();
        };
    }

    /** A history holds one colour attachment and the samples that resolve to it, so the aspect tells enough. */
    private static boolean isOf(PixelContent content, @Nullable TracedAttachment chosen) {
        return chosen != null && content.attachment().aspect() == chosen.aspect();
    }

    private static Cause ofFragment(TracedCommand command, FragmentTrace fragment, FragmentTrace.Write write) {
        boolean blends = !write.blending().isEmpty();
        List<Object> before = numbers(write.before());
        List<Object> after = numbers(write.after());
        double size = blends
                ? size(IntStream.range(0, after.size())
                        .<Object>mapToObj(
                                i -> ((Number) after.get(i)).doubleValue() - ((Number) before.get(i)).doubleValue())
                        .toList())
                : size(after);
        Cause output = fragment.invocations().stream()
                .flatMap(each -> ofOutputs(command, each))
                .filter(each -> Objects.requireNonNull(each.result).slot() == write.location())
                .max(Comparator.comparingDouble(Cause::size))
                .orElse(null);
        return new Cause(
                command,
                output == null ? null : output.invocation,
                output == null ? null : output.result,
                fragment.vertices(),
                null,
                // A fragment may cover only some of the samples.
                blends || fragment.samples().size() < write.after().samples().size(),
                output == null || Double.isFinite(output.size) ? size : output.size,
                write.after());
    }

    private static List<Cause> ofStore(TraceEvent.Store store) {
        PixelContent stored = store.after() instanceof PixelContent pixel ? pixel : null;
        List<Cause> causes = new ArrayList<>();
        for (TraceEvent.Writer writer : store.writers()) {
            writer.invocation()
                    .notes()
                    .filter(note -> note.storage().watched())
                    .forEach(note -> causes.add(new Cause(
                            store.command(),
                            writer.invocation(),
                            note,
                            null,
                            null,
                            note.kind() == InvocationTrace.Kind.ATOMIC,
                            size(note.value()),
                            stored)));
        }
        return causes.isEmpty()
                ? List.of(new Cause(store.command(), null, null, null, store.source(), false, 0, stored))
                : causes;
    }

    static List<Object> numbers(PixelContent content) {
        return content.samples().stream()
                .flatMap(texel -> texel.value().stream())
                .toList();
    }

    /** Returns the largest magnitude, where a NaN is larger than all. */
    static double size(List<Object> numbers) {
        return numbers.stream().map(Contributions::size).max(Double::compare).orElse(0.0);
    }

    /**
     * Returns the lead of the result's scalar that matters most: one that is not finite, or else the wanted one, or else
     * the largest that is not alpha.
     */
    Optional<Lead> lead(Predicate<Integer> wanted) {
        Note note = result;
        if (note == null) {
            return Optional.empty();
        }
        ToDoubleFunction<Lead> size = lead -> Contributions.size(note.value().get(lead.scalar()));
        return note.leads().stream()
                .max(Comparator.<Lead>comparingDouble(
                                lead -> Double.isFinite(size.applyAsDouble(lead)) ? 0 : size.applyAsDouble(lead))
                        .thenComparing(lead -> wanted.test(lead.scalar()))
                        .thenComparing(lead -> lead.scalar() != 3)
                        .thenComparingDouble(size));
    }
}
