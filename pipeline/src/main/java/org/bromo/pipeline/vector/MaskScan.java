package org.bromo.pipeline.vector;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/** Finds the blocks of a mask that have a lane. */
public final class MaskScan {
    private MaskScan() {}

    /** A bit for each eight lanes of a range, at their number modulo 64. */
    public static long eights(int[] mask, int first, int end) {
        Objects.requireNonNull(mask);
        IntVector none = Eights.broadcast(0);
        long bits = 0;
        for (int lane = first; lane < end; lane += Eights.LANES) {
            bits |= (long) ((Eights.equal(Eights.load(mask, lane), none) - Eights.ALL) >>> 31) << (lane >> 3);
        }
        return bits;
    }
}
