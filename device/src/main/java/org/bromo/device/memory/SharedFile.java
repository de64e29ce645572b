package org.bromo.device.memory;

import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.bromo.device.capabilities.SparseBlock;

/**
 * Gives out ranges of the sparse file that holds all of a program's device memory. One file serves any number of
 * allocations with one descriptor. A range that is not in use is always zero.
 */
final class SharedFile {
    /** The library gives the positions beyond this to other files, and to its copies of imported memory. */
    static final long BYTES = 1L << 48;

    private static final long PAGE = 4 << 10;
    private static final long HUGE_PAGE = 2 << 20;

    /** Below this, a range shares its pages with its neighbours. A block of a sparse resource must not. */
    private static final long SMALLEST_IN_OWN_PAGES = SparseBlock.BYTES;

    private final TreeMap<Long, Gap> byPosition = new TreeMap<>();
    private final TreeSet<Gap> bySize = new TreeSet<>();

    private record Gap(long position, long bytes) implements Comparable<Gap> {
        long end() {
            return position + bytes;
        }

        @Override
        public int compareTo(Gap other) {
            return bytes != other.bytes ? Long.compare(bytes, other.bytes) : Long.compare(position, other.position);
        }
    }

    SharedFile() {
        add(0, BYTES);
    }

    /** Returns the position of a new range, in the smallest gap that is sure to hold it. */
    synchronized long take(long size) {
        long bytes = padded(size);
        long alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : bytes >= SMALLEST_IN_OWN_PAGES ? PAGE : Allocation.ALIGNMENT;
        Gap gap = bySize.ceiling(new Gap(0, bytes + alignment - Allocation.ALIGNMENT));
        if (gap == null) {
            throw new OutOfMemoryError("the shared memory is full");
        }
        long position = Allocation.align(gap.position, alignment);
        remove(gap);
        add(gap.position, position);
        add(position + bytes, gap.end());
        return position;
    }

    synchronized void giveBack(long position, long size) {
        long end = position + padded(size);
        long gapStart = position;
        long gapEnd = end;
        Map.Entry<Long, Gap> before = byPosition.lowerEntry(position);
        if (before != null && before.getValue().end() == position) {
            gapStart = before.getKey();
            remove(before.getValue());
        }
        Gap after = byPosition.get(end);
        if (after != null) {
            gapEnd = after.end();
            remove(after);
        }
        // The pages at both ends go too, if this range was the last one in them.
        long first = Math.max(gapStart, position & -PAGE);
        Pages.current().discard(first, Math.min(gapEnd, Allocation.align(end, PAGE)) - first);
        add(gapStart, gapEnd);
    }

    private static long padded(long size) {
        return Allocation.align(Math.max(size, 1), Allocation.ALIGNMENT);
    }

    private void add(long start, long end) {
        if (start < end) {
            Gap gap = new Gap(start, end - start);
            byPosition.put(start, gap);
            bySize.add(gap);
        }
    }

    private void remove(Gap gap) {
        byPosition.remove(gap.position);
        bySize.remove(gap);
    }
}
