package org.bromo.pipeline.runtime;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.VectorModule;

/**
 * A hand-written vector loop that all routines share. Its users do the same work in scalars until it is ready. Each
 * instance must be in a static field, where the benchmarks' {@code SharedCodeCheck} finds it.
 */
public abstract class SharedVectorCode implements Promoter.Candidate {
    /** The lanes of the loops' widest vectors. To ask a loop's own class would need the vector module. */
    static final int LANES = Math.max(Cpu.VECTOR_LANES, 8);

    /** The lanes that pay for C2's time, where scalar code does much arithmetic for each. */
    private static final int COMPUTING = 1_000_000;

    /** The lanes that pay for C2's time, where scalar code only moves a word for each. */
    protected static final int MOVING = 15_000_000;

    private static final List<SharedVectorCode> ALL = new CopyOnWriteArrayList<>();

    /** Whether the loop can ever run here. Hand-written loops need vectors of at least eight lanes. */
    private final boolean possible =
            Cpu.VECTOR_LANES >= 8 && Settings.current().jit() != Settings.Jit.KERNELS && VectorModule.isUsable();

    private final Hotness hotness;

    /** Whether C2 has compiled the loop. Threads race on this field harmlessly. */
    private boolean ready;

    private boolean floatsNext;

    @SuppressWarnings("this-escape")
    protected SharedVectorCode() {
        this(COMPUTING);
    }

    @SuppressWarnings("this-escape")
    protected SharedVectorCode(int hotLanes) {
        hotness = new Hotness(hotLanes);
        if (possible) {
            ALL.add(this);
        }
    }

    /** Returns the instances that have been made so far and can run on this machine. */
    public static List<SharedVectorCode> all() {
        return List.copyOf(ALL);
    }

    /** Returns whether the vector code may run. If not, this counts the lanes that could have used it. */
    public final boolean isReady(int lanes) {
        if (!ready && possible && hotness.add(lanes)) {
            Promoter.promoteNow(this);
        }
        return ready;
    }

    @Override
    public final long hotness() {
        return Long.MAX_VALUE;
    }

    @Override
    public final void prepare(RegisterFile scratch) {}

    /** Gives every call work, since C2 inlines only where calls are frequent, and takes ints and floats in turn. */
    @Override
    public final void exercise(RegisterFile scratch, int vectors) {
        floatsNext = !floatsNext;
        exercise(floatsNext ? scratch.floats(Port.ACTIVE) : scratch.ints(Port.ACTIVE));
    }

    /** Calls the vector code, through all of its branches, with a register that it may overwrite. */
    protected abstract void exercise(Object register);

    @Override
    public final void promote() {
        ready = true;
    }
}
