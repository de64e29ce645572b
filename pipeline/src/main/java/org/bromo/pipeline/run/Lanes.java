package org.bromo.pipeline.run;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.vector.MaskScan;

/** The blocks of a batch that hold a live lane, as ascending ranges. Lanes outside them are never touched. */
public final class Lanes {
    /** The lanes for which a long has a bit each eight. */
    private static final int HALF = 512;

    private static final SharedVectorCode MASK_SCAN = new SharedVectorCode() {
        @Override
        protected void exercise(Object register) {
            MaskScan.eights(Frame.LANE_INDICES, 0, 64);
        }
    };

    /** Pairs of a first lane and an end. */
    public final int[] bounds = new int[Frame.MAX_LANES / 8 + 2];

    /** How many elements of {@link #bounds} are in use. */
    public int size;

    /** So many lanes, rounded up to whole blocks. */
    public void cover(int first, int count, int block) {
        bounds[0] = first;
        bounds[1] = first + ((count + block - 1) & -block);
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
        boolean vectors = MASK_SCAN.isReady(outer.span());
        for (int range = 0; range < outer.size; range += 2) {
            int first = outer.bounds[range];
            int end = outer.bounds[range + 1];
            low |= eights(mask, first, Math.min(end, HALF), vectors);
            if (end > HALF) {
                high |= eights(mask, Math.max(first, HALF), end, vectors);
            }
        }
        size = 0;
        append(low, 0, block);
        append(high, HALF, block);
        return size > 0;
    }

    private static long eights(int[] mask, int first, int end, boolean vectors) {
        if (vectors) {
            return MaskScan.eights(mask, first, end);
        }
        long bits = 0;
        for (int lane = first; lane < end; lane += 8) {
            long any = Native.pair(mask, lane)
                    | Native.pair(mask, lane + 2)
                    | Native.pair(mask, lane + 4)
                    | Native.pair(mask, lane + 6);
            bits |= ((any | -any) >>> 63) << (lane >> 3);
        }
        return bits;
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
