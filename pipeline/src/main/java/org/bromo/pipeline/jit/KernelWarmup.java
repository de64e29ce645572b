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
    /** The bytes from which an allocation is large. A program without one is done before the kernels would pay. */
    private static final long LARGE = 1 << 20;

    /** The number of {@link CommonKernels} that a program is more likely to use than not. */
    private static final int LIKELY = 40;

    /** This flag is an int, since an {@code AtomicBoolean} would make a cold start link its {@code VarHandle}. */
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
