package org.bromo.pipeline.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.ir.LaneGroups;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.schedule.RegisterCounts;
import org.jspecify.annotations.Nullable;

/**
 * Ends the deadlocks of lockstep. A lane that has taken a lock waits at the end of the loop for the lanes that still spin,
 * and those wait for it. So when no lane has left such a loop for a while, the batch is cut into <em>splits</em>: the lanes
 * that spin, and the others. The splits take turns, each with its own copy of the registers, and meet only at workgroup
 * barriers. A batch that never gets stuck only counts its iterations.
 *
 * <p>The decisions depend on what the lanes read, never on a clock. Generated code calls the public methods, and names
 * each loop and barrier by the number of its resume point.
 */
public final class BatchSplitter {
    /**
     * A loop's patience is the number of iterations between two counts of its lanes. This is the patience of a loop
     * that polls one place.
     */
    private static final int LOCK_PATIENCE = 64;

    /** The patience of a loop that reads a new place in each iteration. */
    private static final int SEARCH_PATIENCE = 1024;

    /** The patience of a polling loop once the batch is split, when its locks are known to be contested. */
    private static final int CONTESTED_PATIENCE = 2;

    private static final int RUNNING = 0;
    private static final int SUSPENDING = -1;

    // Each resume point has these ints in the table of loops.
    private static final int PATIENCE = 0;
    private static final int ITERATIONS_LEFT = 1;
    private static final int LAST_COUNT = 2;
    private static final int POLLS_ONE_PLACE = 3;
    private static final int LOOP_INTS = 4;

    /** The facts about a routine that the splitter needs. */
    public record Shape(LaneGroups groups, RegisterCounts counts, int block, List<Port> outputs) {}

    /**
     * Some suspended lanes of one workgroup. If their point is a loop, {@code repeats} says whether they go round
     * again.
     */
    private record Split(BitSet members, SavedRegisters registers, int[] loops, int point, boolean repeats) {}

    private final RegisterFile registers;
    private final Deque<Split> ready = new ArrayDeque<>();
    private final List<Split> atBarriers = new ArrayList<>();
    private int[] loops = {};
    private @Nullable Shape shape;

    /** The split that is running, or null while the batch is whole. */
    private @Nullable Split current;

    /** The point to which the routine is skipping, or {@link #RUNNING} or {@link #SUSPENDING}. */
    private int target;

    BatchSplitter(RegisterFile registers) {
        this.registers = registers;
    }

    /** Runs the register file's batch to its end. */
    public void run(RoutineCode code, Shape routine) {
        shape = routine;
        try {
            code.run(registers);
            if (target == SUSPENDING) {
                runSplits(code, routine);
            }
        } finally {
            target = RUNNING;
            current = null;
            ready.clear();
            atBarriers.clear();
        }
    }

    private void runSplits(RoutineCode code, Shape routine) {
        int[] active = registers.ints(Port.ACTIVE);
        int[] wholeBatch = active.clone();
        long[][] results = new long[routine.outputs.size()][registers.laneCount()];
        try {
            for (Split split = ready.poll(); split != null; split = ready.poll()) {
                current = split;
                split.registers.restore(registers, routine.block);
                loops = split.loops;
                target = split.point;
                code.run(registers);
                // Outputs are written without a mask, so the next split would overwrite them.
                for (int i = 0; target == RUNNING && i < results.length; i++) {
                    Object output = registers.register(routine.outputs.get(i));
                    for (int lane = next(split, 0); lane >= 0; lane = next(split, lane + 1)) {
                        results[i][lane] = RegisterBits.get(output, lane);
                    }
                }
                openBarrier(workgroup(split));
            }
        } finally {
            System.arraycopy(wholeBatch, 0, active, 0, active.length);
        }
        for (int i = 0; i < results.length; i++) {
            Object output = registers.register(routine.outputs.get(i));
            for (int lane = 0; lane < results[i].length; lane++) {
                RegisterBits.set(output, lane, results[i][lane]);
            }
        }
    }

    private static int next(Split split, int lane) {
        return split.members.nextSetBit(lane);
    }

    private int workgroup(Split split) {
        return next(split, 0) / Objects.requireNonNull(shape).groups.workgroup();
    }

    private boolean hasSplitOf(int workgroup, Iterable<Split> splits) {
        for (Split split : splits) {
            if (workgroup(split) == workgroup) {
                return true;
            }
        }
        return false;
    }

    /** Lets a workgroup go on if each of its splits has reached a barrier or the end. */
    private void openBarrier(int workgroup) {
        if (hasSplitOf(workgroup, ready)) {
            return;
        }
        for (Iterator<Split> each = atBarriers.iterator(); each.hasNext(); ) {
            Split split = each.next();
            if (workgroup(split) == workgroup) {
                ready.add(split);
                each.remove();
            }
        }
    }

    boolean isSplit() {
        return current != null;
    }

    public boolean isSkipping() {
        return target != RUNNING;
    }

