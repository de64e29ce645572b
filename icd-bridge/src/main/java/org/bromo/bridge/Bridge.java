package org.bromo.bridge;

import org.bromo.device.handles.Host;
import org.bromo.device.logical.Teardown;
import org.bromo.device.memory.Pages;
import org.bromo.pipeline.jdk.AotCache;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.trace.RecordRequest;
import org.jspecify.annotations.Nullable;

/** The renderer's C code loads this class, and runs every command through it. {@code wire.h} describes a batch. */
final class Bridge {
    private static final int BATCH_RUNNING = 0;
    private static final int ENTRY_BYTES = 0;
    private static final int ENTRY_COMMAND = 4;
    private static final int ENTRY_IS_CUT = 6;
    private static final int ENTRY_SLOTS = 16;

    private static final @Nullable String RECORD = System.getenv(RecordRequest.VARIABLE);

    /** A reserve that is given up when the heap is first full, so that the code that reports this can be loaded. */
    @SuppressWarnings("UnusedVariable")
    private static byte @Nullable [] reserve = new byte[128 << 10];

    /** Whether an error may have left the JVM or the shared code in a state that another program must not meet. */
    private static volatile boolean damaged;

    static {
        Host.install(new RemoteHost());
        Pages.install(new NativePages());
        if (AotCache.isTraining()) {
            Training.loadClasses();
        }
    }

    private Bridge() {}

    /**
     * Runs the entries between two addresses, and leaves each one's result in its first slot. Always returns true: JNI
     * gives C false only if even reporting a fault has thrown.
     */
    static boolean run(long batch, long start, long end) {
        for (long entry = start; entry < end; entry += Native.getInt(entry + ENTRY_BYTES)) {
            Native.putLong(batch + BATCH_RUNNING, entry);
            Native.putLong(entry + ENTRY_SLOTS, call(entry));
        }
        return true;
    }

    private static long call(long entry) {
        int command = Native.getShort(entry + ENTRY_COMMAND);
        long slots = entry + ENTRY_SLOTS;
        if (Native.getShort(entry + ENTRY_IS_CUT) != 0) {
            return Dispatch.fail(
                    command, slots, new OutOfMemoryError("the command's data must fit in memory, and in 2 GiB"));
        }
        try {
            return RECORD == null
                    ? Dispatch.run(command, slots)
                    : Recorder.of(RECORD).run(command, slots, entry + Native.getInt(entry + ENTRY_BYTES));
        } catch (Throwable fault) {
            if (fault instanceof Error) {
                reserve = null;
                damaged = true;
            }
            return Dispatch.fail(command, slots, fault);
        }
    }

    static void stopWork() {
        Teardown.stopWork();
    }

    /** Returns whether the renderer may serve another program. */
    static boolean freeObjects() throws InterruptedException {
        if (RECORD != null) {
            Recorder.endProgram();
        }
        return !damaged && Teardown.freeObjects();
    }
}
