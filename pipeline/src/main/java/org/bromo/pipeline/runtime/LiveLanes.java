package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;

/**
 * The blocks of a batch that hold a live lane, as one bit for each eight lanes. Lanes outside those blocks are never
 * touched. Fused loops walk the set bits, which costs one mispredicted branch however ragged they are. Kernels take
 * {@link #ranges}.
 */
public final class LiveLanes {
    /** The lanes that one long covers, which are half of the largest batch. */
    static final int HALF = 512;

    /** The masks that keep the lower half of each two, four and eight bits. */
    private static final long[] LOWER = {0x5555555555555555L, 0x3333333333333333L, 0x0f0f0f0f0f0f0f0fL};

    /** The first lane and the end of each range, in turn. {@link #ranges} fills the array. */
    public final int[] bounds = new int[RegisterFile.MAX_LANES / 8 + 2];

    private int size;
    private int origin;
    private long low;
    private long high;

    /** This field and the next have a bit for each eight lanes in which the last mask that was tested has a lane. */
    private long foundLow;

    private long foundHigh;

    /** Makes {@code count} lanes live from {@code first} on, rounded up to whole blocks. */
    public void cover(int first, int count, int block) {
        int whole = (count + block - 1) & -block;
        origin = first;
        low = firstBits(whole);
        high = firstBits(whole - HALF);
        bounds[0] = first;
        bounds[1] = first + whole;
        size = 2;
    }

    private static long firstBits(int lanes) {
        return lanes >= HALF ? -1 : (1L << (Math.max(lanes, 0) >> 3)) - 1;
    }

    public void copy(LiveLanes other) {
        set(other.origin, other.low, other.high);
    }

    private void set(int first, long lowBits, long highBits) {
        origin = first;
        low = lowBits;
        high = highBits;
        size = -1;
    }

    /** Runs a fused loop on the live lanes, and keeps what it found for {@link #narrow}. */
    public void run(VectorLoop loop, RegisterFile registers, int[] arguments, int vectorLanes) {
        foundLow = run(loop, registers, arguments, vectorLanes, origin, low);
        foundHigh = high == 0 ? 0 : run(loop, registers, arguments, vectorLanes, origin + HALF, high);
    }

    private static long run(
            VectorLoop loop, RegisterFile registers, int[] arguments, int vectorLanes, int first, long eights) {
        long found = loop.runVectors(registers, arguments, first, vectorLanes == 16 ? eights & LOWER[0] : eights);
        return vectorLanes == 4 ? found | loop.runVectors(registers, arguments, first + 4, eights) : found;
    }

    /** Finds where a mask has a lane, for {@link #narrow}. It does for kernel calls what a fused loop does itself. */
    public void scan(int[] mask) {
        foundLow = scan(mask, origin, low);
        foundHigh = scan(mask, origin + HALF, high);
    }

    private static long scan(int[] mask, int first, long eights) {
        long found = 0;
        for (long rest = eights; rest != 0; rest &= rest - 1) {
            int lane = first + 8 * Long.numberOfTrailingZeros(rest);
            long any = Native.pair(mask, lane)
                    | Native.pair(mask, lane + 2)
                    | Native.pair(mask, lane + 4)
                    | Native.pair(mask, lane + 6);
            found |= ((any | -any) >> 63) & rest & -rest;
        }
        return found;
    }

    /**
     * Keeps the blocks of {@code outer}, which may be this, where its last test found a lane. Returns whether any is
     * left.
     */
    public boolean narrow(LiveLanes outer, int block) {
        set(outer.origin, wholeBlocks(outer.foundLow, block), wholeBlocks(outer.foundHigh, block));
        return (low | high) != 0;
    }

    private static long wholeBlocks(long eights, int block) {
        long bits = eights;
        for (int step = 0; 16 << step <= block; step++) {
            bits |= ((bits & LOWER[step]) << (1 << step)) | ((bits >>> (1 << step)) & LOWER[step]);
        }
        return bits;
    }

    /** Fills {@link #bounds} with ascending ranges, and returns how many of its elements are in use. */
    public int ranges() {
        if (size < 0) {
            size = 0;
            append(low, origin);
            append(high, origin + HALF);
        }
        return size;
    }

    private void append(long eights, int first) {
        long left = eights;
        while (left != 0) {
            long carried = left + Long.lowestOneBit(left);
            bounds[size++] = first + 8 * Long.numberOfTrailingZeros(left);
            bounds[size++] = first + 8 * Long.numberOfTrailingZeros(carried);
            left &= carried;
        }
    }

    /** Returns the first live lane that is in a mask, or -1 if there is none. */
    int first(int[] mask) {
        for (int range = 0, used = ranges(); range < used; range += 2) {
            for (int lane = bounds[range]; lane < bounds[range + 1]; lane++) {
                if (mask[lane] != 0) {
                    return lane;
                }
            }
        }
        return -1;
    }

    /** Returns the number of lanes in all live blocks. */
    public int count() {
        return 8 * (Long.bitCount(low) + Long.bitCount(high));
    }
}
