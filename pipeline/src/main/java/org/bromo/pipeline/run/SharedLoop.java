package org.bromo.pipeline.run;

import java.lang.ref.WeakReference;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.bromo.pipeline.emit.LoopEmitter;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.schedule.RunShape;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.jspecify.annotations.Nullable;

/** The fused form of all runs of one shape, and the work that they have done without it. It goes with the last of them. */
final class SharedLoop implements Promoter.Candidate {
    /** In lanes. C2 needs as long for a run as the fused form saves on so many. */
    private static final int HOT = 12_000_000;

    private static final Map<RunShape.Key, WeakReference<SharedLoop>> ALL = new WeakHashMap<>();

    /** Threads race on this harmlessly, as a loop has no state. */
    @Nullable
    VectorLoop loop;

    private final RunShape.Key key;
    private final Heat heat = new Heat(HOT);
    private final int vectorLanes;
    private final int[] arguments;

    /** The constants in which its runs differ. The others become part of the loop's code. */
    private final BitSet open;

    /** The first run of this shape, until the loop has been written from it. */
    private @Nullable Example example;

    private @Nullable VectorLoop warming;

    private record Example(Schedule schedule, Step.Run run, RunShape shape) {}

    private SharedLoop(RunShape.Key key, Example example, BitSet open, int vectorLanes) {
        this.key = key;
        this.example = example;
        this.vectorLanes = vectorLanes;
        this.open = open;
        arguments = example.shape.arguments();
    }

    /**
     * @param atOnce whether to use the loop before C2 has compiled it; such loops are kept apart from the others
     */
    static SharedLoop of(Schedule schedule, Step.Run run, RunShape shape, int vectorLanes, boolean atOnce) {
        RunShape.Key key = shape.key(atOnce ? -vectorLanes : vectorLanes);
        synchronized (ALL) {
            WeakReference<SharedLoop> known = ALL.get(key);
            SharedLoop shared = known == null ? null : known.get();
            BitSet open = shared == null ? new BitSet() : shared.openFor(shape);
            if (shared != null && (shared.example != null || open.equals(shared.open))) {
                shared.open.or(open);
                return shared;
            }
            shared = new SharedLoop(key, new Example(schedule, run, shape), open, vectorLanes);
            if (atOnce) {
                shared.loop = shared.write();
            }
            // The map would keep an equal key that is about to be collected.
            ALL.remove(key);
            ALL.put(shared.key, new WeakReference<>(shared));
            return shared;
        }
    }

    /** The constants that must be open for another run to join. */
    private BitSet openFor(RunShape other) {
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
        return LoopEmitter.load(from.schedule, from.run, open, vectorLanes);
    }

    void count(int lanes) {
        if (heat.add(lanes)) {
            Promoter.offer(this);
        }
    }

    @Override
    public long heat() {
        return heat.work();
    }

    @Override
    public void prepare(Frame scratch) {
        Example from = Objects.requireNonNull(example);
        scratch.reserve(from.schedule.registers);
        for (Value value : from.shape.operands) {
            if (value.op == Op.OUTPUT || (value.op == Op.INPUT && value.varying)) {
                scratch.reserve(value.port());
            }
        }
        warming = write();
    }

    @Override
    public void exercise(Frame scratch, int vectors) {
        Objects.requireNonNull(warming).runVectors(scratch, arguments, 0, (1L << vectors) - 1);
    }

    @Override
    public void promote() {
        loop = warming;
    }
}
