package org.bromo.pipeline.run;

import org.bromo.pipeline.emit.VectorModule;
import org.bromo.pipeline.host.Cpu;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Port;

/** Hand-written vector code that all routines share. Its users do the same work in scalars until it is ready. */
public abstract class SharedVectorCode implements Promoter.Candidate {
    /** In lanes, as for a run of a routine. */
    private static final int HOT = 400_000;

    /** Such code is written for eight lanes. */
    private final boolean possible =
            Cpu.VECTOR_LANES >= 8 && Settings.current().jit() != Settings.Jit.KERNELS && VectorModule.isUsable();

    // Threads race on these harmlessly.
    private boolean ready;
    private boolean offered;
    private long work;

    private boolean floatsNext;

    /** Whether the vector code may run. If not, this counts the lanes that could have used it. */
    public final boolean isReady(int lanes) {
        if (!ready && !offered && possible) {
            work += lanes;
            if (work >= HOT) {
                offered = true;
                Promoter.offer(this);
            }
        }
        return ready;
    }

    @Override
    public final long heat() {
        return Long.MAX_VALUE;
    }

    @Override
    public final void prepare(Frame scratch) {}

    /** Gives every call work, since C2 inlines only where calls are frequent, and takes ints and floats in turn. */
    @Override
    public final void exercise(Frame scratch, int vectors) {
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
