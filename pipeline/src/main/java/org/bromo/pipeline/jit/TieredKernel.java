package org.bromo.pipeline.jit;

import java.util.HashMap;
import java.util.Map;
import org.bromo.pipeline.emit.Kernel;
import org.bromo.pipeline.runtime.Hotness;
import org.bromo.pipeline.runtime.Promoter;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.VectorKernel;

/**
 * One kernel, which counts its work until its unrolled form takes over. That form is 1.6 times as fast, but C2 needs
 * twice as long for it, and a first frame waits for dozens of kernels.
 */
final class TieredKernel implements Promoter.Candidate {
    /**
     * Unrolling pays back after so many times the lanes that fusion needs. Work is counted in this unit, so the promoter
     * can compare the two.
     */
    private static final int UNIT_LANES = 32;

    private static final Map<VectorKernel, TieredKernel> ALL = new HashMap<>();

    /** The kernel to call. Threads race on this field harmlessly, as both forms give the same results. */
    VectorKernel best;

    private final Hotness hotness = new Hotness(FusedLoop.BREAK_EVEN_LANES);
    private VectorKernel warming;

    private TieredKernel(VectorKernel kernel) {
        best = kernel;
        warming = kernel;
    }

    static synchronized TieredKernel of(VectorKernel kernel) {
        TieredKernel tiers = ALL.get(kernel);
        if (tiers == null) {
            tiers = new TieredKernel(kernel);
            ALL.put(kernel, tiers);
        }
        return tiers;
    }

    void count(int lanes) {
        if (best.isPromoted() && hotness.add(lanes / UNIT_LANES)) {
            Promoter.submit(this);
        }
    }

    @Override
    public long hotness() {
        return hotness.work();
    }

    @Override
    public void prepare(RegisterFile scratch) {
        warming = Kernel.unrolled(best);
        warming.prepare(scratch);
    }

    @Override
    public void exercise(RegisterFile scratch, int vectors) {
        warming.exercise(scratch, vectors);
    }

    @Override
    public void promote() {
        warming.promote();
        best = warming;
    }
}
