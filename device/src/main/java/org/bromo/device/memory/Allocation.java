package org.bromo.device.memory;

import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** A block of zeroed native memory, aligned for any vector. */
public final class Allocation {
    public static final int ALIGNMENT = 64;

    /** Below this, clearing the block is quicker than two system calls and the page faults. */
    private static final long SMALLEST_MAPPING = 128 << 10;

    private static volatile @Nullable Pages installedPages;

    /** The most bytes that may be given out before the system is asked again how much room it has. */
    private static final long MOST_UNASKED = 16 << 20;

    private static long unasked;

    private final @Nullable Pages pages;
    private final long base;
    private final long bytes;

    /** Throws {@link OutOfMemoryError} when the system has no room. */
    public Allocation(long size) {
        bytes = ALIGNMENT + size;
        pages = size >= SMALLEST_MAPPING ? installedPages : null;
        base = pages != null ? pages.map(bytes) : Native.allocate(bytes);
        if (base == 0) {
            throw new OutOfMemoryError("the system refused " + size + " bytes");
        }
    }

    /**
     * Allocates memory of a kind that a program can ask for without end. It is refused while the driver still has room
     * for its own needs.
     */
    public static Allocation forProgram(long size) {
        Pages system = installedPages;
        if (system != null) {
            admit(system, ALIGNMENT + size);
        }
        return new Allocation(size);
    }

    private static synchronized void admit(Pages system, long bytes) {
        if (bytes > unasked) {
            unasked = Math.min(system.room(Heap.usedByProcess()), bytes + MOST_UNASKED);
        }
        if (bytes > unasked) {
            throw new OutOfMemoryError("the limits of this process leave room for " + unasked + " bytes");
        }
        unasked -= bytes;
    }

    static void usePages(Pages pages) {
        installedPages = pages;
    }

    /** Rounds up to a multiple of a power of two. */
    public static long align(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    public long address() {
        return align(base, ALIGNMENT);
    }

    public void free() {
        if (pages != null) {
            pages.unmap(base, bytes);
        } else {
            Native.free(base);
        }
    }
}
