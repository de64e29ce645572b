package org.bromo.pipeline.jit;

import java.util.concurrent.atomic.AtomicInteger;
import org.bromo.pipeline.emit.CommonKernels;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.VectorKernel;

/**
 * Compiles the kernels that most draws and dispatches need, on a core that is idle while the program sets itself up. It
 * stops guessing when the workers ask for their own.
 */
public final class KernelWarmup extends Thread {
    /** In bytes of one allocation. A program with nothing so large is done before the kernels would pay. */
    private static final long LARGE = 1 << 20;

    /** So many of the {@link CommonKernels} are more often used than not. */
    private static final int LIKELY = 40;

    /** An {@code AtomicBoolean} would cost the start its {@code VarHandle}. */
    private static final AtomicInteger STARTED = new AtomicInteger();

    private KernelWarmup() {
        super("bromo-warmer");
        setDaemon(true);
    }

    /** Takes the size of a program's allocation as a sign of how much work will follow. */
    public static void expectWorkOn(long bytes) {
        if (bytes >= LARGE && Settings.current().threads() > 1 && STARTED.getAndSet(1) == 0) {
            new KernelWarmup().start();
        }
    }

    @Override
    public void run() {
        JitTarget target = JitTarget.current();
        try {
            boolean goesOn = target.promotes();
            for (int rank = 0; goesOn && rank < LIKELY && !VectorKernel.anyIsHot(); rank++) {
                goesOn = CommonKernels.compile(rank, target.lanes());
            }
        } catch (OutOfMemoryError e) {
            // Each kernel is still compiled when it gets hot.
        }
    }
}
