package org.bromo.pipeline.emit;

import java.util.concurrent.atomic.AtomicBoolean;
import org.bromo.pipeline.host.Cpu;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.run.Target;

/** Compiles the kernels that most draws and dispatches need, on a core that is idle while the program sets itself up. */
public final class CommonKernels extends Thread {
    /** In bytes of one allocation. A program with nothing so large is done before the kernels would pay. */
    private static final long LARGE = 1 << 20;

    /** Operations and their signatures, the most widely used first. */
    private static final String[] TABLE = {
        "SHL IIi", "SELECT FIFf", "OR III", "MIN IIi", "LT IfF", "FMA FFff",
        "COPY FF", "BITCAST IF", "AND IIi", "SUB FFf", "MUL FFf", "FMA FFfF",
        "FMA FFFF", "SHR IIi", "MUL FFF", "DIV FfF", "COPY II", "COPY Ff",
        "CONVERT FI", "BITCAST FI", "ADD FFf", "SUB FfF", "SUB FFF", "FMA FFFf",
        "AND III", "ADD IIi", "ADD III", "DIV FFf", "UMIN IIi", "SQRT FF",
        "SELECT FIFF", "EQ IFF", "SAR IIi", "MUL IIi", "MAX IIi", "NEG FF",
    };

    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private CommonKernels() {
        super("bromo-warmer");
        setDaemon(true);
    }

    /** Takes the size of a program's allocation as a sign of how much work will follow. */
    public static void expectWorkOn(long bytes) {
        if (bytes >= LARGE && Settings.current().threads() > 1 && !STARTED.getAndSet(true)) {
            new CommonKernels().start();
        }
    }

    @Override
    public void run() {
        Target target = Target.current();
        try {
            for (int i = 0; i < TABLE.length && target.promotes() && compile(TABLE[i], target.lanes()); ) {
                i++;
            }
        } catch (OutOfMemoryError e) {
            // Each kernel is still compiled when it gets hot.
        }
    }

    /** Returns false in a JVM that does not compile a kernel at once. */
    private static boolean compile(String row, int lanes) {
        int blank = row.indexOf(' ');
        Op op = Op.valueOf(row.substring(0, blank));
        return (op == Op.FMA && !Cpu.HAS_FMA)
                || Kernel.of(op, row.substring(blank + 1).toCharArray(), lanes)
                        .instance()
                        .hurry();
    }
}
