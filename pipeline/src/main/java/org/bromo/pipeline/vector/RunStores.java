package org.bromo.pipeline.vector;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.run.Scatter;

/** Scatters in which neighbouring lanes write neighbouring words. */
public final class RunStores {
    private RunStores() {}

    /**
     * Stores up to 64 lanes in order, each eight at once if their offsets are those of neighbouring words.
     *
     * @param valid the offsets that are in range are those below this
     */
    public static void store(
            long base, long valid, int[] offsets, int displacement, int[] mask, Object data, int first, int end) {

        Objects.requireNonNull(mask);
        long waiting = 0;
        for (int lane = first; lane < end; lane += Eights.LANES) {
            IntVector live = Eights.load(mask, lane);
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            IntVector neighbours = Eights.add(Eights.broadcast(offsets[lane]), Eights.load(Eights.WORD_OFFSETS, 0));
            if (Eights.equal(Eights.load(offsets, lane), neighbours) == Eights.ALL && offset + 28 < valid) {
                if (waiting != 0) {
                    Scatter.storeEach(base, valid, offsets, displacement, data, first, waiting);
                    waiting = 0;
                }
                Eights.storeIf(live, base + offset, Eights.loadBits(data, lane));
            } else {
                waiting |= (long) Eights.equal(live, Eights.broadcast(-1)) << (lane - first);
            }
        }
        Scatter.storeEach(base, valid, offsets, displacement, data, first, waiting);
    }
}
