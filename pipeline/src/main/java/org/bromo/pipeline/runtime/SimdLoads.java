package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Int256Ops;
import org.bromo.pipeline.jdk.Native;

/** Gathers in which neighbouring lanes read one word, or words that lie close together. */
public final class SimdLoads {

    /** For each lane, the first of its eight, and then where their window begins. */
    private static final int[] EIGHTS = new int[2 * LANES];

    /** The same for the lanes of quads, whose windows are their rows of pixels. */
    private static final int[] QUAD_ROWS = new int[2 * LANES];

    static {
        for (int lane = 0; lane < LANES; lane++) {
            EIGHTS[lane] = lane & 8;
            EIGHTS[LANES + lane] = 2 * (lane & 8);
            QUAD_ROWS[lane] = lane & 2;
            QUAD_ROWS[LANES + lane] = (lane & 2) * LANES / 2;
        }
    }

    private SimdLoads() {}

    /**
     * Loads each eight lanes with one vector, if they read within it from the first lane's word on. Returns the first
     * lane of the vector that does not, or the end. The range must be whole vectors.
     *
     * @param valid the offsets at which a whole vector is in range are those below this
     */
    public static int loadWindows(
            Object to, int[] offsets, long base, int valid, int displacement, int first, int end) {
        Objects.requireNonNull(offsets);
        IntVector leaders = load(EIGHTS, 0);
        IntVector windows = load(EIGHTS, LANES);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector words = wordsAfter(load(offsets, lane), leaders);
            int lower = Native.word(offsets, lane) + displacement;
            int upper = Native.word(offsets, lane + LANES - 8L) + displacement;
            if ((notBelow(words, ints(LANES)) | (lower | upper) >> 31) != 0 || Math.max(lower, upper) >= valid) {
                return lane;
            }
            IntVector window = load(base + lower);
            storeBits(
                    to,
                    lane,
                    LANES == 8 ? permute(window, words) : weave(window, load(base + upper), add(words, windows)));
        }
        return end;
    }

    /**
     * As {@link #loadWindows}, for a word and the next. The upper and the lower pixels of quads each have a window, as
     * they need in a texture that is not rotated.
     *
     * @param valid the offsets at which a whole vector is in range are those below this
     */
    public static int loadRows(
            int[] low, int[] high, int[] offsets, long base, int valid, int displacement, int first, int end) {
        Objects.requireNonNull(low);
        Objects.requireNonNull(high);
        Objects.requireNonNull(offsets);
        IntVector leaders = load(QUAD_ROWS, 0);
        IntVector windows = load(QUAD_ROWS, LANES);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector words = wordsAfter(load(offsets, lane), leaders);
            int upper = Native.word(offsets, lane) + displacement;
            int lower = Native.word(offsets, lane + 2L) + displacement;
            if ((notBelow(words, ints(LANES - 1)) | (upper | lower) >> 31) != 0 || Math.max(upper, lower) >= valid) {
                return lane;
            }
            IntVector above = load(base + upper);
            IntVector below = load(base + lower);
            IntVector lanes = add(words, windows);
            store(low, lane, weave(above, below, lanes));
            store(high, lane, weave(above, below, add(lanes, ints(1))));
        }
        return end;
    }

    /**
     * Cuts each eight lanes into runs with one offset, and lists the first lane and the offset of each.
     *
     * @return the number of runs
     */
    public static int findRuns(int[] offsets, LiveLanes lanes, int[] runs) {
        Objects.requireNonNull(offsets);
        int count = 0;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int first = lanes.bounds[range], end = lanes.bounds[range + 1]; first < end; first += 64) {
                long starts = 0;
                for (int lane = first, stop = Math.min(first + 64, end); lane < stop; lane += Int256Ops.LANES) {
                    int same = Int256Ops.equal(Int256Ops.load(offsets, lane), Int256Ops.load(offsets, lane + 1));
                    starts |= (long) (~(same << 1) & Int256Ops.ALL) << (lane - first);
                }
                for (; starts != 0; starts &= starts - 1) {
                    int lane = first + Long.numberOfTrailingZeros(starts);
                    Native.setPair(runs, 2L * count++, (long) offsets[lane] << 32 | lane);
                }
            }
        }
        return count;
    }

    /** A run is one whole vector store, and the next overwrites what it wrote past its end. */
    public static void loadRuns(Object to, int[] runs, int count, long base, long valid, int displacement) {

        for (int run = 0; run < count; run++) {
            long pair = Native.pair(runs, 2L * run);
            long offset = Integer.toUnsignedLong((int) (pair >> 32) + displacement);
            Int256Ops.store(to, (int) pair, Int256Ops.broadcast(offset < valid ? Native.getInt(base + offset) : 0));
        }
    }
}
