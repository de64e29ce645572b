package org.bromo.tools.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Contributions;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.InvocationTrace.Lead;
import org.bromo.pipeline.trace.InvocationTrace.Note;
import org.bromo.pipeline.trace.InvocationTrace.Source;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.PrimitiveTrace;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.pipeline.trace.TracedResource;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.explain.Explanation.Step;
import org.jspecify.annotations.Nullable;

/**
 * Goes back from a value to the command that wrote what it was computed from, and so on. Each read that it follows is
 * another run, which ends before the command that reads.
 */
final class Backtracker {
    /** The name that stands for every read. */
    static final String ALL = "all";

    private static final int MAX_RUNS = 32;

    private final Explainer explainer;
    private final String along;
    private final List<Step> trail = new ArrayList<>();

    /** The reads that have been followed, each with the frame and the step of its command. */
    private final Set<List<Object>> followed = new HashSet<>();

    /** The buffers that no command was seen to write, whose other bytes are not worth a run each. */
    private final Set<TracedResource> inert = new HashSet<>();

    /** The names that {@link #along} could have been. */
    private final Set<String> names = new TreeSet<>();

    private int runs;

    /** {@code along} is {@link #ALL}, the name of a variable or a resource to prefer, or empty. */
    Backtracker(Explainer explainer, String along) {
        this.explainer = explainer;
        this.along = along;
    }

    Explanation follow(Explanation start) {
        back(start, -1, 0);
        Failure.require(
                along.isEmpty() || along.equals(ALL) || names.contains(along),
                "nothing called '" + along + "' is read on the way; there "
                        + (names.isEmpty() ? "are no reads" : "are " + Explainer.list(List.copyOf(names))));
        List<String> remarks = new ArrayList<>(start.remarks());
        if (runs > MAX_RUNS) {
            remarks.add("the trail ends after " + MAX_RUNS + " reads");
        }
        return start.with(start.events(), remarks, trail);
    }

    /** Follows a history's result. The scalar is the channel that was read of it, or -1. */
    private void back(Explanation history, int scalar, int depth) {
        Cause cause = Cause.of(history);
        TracedCommand command = cause == null ? null : cause.command();
        if (cause == null || command == null) {
            say(depth, cause == null ? "no command of the frame writes it" : "a clear writes it");
        } else if (cause.result() != null) {
            back(history, command, cause, wanted(history, cause.result(), scalar), depth);
        } else if (cause.source() != null) {
            say(depth, ExplanationText.describe(command) + " copies it");
            read(history, command, new Source("", "", -1, scalar, cause.source()), depth);
        } else {
            say(depth, ExplanationText.describe(command) + " writes it");
            fromVertices(history, command, cause, -1, 2, depth);
        }
    }

    /** A store of several scalars may reach the watched bytes with only one. */
    private static Predicate<Integer> wanted(Explanation history, Note result, int scalar) {
        if (history.location() instanceof Location.Bytes watched) {
            return index -> result.storage().location(index) instanceof Location.Bytes at
                    && at.offset() < watched.offset() + watched.size()
                    && watched.offset() < at.offset() + at.size();
        }
        return index -> index == scalar;
    }

    private void back(Explanation history, TracedCommand command, Cause cause, Predicate<Integer> wanted, int depth) {
        InvocationTrace invocation = Objects.requireNonNull(cause.invocation());
        Note result = Objects.requireNonNull(cause.result());
        say(
                depth,
                ExplanationText.describe(command) + ", " + invocation.name() + ": " + result.name() + " = "
                        + InvocationText.numbers(result.value()));
        PixelContent stored = cause.stored();
        if (stored != null
                && Double.isFinite(Cause.size(result.value()))
                && Double.isInfinite(Cause.size(Cause.numbers(stored)))) {
            say(depth + 1, "it overflows " + stored.attachment().format() + ", and is stored as an infinity");
        }
        Optional<Lead> lead = cause.lead(wanted);
        lead.ifPresent(each -> each.made()
                .reversed()
                .forEach(made -> say(
                        depth + 1,
                        (made.place().line() == 0 ? "the shader" : made.place()) + " makes the " + (float) made.value()
                                + (made.place().text().isEmpty()
                                        ? ""
                                        : ": " + made.place().text()))));
        List<Source> reads = reads(invocation);
        if (along.equals(ALL)) {
            reads.forEach(each -> read(history, command, each, depth));
            return;
        }
        Optional<Source> source = reads.stream()
                .filter(each -> !along.isEmpty() && names(each).contains(along))
                .max(Comparator.comparingDouble(each -> Contributions.size(each.value())))
                .or(() -> lead.map(Lead::source));
        if (source.isEmpty()) {
            say(
                    depth + 1,
                    "no value from memory flows into it" + (reads.isEmpty() ? "" : "; --along can choose a read"));
        } else if (source.get().location() != null) {
            read(history, command, source.get(), depth);
        } else {
            say(depth + 1, "from " + source.get().name() + " = " + source.get().value());
            if (source.get().slot() >= 0) {
                fromVertices(
                        history,
                        command,
                        cause,
                        source.get().slot(),
                        source.get().scalar(),
                        depth + 1);
            }
        }
    }

