package org.bromo.tools.compare;

import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.bromo.pipeline.format.Format;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;
import org.bromo.tools.compare.ChildJvm.EndedException;
import org.bromo.tools.compare.Difference.Degree;
import org.bromo.tools.replay.Action;
import org.bromo.tools.replay.Action.Kind;
import org.bromo.tools.replay.Addresses;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Operand.Role;
import org.bromo.tools.replay.Operands;
import org.bromo.tools.replay.Part;
import org.bromo.tools.replay.Replayer;
import org.bromo.tools.replay.Resources;

/**
 * Replays one recording on Bromo and on the other driver, and compares what each action wrote. Where they differ by no
 * more than is allowed, the other driver gets Bromo's result. So each action has the same inputs on both, and a small
 * difference cannot grow into a large one that is nobody's fault.
 */
final class ProgramLockstep {
    /** The bits of integers up to 500 million are those of smaller floats. */
    private static final double SMALLEST_LIKELY_FLOAT = 1e-20;

    private final Replayer replayer;
    private final Resources resources;
    private final Operands operands;
    private final FollowerProcess other;
    private final Tolerance tolerance;
    private final Tally tally;

    /** All that actions have written, and the part of that which the other driver has not seen. */
    private final Set<Part> written = new LinkedHashSet<>();

    private final Set<Part> unsent = new LinkedHashSet<>();

    /**
     * The other driver's own depths. It must draw against those, or a second pass that tests for equal depth would fail
     * on Bromo's last bits. It gets Bromo's only while they are sampled or copied.
     */
    private final Map<Part, byte[]> theirDepths = new HashMap<>();

    private final Set<Part> lentDepths = new HashSet<>();

    /** Samples cannot be copied between drivers, so these pixels of multisampled images still differ from earlier. */
    private final Map<Part, BitSet> stalePixels = new HashMap<>();

    private long index;

    /**
     * The action at which the replay stopped. Bromo's resources are as they were before it.
     *
     * @param ending how the other driver crashed, failed or hung, or the empty string
     */
    record Divergence(Action action, List<Operand> operands, Map<Operand, Difference> differences, String ending) {}

    ProgramLockstep(Replayer replayer, FollowerProcess other, Tolerance tolerance, Tally tally) {
        this.replayer = replayer;
        this.other = other;
        this.tolerance = tolerance;
        this.tally = tally;
        resources = replayer.resources();
        operands = replayer.operands();
    }

    Optional<Divergence> run(FrameRange frames) throws IOException {
        for (Action action = replayer.next(); action != null; action = replayer.next()) {
            index++;
            tally.reach(action);
            List<Operand> all = operands.of(action);
            if (operands.usesAddresses(action) && all.stream().noneMatch(ProgramLockstep::isAddressed)) {
                // The shaders may build their addresses from parts, and those would crash the other driver.
                tally.leaveOut(action);
                continue;
            }
            List<Operand> outputs = all.stream().filter(Operand::isWritten).toList();
            if (action.frame() < frames.first()) {
                replayer.run(action);
                outputs.forEach(output -> unsent.add(output.part()));
            } else {
                Optional<Divergence> divergence = step(action, all, outputs);
                if (divergence.isPresent()) {
                    return divergence;
                }
            }
            outputs.forEach(output -> written.add(output.part()));
        }
        return Optional.empty();
    }

    private static boolean isAddressed(Operand operand) {
        return operand.use().equals(Addresses.USE);
    }

    private Optional<Divergence> step(Action action, List<Operand> all, List<Operand> outputs) {
        List<Runnable> undo =
                outputs.stream().map(output -> resources.save(output.part())).toList();
        Map<Operand, Difference> differences = new LinkedHashMap<>();
        String ending = "";
        String when = " while it created the objects for";
        try {
            other.ask(new Follower.Advance(index));
            when = " during";
            catchUp();
            exchangeDepths(all);
            other.send(new Follower.Run(-1, -1));
            replayer.run(action);
            other.receive();
            for (Operand output : outputs) {
                compare(action, output, all).ifPresent(difference -> differences.put(output, difference));
            }
            if (action.kind() == Kind.DRAW) {
                excuseBoundaries(action, undo, differences);
            }
            tally.add(action, differences);
            if (differences.values().stream().noneMatch(each -> each.degree() == Degree.DIFFERENT)) {
                for (Map.Entry<Operand, Difference> each : differences.entrySet()) {
                    adopt(each.getKey(), each.getValue());
                }
                return Optional.empty();
            }
        } catch (EndedException e) {
            ending = e.how() + when;
        }
        undo.forEach(Runnable::run);
        differences.values().removeIf(each -> each.degree() == Degree.IDENTICAL);
        return Optional.of(new Divergence(action, all, differences, ending));
    }

    static Grid grid(Operand operand, byte[] bytes) {
        return new Grid(operand.type(), operand.width(), operand.height(), operand.isPicture(), bytes);
    }

