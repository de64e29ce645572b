package org.bromo.device.memory;

import org.bromo.pipeline.host.Native;
import org.jspecify.annotations.Nullable;

/** A block of zeroed native memory, aligned for any vector. */
public final class Allocation {
    public static final int ALIGNMENT = 64;

    /** A vector load of the last element may read this far past it. */
    public static final int OVERREAD = 64;

    /** Below this, clearing the block is quicker than two system calls and the page faults. */
    private static final long SMALLEST_MAPPING = 128 << 10;

    private static volatile @Nullable Pages installedPages;

    private final @Nullable Pages pages;
    private final long base;
    private final long bytes;

    /** Throws {@link OutOfMemoryError} when the system has no room. */
    public Allocation(long size) {
        bytes = ALIGNMENT + size + OVERREAD;
        pages = size >= SMALLEST_MAPPING ? installedPages : null;
        base = pages != null ? pages.map(bytes) : Native.allocate(bytes);
        if (base == 0) {
            throw new OutOfMemoryError("the system refused " + size + " bytes");
        }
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
