package org.bromo.pipeline.runtime;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Int256Ops;

/** The loop of scatters in which neighbouring lanes write neighbouring words. */
public final class SimdStores {
    /** The offsets of eight neighbouring words from the first of them. */
    private static final int[] WORD_OFFSETS = {0, 4, 8, 12, 16, 20, 24, 28};

    private SimdStores() {}

    /**
     * Stores up to 64 lanes in order, each eight at once if their offsets are those of neighbouring words.
     *
     * @param valid the bound below which an offset is in range
     */
    public static void store(
            long base, long valid, int[] offsets, int displacement, int[] mask, Object data, int first, int end) {

        Objects.requireNonNull(mask);
        long waiting = 0;
        for (int lane = first; lane < end; lane += Int256Ops.LANES) {
            IntVector live = Int256Ops.load(mask, lane);
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            IntVector neighbours = Int256Ops.add(Int256Ops.broadcast(offsets[lane]), Int256Ops.load(WORD_OFFSETS, 0));
            if (Int256Ops.equal(Int256Ops.load(offsets, lane), neighbours) == Int256Ops.ALL && offset + 28 < valid) {
                if (waiting != 0) {
                    Scatter.storeEach(base, valid, offsets, displacement, data, first, waiting);
                    waiting = 0;
                }
                Int256Ops.storeIf(live, base + offset, Int256Ops.loadBits(data, lane));
            } else {
                waiting |= (long) Int256Ops.equal(live, Int256Ops.broadcast(-1)) << (lane - first);
            }
        }
        Scatter.storeEach(base, valid, offsets, displacement, data, first, waiting);
    }
}
