package org.bromo.conformance.compare;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bromo.conformance.amber.Buffer;
import org.bromo.conformance.amber.Command;
import org.bromo.conformance.amber.Pipeline;
import org.bromo.conformance.amber.Script;
import org.bromo.conformance.client.ImageShape;
import org.bromo.conformance.compare.Difference.Degree;
import org.jspecify.annotations.Nullable;

/** Follows two drivers through a script, and compares what each command wrote. */
final class Lockstep {
    /**
     * A step of a {@link Replay}.
     *
     * @param line none, as 0, for the set-up and the clean-up
     * @param turn how often a REPEAT has come to that line
     */
    record Step(long index, int line, int turn) {}

    /** The buffers that differ to one degree after a step. */
    record Parting(Step step, Map<Buffer, Difference> differences) {}

    /** The step in which a driver crashed, failed or hung. */
    record Breakdown(Step step, Subject subject) {}

    private final Script script;
    private final Subject bromo;
    private final Subject other;
    private final Tolerance tolerance;
    private final Duration patience;
    private final Set<Buffer> attachments = new HashSet<>();
    private final Map<Integer, Integer> turns = new LinkedHashMap<>();
    private final Map<Degree, Parting> firstPartings = new EnumMap<>(Degree.class);
    private final Map<Buffer, Difference> latest = new LinkedHashMap<>();
    private @Nullable Breakdown breakdown;
    private long steps;

    Lockstep(Script script, Subject bromo, Subject other, Tolerance tolerance, Duration patience) {
        this.script = script;
        this.bromo = bromo;
        this.other = other;
        this.tolerance = tolerance;
        this.patience = patience;
        script.pipelines().stream()
                .filter(Pipeline::isGraphics)
                .flatMap(pipeline -> pipeline.targets().stream())
                .forEach(target -> attachments.add(target.buffer()));
    }

    /** Bromo goes on alone after the other driver's end, for the sake of the sanitizer. */
    void run() throws IOException {
        follow(0);
        for (Command command : (Iterable<Command>) script.steps()::iterator) {
            follow(command.line());
        }
        follow(0);
    }

    private void follow(int line) throws IOException {
        if (bromo.end().isPresent()) {
            return;
        }
        Step step = new Step(steps++, line, turns.merge(line, 1, Integer::sum));
        Set<Buffer> changed = new HashSet<>();
        bromo.follow(line, patience, changed);
        other.follow(line, patience, changed);
        if (breakdown != null) {
            return;
        }
        if (bromo.end().isPresent() || other.end().isPresent()) {
            breakdown = new Breakdown(step, other.end().isPresent() ? other : bromo);
            return;
        }
        for (Buffer buffer :
                changed.stream().sorted(Comparator.comparingInt(Buffer::line)).toList()) {
            Difference difference = new Difference(grid(bromo, buffer), grid(other, buffer), tolerance);
            latest.put(buffer, difference);
            Parting first =
                    firstPartings.computeIfAbsent(difference.degree(), _ -> new Parting(step, new LinkedHashMap<>()));
            if (first.step().equals(step)) {
                first.differences().put(buffer, difference);
            }
        }
    }

    Grid grid(Subject subject, Buffer buffer) {
        ImageShape shape = buffer.shape();
        boolean isPicture = attachments.contains(buffer) || (buffer.type().hasFormat() && shape.height() > 1);
        return new Grid(
                buffer.type(), shape.width(), shape.height() * shape.depth(), isPicture, subject.contents(buffer));
    }

    /** The first step after which a buffer differs to this degree. */
    Optional<Parting> first(Degree degree) {
        return Optional.ofNullable(firstPartings.get(degree));
    }

    Optional<Breakdown> breakdown() {
        return Optional.ofNullable(breakdown);
    }

    /** Each buffer that was written, as of the last step that both drivers finished. */
    Map<Buffer, Difference> latest() {
        return latest;
    }

    boolean repeats(int line) {
        return turns.getOrDefault(line, 0) > 1;
    }
}
