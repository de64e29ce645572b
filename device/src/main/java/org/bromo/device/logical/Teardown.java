package org.bromo.device.logical;

import org.bromo.device.handles.Handles;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.ExternalFile;
import org.bromo.device.memory.JavaHeapTrimmer;
import org.bromo.device.queue.Queue;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.shader.ShaderKey;

/** Clears away a program that has ended, at whatever point it did. Only compiled code and the workers outlive it. */
public final class Teardown {
    /** A renderer whose heap has grown past this ends, since that is the quickest way to return the memory. */
    private static final long MOST_HEAP_BYTES = 256 << 20;

    private Teardown() {}

    /** Stops the program's work and ends its waits, so that its last commands return. */
    public static void stopWork() {
        for (Device device : Handles.all(Device.class)) {
            device.queues().stop();
        }
    }

    /**
     * Frees all of the program's objects once none of its commands is running, and returns whether the renderer is fit
     * to serve another.
     */
    public static boolean freeObjects() throws InterruptedException {
        if (Monitor.anyHasFailed() || JavaHeapTrimmer.used() > MOST_HEAP_BYTES) {
            return false;
        }
        for (Device device : Handles.all(Device.class)) {
            device.destroy();
        }
        Queue.awaitThreads();
        Allocation.freeAll();
        ExternalFile.closeAll();
        Handles.clear();
        ShaderKey.keepForTracing(false);
        JavaHeapTrimmer.collectBetweenPrograms();
        return true;
    }
}
