package org.bromo.bridge;

import org.bromo.device.handles.Backlog;
import org.bromo.device.handles.Messengers;
import org.bromo.device.memory.Pages;
import org.bromo.device.wsi.WindowSystem;
import org.bromo.pipeline.jdk.AotCache;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The shared library loads this class, registers its native methods, and sends every command through it. */
final class Bridge implements Messengers, Pages, WindowSystem {
    /** A reserve that is given up when the heap is first full, so that the code that reports this can be loaded. */
    @SuppressWarnings("UnusedVariable")
    private static byte @Nullable [] reserve = new byte[128 << 10];

    static {
        Bridge bridge = new Bridge();
        Messengers.install(bridge);
        Pages.install(bridge);
        WindowSystem.install(bridge);
        if (AotCache.isTraining()) {
            Training.loadEveryClass();
        }
    }

    private Bridge() {}

    /**
     * Runs a command on its arguments, eight bytes each, and leaves its result in place of the first. Always returns
     * true: JNI gives C false only if even reporting a fault has thrown.
     */
    static boolean call(int command, long slots) {
        long result;
        try {
            result = Dispatch.run(command, slots);
        } catch (Throwable fault) {
            if (fault instanceof OutOfMemoryError) {
                reserve = null;
            }
            result = Dispatch.fail(command, slots, fault);
        }
        Native.putLong(slots, result);
        return true;
    }

    /** Runs the commands that C has left in a command buffer's backlog. */
    static void catchUp(long commandBuffer) {
        long end = Backlog.take(commandBuffer);
        for (long entry = commandBuffer + Backlog.ENTRIES; entry < end; entry += Native.getInt(entry + Integer.BYTES)) {
            call(Native.getInt(entry), entry + Long.BYTES);
        }
    }

    @Override
    public native long map(long bytes);

    @Override
    public native void unmap(long address, long bytes);

    @Override
    public native long room(long held);

    @Override
    public native long windowSize(long surface);

    @Override
    public native void show(long surface, long pixels, int rowPitch, int height);

    @Override
    public native void deliver(long physicalDevice, int severity, int types, long data);
}
