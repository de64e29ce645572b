package org.bromo.device.memory;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.bromo.pipeline.jdk.Native;

/** A block of zeroed native memory that only the renderer can reach, aligned for any vector. It belongs to a program. */
public final class Allocation {
    public static final int ALIGNMENT = 64;

    /** Below this, clearing the block is quicker than two system calls and the page faults. */
    private static final long SMALLEST_MAPPING = 128 << 10;

    /** The class's lock guards this set. */
    private static Set<Allocation> live = newSet();

    private final long base;
    private final long bytes;

    /** Throws {@link OutOfMemoryError} when the system has no room. */
    public Allocation(long size) {
        bytes = ALIGNMENT + size;
        base = isMapped() ? Pages.current().map(bytes) : Native.allocate(bytes);
        if (base == 0) {
            throw new OutOfMemoryError("the system refused " + size + " bytes");
        }
        synchronized (Allocation.class) {
            live.add(this);
        }
    }

    private static Set<Allocation> newSet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    /** Allocates memory of a kind that a program can ask for without end, if the {@link MemoryBudget} has room. */
    public static Allocation forProgram(long size) {
        MemoryBudget.admit(ALIGNMENT + size);
        return new Allocation(size);
    }

    /** Frees all that a program has left behind. None of its work may be running. */
    public static synchronized void freeAll() {
        for (Allocation allocation : live) {
            allocation.release();
        }
        live = newSet();
    }

    /** Rounds up to a multiple of a power of two. */
    public static long align(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    public long address() {
        return align(base, ALIGNMENT);
    }

    public void free() {
        synchronized (Allocation.class) {
            live.remove(this);
        }
        release();
    }

    private boolean isMapped() {
        return bytes >= SMALLEST_MAPPING;
    }

    private void release() {
        if (isMapped()) {
            Pages.current().unmap(base, bytes);
        } else {
            Native.free(base);
        }
    }
}
