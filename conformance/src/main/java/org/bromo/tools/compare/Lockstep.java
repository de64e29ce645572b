package org.bromo.tools.compare;

import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.client.ImageShape;
import org.bromo.tools.compare.Difference.Degree;
import org.jspecify.annotations.Nullable;

/** Follows two drivers through a script, and compares what each command wrote. */
final class Lockstep {
    /**
     * A step of a {@link Replay}.
     *
     * @param line the command's line, or 0 for the set-up and the clean-up
     * @param turn how often a REPEAT has come to that line
     */
    record Step(long index, int line, int turn) {}

    /**
     * The buffers that differ to one degree after a step.
     *
     * @param sources the lines of the earlier commands through which the step's inputs may already have differed
     */
    record Mismatch(Step step, Map<ScriptBuffer, Difference> differences, Set<Integer> sources) {}

    /** The step in which a driver crashed, failed or hung. */
    record DriverFailure(Step step, ReplayProcess replay) {}

    private final Script script;
    private final ReplayProcess bromo;
    private final ReplayProcess other;
    private final Tolerance tolerance;
    private final Duration timeout;
    private final ShiftedRuns shifted;

    /** For each buffer that is not known to be identical, the lines of the commands that its contents come from. */
    private final Map<ScriptBuffer, Set<Integer>> sources = new HashMap<>();

    private final Set<ScriptBuffer> attachments = new HashSet<>();
    private final Map<Integer, Integer> turns = new LinkedHashMap<>();
    private final Map<Degree, Mismatch> firstMismatches = new EnumMap<>(Degree.class);
    private final Map<ScriptBuffer, Difference> latest = new LinkedHashMap<>();
    private @Nullable DriverFailure failure;
    private long steps;

    Lockstep(
            Script script,
            ReplayProcess bromo,
            ReplayProcess other,
            Tolerance tolerance,
            Duration timeout,
            ShiftedRuns shifted) {
        this.shifted = shifted;
        this.script = script;
        this.bromo = bromo;
        this.other = other;
        this.tolerance = tolerance;
        this.timeout = timeout;
        script.pipelines().stream()
                .filter(ScriptPipeline::isGraphics)
                .flatMap(pipeline -> pipeline.targets().stream())
                .forEach(target -> attachments.add(target.buffer()));
    }

    /** Follows the whole script. Bromo goes on alone if the other driver fails, so that the sanitizer sees the rest. */
    void run() {
        follow(null);
        for (ScriptCommand command : (Iterable<ScriptCommand>) script.steps()::iterator) {
            follow(command);
        }
        follow(null);
    }

    private void follow(@Nullable ScriptCommand command) {
        int line = command == null ? 0 : command.line();
        if (bromo.end().isPresent()) {
            return;
        }
        Step step = new Step(steps++, line, turns.merge(line, 1, Integer::sum));
        Set<ScriptBuffer> changed = new HashSet<>();
        bromo.follow(line, timeout, changed);
        other.follow(line, timeout, changed);
        if (failure != null) {
            return;
        }
        if (bromo.end().isPresent() || other.end().isPresent()) {
            failure = new DriverFailure(step, other.end().isPresent() ? other : bromo);
            return;
        }
        Set<Integer> inherited = inputs(command)
                .flatMap(buffer -> sources.getOrDefault(buffer, Set.of()).stream())
                .collect(Collectors.toSet());
        for (ScriptBuffer buffer : changed.stream()
                .sorted(Comparator.comparingInt(ScriptBuffer::line))
                .toList()) {
            Difference difference = new Difference(grid(bromo, buffer), grid(other, buffer), tolerance);
            if (first(Degree.DIFFERENT)
                    .filter(each -> !each.step().equals(step))
                    .isEmpty()) {
                difference = shifted.excuse(difference, buffer, step.index());
            }
            latest.put(buffer, difference);
            Mismatch first = firstMismatches.computeIfAbsent(
                    difference.degree(), _ -> new Mismatch(step, new LinkedHashMap<>(), inherited));
            if (first.step().equals(step)) {
                first.differences().put(buffer, difference);
            }
        }
        for (ScriptBuffer buffer : command == null ? List.<ScriptBuffer>of() : Runner.written(command)) {
            Difference last = latest.get(buffer);
            if (last != null
                    && last.degree() == Degree.IDENTICAL
                    && buffer.shape().levels() == 1) {
                sources.remove(buffer);
            } else {
                Set<Integer> lines = sources.computeIfAbsent(buffer, _ -> new HashSet<>());
                lines.addAll(inherited);
                lines.add(line);
            }
        }
    }

    private static Stream<ScriptBuffer> inputs(@Nullable ScriptCommand command) {
        return switch (command) {
            case ScriptCommand.Copy copy -> Stream.of(copy.from());
            case ScriptCommand.OfPipeline each ->
                Stream.of(
                                each.pipeline().bindings().values().stream()
                                        .flatMap(bound -> bound.elements().stream())
                                        .flatMap(element -> Stream.ofNullable(element.buffer())),
                                each.pipeline().vertexData().values().stream().map(ScriptPipeline.VertexData::buffer),
                                each.pipeline().indices().stream(),
                                each.pipeline().pushConstants().stream())
                        .flatMap(buffers -> buffers);
            case null, default -> Stream.empty();
        };
    }

    Grid grid(ReplayProcess replay, ScriptBuffer buffer) {
        ImageShape shape = buffer.shape();
        boolean isPicture = attachments.contains(buffer) || (buffer.type().hasFormat() && shape.height() > 1);
        return new Grid(
                buffer.type(), shape.width(), shape.height() * shape.depth(), isPicture, replay.contents(buffer));
    }

    /** The first step after which a buffer differs to this degree. */
    Optional<Mismatch> first(Degree degree) {
        return Optional.ofNullable(firstMismatches.get(degree));
    }

    Optional<DriverFailure> failure() {
        return Optional.ofNullable(failure);
    }

    /** Returns the difference in each buffer that was written, as of the last step that both drivers finished. */
    Map<ScriptBuffer, Difference> latest() {
        return latest;
    }

    boolean repeats(int line) {
        return turns.getOrDefault(line, 0) > 1;
    }
}
