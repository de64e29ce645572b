package org.bromo.device.memory;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the program's device memory, and refuses more while the renderer still has room for its own needs. */
public final class MemoryBudget {
    /** The most bytes that may be given out before the system is asked again how much room it has. */
    private static final long MOST_UNASKED = 16 << 20;

    private static final AtomicLong USED = new AtomicLong();
    private static final AtomicLong RESERVED = new AtomicLong();

    private static long unasked;

    private MemoryBudget() {}

    /** Returns the bytes of device memory in all of the program's heaps. */
    public static long used() {
        return USED.get();
    }

    /** Returns how many more bytes fit the renderer's limits. */
    public static long room() {
        return Pages.current().room(used() + RESERVED.get());
    }

    static void count(long bytes) {
        USED.addAndGet(bytes);
    }

    static void countReserved(long bytes) {
        RESERVED.addAndGet(bytes);
    }

    /** Throws {@link OutOfMemoryError} unless that many more bytes fit. */
    static synchronized void admit(long bytes) {
        if (bytes > unasked) {
            unasked = Math.min(room(), bytes + MOST_UNASKED);
        }
        if (bytes > unasked) {
            throw new OutOfMemoryError("the limits of this process leave room for " + unasked + " bytes");
        }
        unasked -= bytes;
    }
}
