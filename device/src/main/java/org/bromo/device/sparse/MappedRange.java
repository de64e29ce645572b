package org.bromo.device.sparse;

import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;

import java.util.concurrent.atomic.AtomicInteger;
import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.DeviceMemory;
import org.jspecify.annotations.Nullable;

/**
 * A sparse buffer, or a sparse image that must be fully bound. Its blocks are runs of bytes, so the bound memory is
 * mapped over them.
 */
final class MappedRange extends SparseRange {
    /** Linux gives a process 65,530 mappings by default, and the JVM dies if it cannot get one. */
    private static final int MOST_SEAMS = 40_000;

    /** The number of places in all of the process's ranges where one mapping ends and another begins. */
    private static final AtomicInteger SEAMS = new AtomicInteger();

    MappedRange(long size) {
        super(size, (int) Math.ceilDiv(size, SparseBlock.BYTES), Integer.numberOfTrailingZeros(SparseBlock.BYTES));
    }

    /**
     * Where freed memory is unbound, whole mappings are replaced. That adds no seam, so only the program's own binds
     * can fail.
     */
    @Override
    void bind(int first, int count, @Nullable DeviceMemory memory, long home) {
        int end = first + count;
        long lastHome = memory == null ? 0 : home + (long) (count - 1) * SparseBlock.BYTES;
        int added = -seams(first, end);
        added += first > 0 && isSeam(memories[first - 1], homes[first - 1], memory, home) ? 1 : 0;
        added += end < blocks() && isSeam(memory, lastHome, memories[end], homes[end]) ? 1 : 0;
        if (SEAMS.addAndGet(added) > MOST_SEAMS && added > 0) {
            SEAMS.addAndGet(-added);
            throw new VulkanException(
                    VK_ERROR_OUT_OF_DEVICE_MEMORY,
                    "sparse resources are bound in over " + MOST_SEAMS
                            + " separate pieces; bind neighbouring blocks to neighbouring memory");
        }
        for (int block = first; block < end; block++) {
            memories[block] = memory;
            homes[block] = memory == null ? 0 : home + (long) (block - first) * SparseBlock.BYTES;
        }
        setResident(offset(first), offset(count), memory != null);
        if (memory == null) {
            blankAround(first, end);
        } else {
            reservation.alias(offset(first), offset(count), home);
        }
    }

    /** Replaces the whole gap, since Linux does not always merge private mappings that have been written to. */
    private void blankAround(int first, int end) {
        int from = first;
        int to = end;
        while (from > 0 && homes[from - 1] == 0) {
            from--;
        }
        while (to < blocks() && homes[to] == 0) {
            to++;
        }
        reservation.blank(offset(from), offset(to - from));
    }

    /** Counts the seams between those blocks, and at both of their ends. */
    private int seams(int first, int end) {
        int seams = 0;
        for (int block = Math.max(first, 1); block <= Math.min(end, blocks() - 1); block++) {
            seams += isSeam(memories[block - 1], homes[block - 1], memories[block], homes[block]) ? 1 : 0;
        }
        return seams;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSeam(
            @Nullable DeviceMemory memory, long home, @Nullable DeviceMemory next, long nextHome) {
        return memory != next || (memory != null && home + SparseBlock.BYTES != nextHome);
    }

    private static long offset(int blocks) {
        return (long) blocks * SparseBlock.BYTES;
    }

    @Override
    void free() {
        SEAMS.addAndGet(-seams(0, blocks()));
        reservation.free();
    }
}
