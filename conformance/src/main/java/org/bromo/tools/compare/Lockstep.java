package org.bromo.tools.compare;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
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

    /** The buffers that differ to one degree after a step. */
    record Mismatch(Step step, Map<ScriptBuffer, Difference> differences) {}

    /** The step in which a driver crashed, failed or hung. */
    record DriverFailure(Step step, ReplayProcess replay) {}

    private final Script script;
    private final ReplayProcess bromo;
    private final ReplayProcess other;
    private final Tolerance tolerance;
    private final Duration timeout;
    private final Set<ScriptBuffer> attachments = new HashSet<>();
    private final Map<Integer, Integer> turns = new LinkedHashMap<>();
    private final Map<Degree, Mismatch> firstMismatches = new EnumMap<>(Degree.class);
    private final Map<ScriptBuffer, Difference> latest = new LinkedHashMap<>();
    private @Nullable DriverFailure failure;
    private long steps;

    Lockstep(Script script, ReplayProcess bromo, ReplayProcess other, Tolerance tolerance, Duration timeout) {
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
    void run() throws IOException {
        follow(0);
        for (ScriptCommand command : (Iterable<ScriptCommand>) script.steps()::iterator) {
            follow(command.line());
        }
        follow(0);
    }

    private void follow(int line) throws IOException {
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
        for (ScriptBuffer buffer : changed.stream()
                .sorted(Comparator.comparingInt(ScriptBuffer::line))
                .toList()) {
            Difference difference = new Difference(grid(bromo, buffer), grid(other, buffer), tolerance);
            latest.put(buffer, difference);
            Mismatch first = firstMismatches.computeIfAbsent(
                    difference.degree(), _ -> new Mismatch(step, new LinkedHashMap<>()));
            if (first.step().equals(step)) {
                first.differences().put(buffer, difference);
            }
        }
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
