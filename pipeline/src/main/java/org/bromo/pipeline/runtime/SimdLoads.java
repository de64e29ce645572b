package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Int256Ops;
import org.bromo.pipeline.jdk.Native;

/** The loops of gathers in which neighbouring lanes read one word, or words that lie close together. */
public final class SimdLoads {

    /**
     * Two vectors that give, for each lane, the first lane of its eight, and where their window begins among the loaded
     * words.
     */
    private static final int[] EIGHTS = new int[2 * LANES];

    /** The two vectors of {@link #EIGHTS} for lanes in quads, where each row of pixels has a window. */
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
     * Loads each eight lanes with one vector, if they all read within a vector's length after the first lane's word.
     * The range must be a whole number of vectors.
     *
     * @param valid the bound below which an offset must be for a whole vector to be in range
     * @return the first lane of the vector that does not fit, or {@code end}
     */
    public static int loadWindows(
            Object to, int[] offsets, long base, int valid, int displacement, int first, int end) {
        Objects.requireNonNull(to);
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
                    LANES == 8 ? permute(window, words) : permuteTwo(window, load(base + upper), add(words, windows)));
        }
        return end;
    }

    /** Loads 1 or 2 bytes for each lane, in the way of {@link #loadWindows}. */
    public static int loadNarrow(
            int[] to, int[] offsets, long base, int valid, int displacement, int bytes, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(offsets);
        IntVector leaders = load(EIGHTS, 0);
        IntVector windows = load(EIGHTS, LANES);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector own = load(offsets, lane);
            IntVector after = sub(own, permute(own, leaders));
            int lower = Native.word(offsets, lane) + displacement;
            int upper = Native.word(offsets, lane + LANES - 8L) + displacement;
            int misfits = notBelow(and(after, ints(-4 * LANES | (bytes - 1))), ints(1));
            if ((misfits | (lower | upper) >> 31) != 0 || Math.max(lower, upper) >= valid) {
                return lane;
            }
            IntVector window = load(base + lower);
            IntVector words = LANES == 8
                    ? permute(window, shr(after, 2))
                    : permuteTwo(window, load(base + upper), add(shr(after, 2), windows));
            store(to, lane, and(shr(words, and(shl(after, 3), ints(24))), ints((1 << (8 * bytes)) - 1)));
        }
        return end;
    }

    /**
     * Loads two neighbouring words for each lane, in the way of {@link #loadWindows}. The upper and the lower pixels of
     * the quads each have a window, which suits a texture that is not rotated.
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
            store(low, lane, permuteTwo(above, below, lanes));
            store(high, lane, permuteTwo(above, below, add(lanes, ints(1))));
        }
        return end;
    }

    /**
     * Cuts each eight lanes into stretches with one offset, each of which one broadcast can load, and lists the first
     * lane and the offset of each.
     *
     * @return the number of stretches
     */
    public static int findBroadcasts(int[] offsets, LiveLanes lanes, int[] broadcasts) {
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
                    Native.setPair(broadcasts, 2L * count++, (long) offsets[lane] << 32 | lane);
                }
            }
        }
        return count;
    }

    /**
     * Loads the stretches that {@link #findBroadcasts} has listed. Each stores a whole vector, and the next overwrites
     * what it wrote past its end.
     */
    public static void loadBroadcasts(Object to, int[] broadcasts, int count, long base, long valid, int displacement) {
        Objects.requireNonNull(to);
        for (int index = 0; index < count; index++) {
            long pair = Native.pair(broadcasts, 2L * index);
            long offset = Integer.toUnsignedLong((int) (pair >> 32) + displacement);
            Int256Ops.store(to, (int) pair, Int256Ops.broadcast(offset < valid ? Native.getInt(base + offset) : 0));
        }
    }
}
