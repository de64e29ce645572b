package org.bromo.pipeline.run;

import org.bromo.pipeline.host.Native;

/** The blocks of a batch that hold a live lane, as ascending ranges. Lanes outside them are never touched. */
public final class Lanes {
    /** Pairs of a first lane and an end. */
    public final int[] bounds = new int[Frame.MAX_LANES / 8 + 2];

    /** How many elements of {@link #bounds} are in use. */
    public int size;

    /** The first {@code count} lanes, rounded up to whole blocks. */
    public void cover(int count, int block) {
        bounds[0] = 0;
        bounds[1] = (count + block - 1) & -block;
        size = 2;
    }

    public void copy(Lanes other) {
        System.arraycopy(other.bounds, 0, bounds, 0, other.size);
        size = other.size;
    }

    /** Keeps the blocks of {@code outer}, which may be this, where a mask has a lane. Returns whether any is left. */
    public boolean narrow(Lanes outer, int[] mask, int block) {
        long low = 0;
        long high = 0;
        for (int range = 0; range < outer.size; range += 2) {
            int end = outer.bounds[range + 1];
            for (int lane = outer.bounds[range]; lane < end; lane += 8) {
                long any = Native.pair(mask, lane)
                        | Native.pair(mask, lane + 2)
                        | Native.pair(mask, lane + 4)
                        | Native.pair(mask, lane + 6);
                long bit = ((any | -any) >>> 63) << (lane >> 3);
                if (lane < 512) {
                    low |= bit;
                } else {
                    high |= bit;
                }
            }
        }
        size = 0;
        append(low, 0, block);
        append(high, 512, block);
        return size > 0;
    }

    /** Appends the runs of a bit set in which each bit stands for eight lanes. */
    private void append(long eights, int first, int block) {
        long left = eights;
        while (left != 0) {
            long carried = left + Long.lowestOneBit(left);
            int from = (first + 8 * Long.numberOfTrailingZeros(left)) & -block;
            int to = (first + 8 * Long.numberOfTrailingZeros(carried) + block - 1) & -block;
            if (size == 0 || bounds[size - 1] < from) {
                bounds[size] = from;
                size += 2;
            }
            bounds[size - 1] = to;
            left &= carried;
        }
    }

    /** From the first live lane to the last. */
    public int span() {
        return bounds[size - 1] - bounds[0];
    }
}