    private Optional<Difference> compare(Action action, Operand output, List<Operand> all) throws EndedException {
        Part part = output.part();
        if (output.role() == Role.INTERNAL || !resources.isReadable(part)) {
            tally.noteUnread(output);
            return Optional.empty();
        }
        theirDepths.remove(part);
        byte[] own = resources.read(part);
        Optional<Difference> difference = other.readUnless(part, own).map(theirs -> difference(output, own, theirs));
        if (difference.isEmpty()) {
            stalePixels.remove(part);
        }
        BitSet stale = new BitSet();
        for (Operand each : all) {
            boolean feeds = each.equals(output) || (action.kind() == Kind.TRANSFER && !each.isWritten());
            if (feeds && each.width() == output.width()) {
                stale.or(stalePixels.getOrDefault(each.part(), new BitSet()));
            }
        }
        return difference.map(each -> each.excusing(stale));
    }

    /** Memory behind an address has no type, so it counts as floats if all its differing words look like those. */
    private Difference difference(Operand output, byte[] own, byte[] theirs) {
        if (!output.isPicture()) {
            replayer.addresses().copy(own, theirs);
        }
        Difference plain = new Difference(grid(output, own), grid(output, theirs), tolerance);
        if (!isAddressed(output)) {
            return plain;
        }
        ElementType floats = operands.type(Format.R32_SFLOAT);
        Grid first = new Grid(floats, output.width(), 1, false, own);
        Grid second = new Grid(floats, output.width(), 1, false, theirs);
        return plain.differing().allMatch(i -> looksLikeFloat(first, i) && looksLikeFloat(second, i))
                ? new Difference(first, second, tolerance)
                : plain;
    }

    private static boolean looksLikeFloat(Grid floats, int element) {
        Field field = floats.type().field(0);
        double size = Math.abs(field.toDouble(floats.value(element, field)));
        return size == 0 || size > SMALLEST_LIKELY_FLOAT;
    }

    private void excuseBoundaries(Action draw, List<Runnable> undo, Map<Operand, Difference> differences) {
        Map<Operand, Boundaries> open = new HashMap<>();
        differences.forEach((output, difference) -> open.put(output, new Boundaries(difference)));
        open.values().removeIf(Boundaries::isSettled);
        if (open.isEmpty()) {
            return;
        }
        for (Boundaries.Shift shift : Boundaries.SHIFTS) {
            if (!open.values().stream().allMatch(Boundaries::isSettled)) {
                undo.forEach(Runnable::run);
                replayer.runShifted(draw, shift.x(), shift.y());
                open.forEach((output, each) -> each.add(grid(output, resources.read(output.part()))));
            }
        }
        undo.forEach(Runnable::run);
        replayer.run(draw);
        open.forEach((output, each) -> differences.put(output, each.result()));
    }

    private void adopt(Operand output, Difference difference) throws EndedException {
        Part part = output.part();
        byte[] contents = difference.first().bytes();
        if (resources.isMultisampled(part)) {
            stalePixels.put(part, difference.excused());
            return;
        }
        if (output.role() == Role.ATTACHMENT && output.use().equals("depth")) {
            byte[] own = contents;
            byte[] theirs = difference.second().bytes().clone();
            int size = output.type().size();
            difference.excused().stream().forEach(i -> System.arraycopy(own, i * size, theirs, i * size, size));
            theirDepths.put(part, theirs);
            if (difference.excused().isEmpty()) {
                return;
            }
            contents = theirs;
        }
        other.ask(new Follower.Write(part, contents));
    }

    private void exchangeDepths(List<Operand> all) throws EndedException {
        theirDepths.keySet().removeIf(part -> !resources.exists(part.resource()));
        for (Part part : List.copyOf(theirDepths.keySet())) {
            List<Operand> uses = all.stream()
                    .filter(each -> each.part().resource() == part.resource())
                    .toList();
            if (uses.stream().anyMatch(each -> each.role() == Role.ATTACHMENT)) {
                if (lentDepths.remove(part)) {
                    other.ask(new Follower.Write(part, Objects.requireNonNull(theirDepths.get(part))));
                }
            } else if (!uses.isEmpty() && lentDepths.add(part)) {
                other.ask(new Follower.Write(part, resources.read(part)));
            }
            if (uses.stream().anyMatch(each -> each.role() == Role.OUTPUT)) {
                theirDepths.remove(part);
                lentDepths.remove(part);
            }
        }
    }

    /** Gives the other driver what the frames before the first chosen one have left. */
    private void catchUp() throws EndedException {
        copy(unsent, other);
        for (Part part : unsent) {
            if (resources.exists(part.resource()) && resources.isMultisampled(part) && resources.isReadable(part)) {
                byte[] own = resources.read(part);
                int size = ((Part.Texels) part)
                        .format(resources.info(part.resource()))
                        .bytes();
                BitSet stale = new BitSet();
                other.readUnless(part, own)
                        .ifPresent(theirs -> IntStream.range(0, own.length)
                                .filter(i -> own[i] != theirs[i])
                                .forEach(i -> stale.set(i / size)));
                stalePixels.put(part, stale);
            }
        }
        unsent.clear();
    }

    private void copy(Set<Part> parts, FollowerProcess follower) throws EndedException {
        for (Part part : parts) {
            if (resources.exists(part.resource()) && !resources.isMultisampled(part)) {
                follower.ask(new Follower.Write(part, resources.read(part)));
            }
        }
    }

    /** Brings a driver that has just opened the recording to the action at which the replay stopped. */
    void bringUp(FollowerProcess follower) throws EndedException {
        follower.ask(new Follower.Advance(index));
        copy(written, follower);
    }
}
