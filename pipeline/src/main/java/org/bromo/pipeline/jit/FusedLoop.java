package org.bromo.pipeline.jit;

import java.lang.ref.WeakReference;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.Hotness;
import org.bromo.pipeline.runtime.Promoter;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.VectorLoop;
import org.bromo.pipeline.schedule.FusionShape;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.jspecify.annotations.Nullable;

/**
 * The fused loop that all fusion groups of one shape share, and the count of the work that they have done without it.
 * It is collected with the last of those groups.
 */
final class FusedLoop implements Promoter.Candidate {
    /** A loop saves as much time on so many lanes, with the calls counted as lanes too, as C2 needs for it. */
    static final long BREAK_EVEN_LANES = 6_000_000;

    /** The fixed cost of compiling a loop, expressed in instructions. */
    private static final int FIXED_COST = 10;

    private static final Map<FusionShape.Key, WeakReference<FusedLoop>> ALL = new WeakHashMap<>();

    /** The loop, or null until it is promoted. Threads race on this field harmlessly, as a loop has no state. */
    @Nullable
    VectorLoop loop;

    private final FusionShape.Key key;
    private final Hotness hotness;
    private final int vectorLanes;
    private final int[] arguments;

    /** The constants in which the groups differ. The others become part of the loop's code. */
    private final BitSet open;

    /** The first group of this shape, until the loop has been written from it. */
    private @Nullable Example example;

    private @Nullable VectorLoop warming;

    private record Example(Schedule schedule, Step.FusionGroup group, FusionShape shape) {}

    private FusedLoop(FusionShape.Key key, Example example, BitSet open, int vectorLanes) {
        this.key = key;
        this.example = example;
        this.vectorLanes = vectorLanes;
        this.open = open;
        int instructions = example.group.values().size() + 1;
        hotness = new Hotness(BREAK_EVEN_LANES * (instructions + FIXED_COST) / instructions);
        arguments = example.shape.arguments();
    }

    /**
     * Returns the loop for a group's shape, which it shares with earlier groups where it can.
     *
     * @param atOnce whether to use the loop before C2 has compiled it; such loops are kept apart from the others
     */
    static FusedLoop of(Schedule schedule, Step.FusionGroup group, FusionShape shape, int vectorLanes, boolean atOnce) {
        FusionShape.Key key = shape.key(atOnce ? -vectorLanes : vectorLanes);
        synchronized (ALL) {
            WeakReference<FusedLoop> known = ALL.get(key);
            FusedLoop shared = known == null ? null : known.get();
            BitSet open = shared == null ? new BitSet() : shared.openFor(shape);
            if (shared != null && (shared.example != null || open.equals(shared.open))) {
                shared.open.or(open);
                return shared;
            }
            shared = new FusedLoop(key, new Example(schedule, group, shape), open, vectorLanes);
            if (atOnce) {
                shared.loop = shared.write();
            }
            // The map would keep an equal key that is about to be collected.
            ALL.remove(key);
            ALL.put(shared.key, new WeakReference<>(shared));
            return shared;
        }
    }

    /** Returns the constants that must be open for another group to share this loop. */
    private BitSet openFor(FusionShape other) {
        BitSet wanted = (BitSet) open.clone();
        int[] others = other.arguments();
        for (int i = 0; i < others.length; i++) {
            if (others[i] != arguments[i] && other.operands.get(i).isConstant()) {
                wanted.set(i);
            }
        }
        return wanted;
    }

    private VectorLoop write() {
        Example from;
        synchronized (ALL) {
            from = Objects.requireNonNull(example);
            example = null;
        }
        return RoutineLinker.loop(from.schedule, from.group, open, vectorLanes);
    }

    void count(int lanes) {
        if (hotness.add(lanes)) {
            Promoter.submit(this);
        }
    }

    @Override
    public long hotness() {
        return hotness.work();
    }

    @Override
    public void prepare(RegisterFile scratch) {
        Example from = Objects.requireNonNull(example);
        scratch.reserve(from.schedule.counts);
        for (Value value : from.shape.operands) {
            if (value.op == Op.OUTPUT || (value.op == Op.INPUT && value.varying)) {
                scratch.reserve(value.port());
            }
        }
        warming = write();
    }

    @Override
    public void exercise(RegisterFile scratch, int vectors) {
        Objects.requireNonNull(warming).runVectors(scratch, arguments, 0, (1L << vectors) - 1);
    }

    @Override
    public void promote() {
        loop = warming;
    }
}
