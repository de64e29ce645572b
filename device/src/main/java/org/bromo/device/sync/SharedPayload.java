package org.bromo.device.sync;

import static org.lwjgl.vulkan.VK11.VK_ERROR_INVALID_EXTERNAL_HANDLE;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.ExternalFile;
import org.bromo.device.memory.Releasable;
import org.bromo.pipeline.jdk.Native;

/**
 * A payload in a file, which other devices and processes may have too (Vulkan, "Importing Semaphore Payloads"). They
 * cannot wake this device's monitor, so while something waits here, a thread sleeps on a futex in the file and does that.
 * The monitor guards the file.
 */
public final class SharedPayload extends Payload implements Releasable {
    /** The offsets in the file. The futex counts the changes of the value. */
    public static final int VALUE = 0;

    public static final int SUBMITTED_SIGNALS = 8;
    public static final int CHANGES = 16;
    public static final int TAG = 20;
    public static final int BYTES = 24;

    private static final int OWN_TAG = 0x53594E43;

    /** The thread ends if nothing has waited for this long. */
    private static final long WATCH_NANOSECONDS = 200_000_000;

    private final ExternalFile file;
    private boolean released;
    private boolean isWatched;
    private boolean isWanted;

    private SharedPayload(Monitor monitor, ExternalFile file) {
        super(monitor, 0);
        this.file = file;
    }

    static SharedPayload create(Monitor monitor, long value) {
        ExternalFile file = ExternalFile.create(BYTES);
        Native.putLong(file.address() + VALUE, value);
        Native.putInt(file.address() + TAG, OWN_TAG);
        return new SharedPayload(monitor, file);
    }

    static SharedPayload open(Monitor monitor, int hostDescriptor) {
        ExternalFile file = ExternalFile.open(hostDescriptor, BYTES);
        if (Native.getInt(file.address() + TAG) != OWN_TAG) {
            file.close();
            throw new VulkanException(
                    VK_ERROR_INVALID_EXTERNAL_HANDLE,
                    "file descriptor " + hostDescriptor + " is not that of a semaphore or a fence");
        }
        return new SharedPayload(monitor, file);
    }

    ExternalFile file() {
        return file;
    }

    /** Adds to a word of the file, with a full fence, and returns the sum. A released payload reads as zero. */
    private long add(int offset, long more) {
        synchronized (monitor) {
            return released ? 0 : Native.getAndAdd(file.address() + offset, more) + more;
        }
    }

    @Override
    long value() {
        return add(VALUE, 0);
    }

    @Override
    long countSignals(int more) {
        return add(SUBMITTED_SIGNALS, more);
    }

    @Override
    void set(long newValue) {
        synchronized (monitor) {
            if (!released) {
                Native.putLongVolatile(file.address() + VALUE, newValue);
                var _ = Native.getAndAdd(file.address() + CHANGES, 1);
                file.announceChange(CHANGES);
            }
            monitor.wake();
        }
    }

    @Override
    void watch() {
        isWanted = true;
        if (!isWatched) {
            new Watcher().start();
            isWatched = true;
        }
    }

    @Override
    public void release() {
        synchronized (monitor) {
            released = true;
            file.close();
        }
    }

    @Override
    public boolean isReleased() {
        synchronized (monitor) {
            return released;
        }
    }

    private final class Watcher extends Thread {
        Watcher() {
            super("bromo-payload");
            setDaemon(true);
        }

        @Override
        public void run() {
            while (true) {
                int changes;
                synchronized (monitor) {
                    if (!isWanted || released || monitor.isLost()) {
                        isWatched = false;
                        return;
                    }
                    // Whoever still waits after testing its condition asks again.
                    isWanted = false;
                    changes = Native.getAndAdd(file.address() + CHANGES, 0);
                    monitor.wake();
                }
                file.awaitChange(CHANGES, changes, WATCH_NANOSECONDS);
                monitor.wake();
            }
        }
    }
}
