package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.*;
import static org.bromo.pipeline.jdk.IntMaxOps.copyFours;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Int256Ops;
import org.bromo.pipeline.jdk.Native;

/** The loops of scatters in which neighbouring lanes, or the stores of one lane, write neighbouring words. */
public final class SimdStores {
    /** The offsets of eight neighbouring words from the first of them. */
    private static final int[] WORD_OFFSETS = {0, 4, 8, 12, 16, 20, 24, 28};

    private SimdStores() {}

    /**
     * Stores up to 64 lanes in order, each eight at once if their offsets are those of neighbouring words.
     *
     * @param valid the bound below which an offset is in range
     */
    public static void words(
            long base, long valid, int[] offsets, int displacement, int[] mask, Object data, int first, int end) {
        Objects.requireNonNull(data);
        Objects.requireNonNull(mask);
        long waiting = 0;
        for (int lane = first; lane < end; lane += Int256Ops.LANES) {
            IntVector live = Int256Ops.load(mask, lane);
            int chosen = Int256Ops.equal(live, Int256Ops.broadcast(-1));
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            IntVector neighbours = Int256Ops.add(Int256Ops.broadcast(offsets[lane]), Int256Ops.load(WORD_OFFSETS, 0));
            if (Int256Ops.equal(Int256Ops.load(offsets, lane), neighbours) == Int256Ops.ALL && offset + 28 < valid) {
                if (waiting != 0) {
                    ScalarScatter.words(base, valid, offsets, displacement, data, first, waiting);
                    waiting = 0;
                }
                // On AMD's processors a masked store takes twenty times as long as a plain one.
                if (chosen == Int256Ops.ALL) {
                    Int256Ops.store(base + offset, Int256Ops.loadBits(data, lane));
                } else {
                    Int256Ops.storeIf(live, base + offset, Int256Ops.loadBits(data, lane));
                }
            } else {
                waiting |= (long) chosen << (lane - first);
            }
        }
        if (waiting != 0) {
            ScalarScatter.words(base, valid, offsets, displacement, data, first, waiting);
        }
    }

    /** Stores each lane's word in a row that begins with lane 0, and rewrites the words of the lanes outside the mask. */
    public static void row(long address, int[] mask, Object data, int first, int end) {
        Objects.requireNonNull(data);
        Objects.requireNonNull(mask);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector old = load(address + 4L * lane);
            store(address + 4L * lane, xor(old, and(xor(old, loadBits(data, lane)), load(mask, lane))));
        }
    }

    /**
     * Adds the displacement to each offset. Every sum in the mask must be below {@code valid}, and agree with
     * {@code phase} in the bits of {@code alignment}.
     *
     * @return the lane before which all are in the mask, or -1 if a sum is at fault
     */
    public static int place(
            int[] placed,
            int[] offsets,
            int displacement,
            int[] mask,
            int valid,
            int alignment,
            int phase,
            int first,
            int end) {
        Objects.requireNonNull(placed);
        Objects.requireNonNull(offsets);
        Objects.requireNonNull(mask);
        int faults = 0;
        int full = end;
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector sum = add(load(offsets, lane), ints(displacement));
            IntVector live = load(mask, lane);
            // A lane that is askew sets the sign bit, and so counts as out of range.
            IntVector askew = sub(ints(0), and(xor(sum, ints(phase)), ints(alignment)));
            faults |= notBelow(and(or(sum, askew), live), ints(valid));
            full = Math.min(full, lane + ((notBelow(ints(0), live) - 1) >>> 31 << 16));
            store(placed, lane, sum);
        }
        return full | (-faults >> 31);
    }

    /**
     * Stores a staged record of two words at each offset that {@link #place} has checked. From the lane {@code full} on,
     * a lane outside the mask stores nowhere. Four addresses are found at a time, because a load waits for those of all
     * earlier stores.
     */
    public static void pairs(
            long base, int[] placed, int[] mask, long nowhere, long records, int first, int full, int end) {
        Objects.requireNonNull(placed);
        Objects.requireNonNull(mask);
        long stride = opaque(4);
        for (long lane = first; lane < full; lane += stride) {
            Records.putPairs(
                    records + 8 * lane,
                    base + Native.word(placed, lane),
                    base + Native.word(placed, lane + 1),
                    base + Native.word(placed, lane + 2),
                    base + Native.word(placed, lane + 3));
        }
        for (long lane = full; lane < end; lane += stride) {
            Records.putPairs(
                    records + 8 * lane,
                    Records.orNowhere(base, placed, mask, nowhere, lane),
                    Records.orNowhere(base, placed, mask, nowhere, lane + 1),
                    Records.orNowhere(base, placed, mask, nowhere, lane + 2),
                    Records.orNowhere(base, placed, mask, nowhere, lane + 3));
        }
    }

    /** Stores staged records of four words, in the way of {@link #pairs}. */
    public static void quads(
            long base, int[] placed, int[] mask, long nowhere, long records, int first, int full, int end) {
        Objects.requireNonNull(placed);
        Objects.requireNonNull(mask);
        long stride = opaque(4);
        for (long lane = first; lane < full; lane += stride) {
            copyFours(
                    records + 16 * lane,
                    base + Native.word(placed, lane),
                    base + Native.word(placed, lane + 1),
                    base + Native.word(placed, lane + 2),
                    base + Native.word(placed, lane + 3));
        }
        for (long lane = full; lane < end; lane += stride) {
            copyFours(
                    records + 16 * lane,
                    Records.orNowhere(base, placed, mask, nowhere, lane),
                    Records.orNowhere(base, placed, mask, nowhere, lane + 1),
                    Records.orNowhere(base, placed, mask, nowhere, lane + 2),
                    Records.orNowhere(base, placed, mask, nowhere, lane + 3));
        }
    }
}
