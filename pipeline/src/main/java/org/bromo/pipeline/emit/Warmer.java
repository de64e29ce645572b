package org.bromo.pipeline.emit;

import java.util.concurrent.atomic.AtomicInteger;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.run.Target;
import org.bromo.pipeline.run.VectorKernel;

/**
 * Compiles the kernels that most draws and dispatches need, on a core that is idle while the program sets itself up. It
 * stops guessing when the workers ask for their own.
 */
public final class Warmer extends Thread {
    /** In bytes of one allocation. A program with nothing so large is done before the kernels would pay. */
    private static final long LARGE = 1 << 20;

    /** So many of the {@link CommonKernels} are more often used than not. */
    private static final int LIKELY = 40;

    /** An {@code AtomicBoolean} would cost the start its {@code VarHandle}. */
    private static final AtomicInteger STARTED = new AtomicInteger();

    private Warmer() {
        super("bromo-warmer");
        setDaemon(true);
    }

    /** Takes the size of a program's allocation as a sign of how much work will follow. */
    public static void expectWorkOn(long bytes) {
        if (bytes >= LARGE && Settings.current().threads() > 1 && STARTED.getAndSet(1) == 0) {
            new Warmer().start();
        }
    }

    @Override
    public void run() {
        Target target = Target.current();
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