    /** Goes from an interpolated input, or from the depth if the location is -1, to the vertex that gives most to it. */
    private void fromVertices(
            Explanation history, TracedCommand command, Cause cause, int location, int scalar, int depth) {
        PrimitiveTrace primitive = cause.primitive();
        if (primitive != null && primitive.generated()) {
            say(depth + 1, "a stage after the vertex shader makes it; --vertex traces those");
        } else if (primitive != null) {
            primitive.inputs().stream()
                    .flatMap(vertex -> Cause.ofOutputs(command, vertex.shaded()))
                    .filter(each -> Objects.requireNonNull(each.result()).slot() == location)
                    .max(Comparator.comparingDouble(Cause::size))
                    .ifPresent(vertex -> back(history, command, vertex, index -> index == scalar, depth));
        }
    }

    /** Returns all that an invocation reads from buffers and images, with the largest scalar of each read. */
    private List<Source> reads(InvocationTrace invocation) {
        List<Source> reads = new ArrayList<>();
        Stream.concat(invocation.inputs().stream(), invocation.notes())
                .filter(note -> !note.kind().stores() && !note.value().isEmpty())
                .forEach(note -> {
                    reads.add(largest(note.name(), note.value(), note.storage()::location));
                    InvocationTrace.Lookup lookup = note.lookup();
                    for (InvocationTrace.Tap tap : lookup == null ? List.<InvocationTrace.Tap>of() : lookup.taps()) {
                        if (!tap.value().isEmpty()) {
                            reads.add(largest(note.name(), tap.value(), _ -> tap.location()));
                        }
                    }
                });
        reads.removeIf(each -> each.location() == null);
        reads.forEach(each -> names.addAll(names(each)));
        return reads;
    }

    private static Source largest(String name, List<Object> value, IntFunction<@Nullable Location> location) {
        int scalar = IntStream.range(0, value.size())
                .boxed()
                .max(Comparator.comparingDouble(i -> Contributions.size(value.get(i))))
                .orElseThrow();
        return new Source(name, value.get(scalar), -1, scalar, location.apply(scalar));
    }

    /** A read goes by its variable, without members and indices, and by its resource. */
    private static List<String> names(Source read) {
        TracedResource resource = Objects.requireNonNull(read.location()).resource();
        return List.of(
                read.name().replaceFirst("[.\\[].*", ""), resource.name().isEmpty() ? resource.id() : resource.name());
    }

    private void read(Explanation reader, TracedCommand command, Source source, int depth) {
        Location location = Objects.requireNonNull(source.location());
        TraceRequest request = reader.request();
        if (!followed.add(List.of(location, request.frame(), command.step())) || ++runs > MAX_RUNS) {
            return;
        }
        String text =
                "from " + (source.name().isEmpty() ? "" : source.name() + " = " + source.value() + ", at ") + location;
        if (inert.contains(location.resource())) {
            say(depth + 1, text + ", which is not followed, as no command wrote the last read of it");
            runs--;
            return;
        }
        Explanation history;
        try {
            history = history(request, location, command);
        } catch (Failure e) {
            say(depth + 1, text + ", which another run cannot show: " + e.getMessage());
            return;
        }
        trail.add(new Step(depth + 1, text, history));
        if (!holds(history, source.value())) {
            say(depth + 1, "it held another value before that command: the command writes it too, or the runs differ");
        }
        if (location instanceof Location.Bytes && Cause.of(history) == null) {
            inert.add(location.resource());
        }
        back(history, source.scalar(), depth + 1);
    }

    /** Returns the history of a location up to a command, without the draws that miss it. */
    private Explanation history(TraceRequest request, Location location, TracedCommand reader) {
        Subject subject = Subject.of(location);
        Explanation history = explainer.explain(request.about(subject, request.frame(), reader.step()));
        if (Cause.of(history) == null && request.frame() > 1) {
            try {
                Explanation earlier = explainer.explain(request.about(subject, request.frame() - 1, 0));
                history = Cause.of(earlier) == null ? history : earlier;
            } catch (Failure _) {
                // The resource is new in this frame, so its history here is all that it has.
            }
        }
        return history.with(
                history.events().stream()
                        .filter(each -> !(each instanceof TraceEvent.Draw draw
                                && draw.fragments().isEmpty()))
                        .toList(),
                history.remarks(),
                List.of());
    }

    /** Whether a history may end with a value that was read. Only a float has one form in every kind of memory. */
    private static boolean holds(Explanation history, Object value) {
        return !(value instanceof Float number)
                || switch (history.results().getFirst()) {
                    case PixelContent pixel -> Cause.numbers(pixel).contains(number);
                    case Content.Bytes bytes ->
                        bytes.bytes().size() != Float.BYTES
                                || number.equals(Float.intBitsToFloat(ExplanationText.word(bytes, 0)));
                };
    }

    private void say(int depth, String text) {
        trail.add(new Step(depth, text, null));
    }
}
