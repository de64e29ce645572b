package org.bromo.pipeline.run;

import java.util.Objects;
import org.bromo.pipeline.ir.Port;

/**
 * The superclass of a generated kernel that has both a plain loop and a vector loop. It counts the work of the first,
 * until C2 has compiled the second.
 */
public abstract class VectorKernel implements Promoter.Candidate {
    /** In lanes. The interpreter needs a third as long for them as C2 needs for the vector loop. */
    private static final int HOT = 16_000;

    /** What a call counts as, in lanes, so that the vector loop has run before calls alone make C2 compile it. */
    private static final int CALL_COST = 256;

    private static volatile boolean anyIsHot;

    /**
     * A range that begins at this lane or later takes the vector loop. Until promotion only a rehearsal's does, so
     * promotion takes no branch that C2 has not seen.
     */
    public int vectorsFrom = Frame.MAX_LANES;

    // Threads race on these harmlessly.
    private int work;
    private boolean offered;

    /** Calls the kernel with register 0 for its result and its varying operands. */
    protected abstract void call(Frame frame, int first, int end);

    /** Whether the workers have begun to ask for vector loops. */
    public static boolean anyIsHot() {
        return anyIsHot;
    }

    /** Counts a range that the plain loop is about to do. */
    public final void count(int lanes) {
        if (lanes == 0) {
            return;
        }
        if (work < HOT) {
            work += lanes + CALL_COST;
        } else if (!offered) {
            anyIsHot = true;
            hurry();
        }
    }

    /**
     * Waits while C2 compiles the vector loop, unless another thread does. That one's neighbours go on to the next
     * kernels, so that several are compiled at once. Returns false if the loop is left to the promoter instead.
     */
    public final boolean hurry() {
        synchronized (this) {
            if (offered) {
                return true;
            }
            offered = true;
        }
        Promoter.hurry(this);
        return vectorsFrom == 0;
    }

    @Override
    public final long heat() {
        return Long.MAX_VALUE;
    }

    @Override
    public final void prepare(Frame scratch) {
        scratch.ints(Port.ACTIVE);
        scratch.floats(Port.ACTIVE);
    }

    /** An empty call takes the plain loop, and any other the spare elements past a register's last lane. */
    @Override
    public final void exercise(Frame scratch, int vectors) {
        int first = vectors == 0 ? 0 : Frame.MAX_LANES;
        call(scratch, first, Objects.checkIndex(first + 16 * Math.min(vectors, 31), Frame.LANE_INDICES.length));
    }

    @Override
    public final void promote() {
        vectorsFrom = 0;
    }
}