    /** Returns whether the routine must enter a step that holds the points from {@code first} to {@code last}. */
    public boolean enters(int first, int last) {
        return target == RUNNING || (target >= first && target <= last);
    }

    /** Starts the count of a loop that may wait. Generated code calls this before the loop. */
    public void beginWait(int point, boolean pollsOnePlace) {
        int loop = point * LOOP_INTS;
        if (loop >= loops.length) {
            loops = Arrays.copyOf(loops, 2 * loop);
        }
        loops[loop + PATIENCE] = !pollsOnePlace ? SEARCH_PATIENCE : isSplit() ? CONTESTED_PATIENCE : LOCK_PATIENCE;
        loops[loop + ITERATIONS_LEFT] = loops[loop + PATIENCE];
        loops[loop + LAST_COUNT] = -1;
        loops[loop + POLLS_ONE_PLACE] = pollsOnePlace ? 1 : 0;
    }

    /**
     * Returns whether a loop goes on. Generated code calls this when the lanes of a mask are about to go round again.
     */
    public boolean repeats(int point, int[] mask, LiveLanes live) {
        if (target == point) {
            target = RUNNING;
            return Objects.requireNonNull(current).repeats;
        }
        return target != RUNNING || --loops[point * LOOP_INTS + ITERATIONS_LEFT] > 0 || count(point, mask, live);
    }

    private boolean count(int point, int[] mask, LiveLanes live) {
        int loop = point * LOOP_INTS;
        BitSet waiting = lanesOf(mask, live);
        boolean stuck = waiting.cardinality() == loops[loop + LAST_COUNT];
        loops[loop + LAST_COUNT] = waiting.cardinality();
        loops[loop + ITERATIONS_LEFT] = loops[loop + PATIENCE];
        // A loop with a uniform condition also runs in a split that has no lane in it.
        return !waiting.isEmpty() && !(stuck && yieldAt(point, waiting));
    }

    private static BitSet lanesOf(int[] mask, LiveLanes live) {
        BitSet lanes = new BitSet();
        for (int range = 0, used = live.ranges(); range < used; range += 2) {
            for (int lane = live.bounds[range]; lane < live.bounds[range + 1]; lane++) {
                lanes.set(lane, mask[lane] != 0);
            }
        }
        return lanes;
    }

    /**
     * Splits and suspends the running lanes, and returns true, unless the waiting lanes are the only ones that could
     * run.
     */
    private boolean yieldAt(int point, BitSet waiting) {
        BitSet others = lanesOf(registers.ints(Port.ACTIVE), registers.lanes[0]);
        BitSet stuck = withInseparable(waiting);
        stuck.and(others);
        others.andNot(stuck);
        // Where yielding frees no lanes of this split, it is done ever more rarely.
        int loop = point * LOOP_INTS;
        boolean contested = !others.isEmpty() && loops[loop + POLLS_ONE_PLACE] != 0;
        loops[loop + PATIENCE] = contested ? CONTESTED_PATIENCE : Math.min(2 * loops[loop + PATIENCE], SEARCH_PATIENCE);
        loops[loop + ITERATIONS_LEFT] = loops[loop + PATIENCE];
        if (others.isEmpty() && ready.isEmpty()) {
            return false;
        }
        addByWorkgroup(others, point, /* repeats= */ false);
        addByWorkgroup(stuck, point, /* repeats= */ true);
        target = SUSPENDING;
        return true;
    }

    private BitSet withInseparable(BitSet lanes) {
        int size = Objects.requireNonNull(shape).groups.inseparable();
        BitSet groups = new BitSet();
        for (int lane = lanes.nextSetBit(0); lane >= 0; lane = lanes.nextSetBit((lane & -size) + size)) {
            groups.set(lane & -size, (lane & -size) + size);
        }
        return groups;
    }

    private void addByWorkgroup(BitSet lanes, int point, boolean repeats) {
        int size = Objects.requireNonNull(shape).groups.workgroup();
        for (int first = 0; first < lanes.length(); first += size) {
            BitSet members = new BitSet();
            members.set(first, first + size);
            members.and(lanes);
            if (!members.isEmpty()) {
                ready.add(save(members, point, repeats));
            }
        }
    }

    private Split save(BitSet members, int point, boolean repeats) {
        RegisterCounts counts = Objects.requireNonNull(shape).counts;
        SavedRegisters saved = new SavedRegisters(registers, counts, members, withInseparable(members));
        return new Split(members, saved, loops.clone(), point, repeats);
    }

    /** Suspends the running split at a workgroup barrier if its workgroup has other splits that have not ended. */
    public void barrier(int point) {
        Split split = current;
        if (target == point) {
            target = RUNNING;
        } else if (split != null && (hasSplitOf(workgroup(split), ready) || hasSplitOf(workgroup(split), atBarriers))) {
            atBarriers.add(save(split.members, point, /* repeats= */ false));
            target = SUSPENDING;
        }
    }
}
