package org.bromo.pipeline.runtime;

import org.bromo.pipeline.ir.Port;

/**
 * The superclass of the generated kernel of an operation that has a vector form. It counts the work of its plain loop,
 * until C2 has compiled its vector loop. An operand is a register's number, or the bits of a uniform value of
 * 32 bits.
 */
public abstract class VectorKernel implements Promoter.Candidate {
    /**
     * The lanes after which the vector loop is compiled. After 8,192, C1 would compile the plain loop, only for the
     * vector loop to replace it.
     */
    private static final int HOT = 7_000;

    /** The fixed cost of one call, expressed in lanes. */
    private static final int CALL_COST = 16;

    private static volatile boolean anyIsHot;

    // No constructor runs, so these fields start at zero. Threads race on them harmlessly.
    private int work;
    private boolean submitted;
    private boolean promoted;

    protected abstract void plain(RegisterFile registers, int result, int a, int b, int c, int first, int end);

    /** Runs the vector loop. The range must be a whole number of vectors. */
    public abstract void runVectors(RegisterFile registers, int result, int a, int b, int c, int first, int end);

    /** Returns whether the workers have begun to ask for vector loops. */
    public static boolean anyIsHot() {
        return anyIsHot;
    }

    /** Keeps the kernel from ever being promoted, as a class without a vector loop needs. */
    public final void keepPlain() {
        submitted = true;
    }

    public final boolean isPromoted() {
        return promoted;
    }

    public final void runCold(RegisterFile registers, int result, int a, int b, int c, int first, int end) {
        plain(registers, result, a, b, c, first, end);
        if (!submitted) {
            work += end - first + CALL_COST;
            if (work >= HOT) {
                anyIsHot = true;
                promoteNow();
            }
        }
    }

    /**
     * Waits while C2 compiles the vector loop, unless another thread already waits for it. In that case this thread
     * goes on to the next kernels, so that several are compiled at once. Returns false if the loop is left to the
     * promoter.
     */
    public final boolean promoteNow() {
        synchronized (this) {
            if (submitted) {
                return true;
            }
            submitted = true;
        }
        Promoter.promoteNow(this);
        return promoted;
    }

    @Override
    public final long hotness() {
        return Long.MAX_VALUE;
    }

    @Override
    public final void prepare(RegisterFile scratch) {
        scratch.ints(Port.ACTIVE);
        scratch.floats(Port.ACTIVE);
        scratch.longs(Port.ACTIVE);
        scratch.doubles(Port.ACTIVE);
    }

    @Override
    public final void exercise(RegisterFile scratch, int vectors) {
        // At every width, a long range must leave a remainder for the loop that follows the unrolled one.
        runVectors(scratch, 0, 0, 0, 0, 0, vectors == 0 ? 0 : 16 * Math.min(vectors, 14) + 8);
    }

    @Override
    public final void promote() {
        promoted = true;
    }
}
