package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.IntMaxOps;
import org.bromo.pipeline.jdk.Native;

/**
 * The loops of gathers whose offsets have no pattern. Vectors check the offsets and deinterleave pairs of words, which
 * leaves three scalar instructions for each lane. The CPU's gather instructions are no faster. Every range of lanes
 * must be a whole number of vectors.
 */
public final class SimdGather {
    public static final int LANES = IntMaxOps.LANES;

    private static final int[] EVEN_AND_ODD = new int[2 * LANES];

    static {
        for (int lane = 0; lane < LANES; lane++) {
            EVEN_AND_ODD[lane] = 2 * lane;
            EVEN_AND_ODD[LANES + lane] = 2 * lane + 1;
        }
    }

    private SimdGather() {}

    /** Adds the displacement to each offset, and returns whether all sums are below {@code valid}. */
    public static boolean displace(int[] displaced, int[] offsets, int displacement, int valid, int first, int end) {
        Objects.requireNonNull(displaced);
        Objects.requireNonNull(offsets);
        int outside = 0;
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector sum = add(load(offsets, lane), ints(displacement));
            outside |= notBelow(sum, ints(valid));
            store(displaced, lane, sum);
        }
        return outside == 0;
    }

    /**
     * Prefetches by reading for one lane of each quad, and returns a sum that the caller must keep so that C2 keeps the
     * reads. With no store between them, many more of these reads can wait for memory at once than those of a gather.
     */
    public static int prefetch(int[] displaced, long base, int first, int end) {
        Objects.requireNonNull(displaced);
        int sum = 0;
        for (long lane = first, stride = opaque(8); lane < end; lane += stride) {
            sum += Native.getInt(base + Native.word(displaced, lane))
                    + Native.getInt(base + Native.word(displaced, lane + 7));
        }
        return sum;
    }

    /** Loads a word for each lane into a register of ints or floats. The offsets must have been checked. */
    public static void words(Object to, int[] displaced, long base, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(displaced);
        for (long lane = first, stride = opaque(8); lane < end; lane += stride) {
            Native.setWord(to, lane, Native.getInt(base + Native.word(displaced, lane)));
            Native.setWord(to, lane + 1, Native.getInt(base + Native.word(displaced, lane + 1)));
            Native.setWord(to, lane + 2, Native.getInt(base + Native.word(displaced, lane + 2)));
            Native.setWord(to, lane + 3, Native.getInt(base + Native.word(displaced, lane + 3)));
            Native.setWord(to, lane + 4, Native.getInt(base + Native.word(displaced, lane + 4)));
            Native.setWord(to, lane + 5, Native.getInt(base + Native.word(displaced, lane + 5)));
            Native.setWord(to, lane + 6, Native.getInt(base + Native.word(displaced, lane + 6)));
            Native.setWord(to, lane + 7, Native.getInt(base + Native.word(displaced, lane + 7)));
        }
    }

    /** Loads two words for each lane, side by side. */
    public static void pairs(int[] pairs, int[] displaced, long base, int first, int end) {
        Objects.requireNonNull(pairs);
        Objects.requireNonNull(displaced);
        for (long lane = first, stride = opaque(8); lane < end; lane += stride) {
            Native.setPair(pairs, 2 * lane, Native.getLong(base + Native.word(displaced, lane)));
            Native.setPair(pairs, 2 * lane + 2, Native.getLong(base + Native.word(displaced, lane + 1)));
            Native.setPair(pairs, 2 * lane + 4, Native.getLong(base + Native.word(displaced, lane + 2)));
            Native.setPair(pairs, 2 * lane + 6, Native.getLong(base + Native.word(displaced, lane + 3)));
            Native.setPair(pairs, 2 * lane + 8, Native.getLong(base + Native.word(displaced, lane + 4)));
            Native.setPair(pairs, 2 * lane + 10, Native.getLong(base + Native.word(displaced, lane + 5)));
            Native.setPair(pairs, 2 * lane + 12, Native.getLong(base + Native.word(displaced, lane + 6)));
            Native.setPair(pairs, 2 * lane + 14, Native.getLong(base + Native.word(displaced, lane + 7)));
        }
    }

    /** Puts the first or the second word of each pair in a register of ints or floats. */
    public static void deinterleave(Object to, int[] pairs, int which, int first, int end) {
        Objects.requireNonNull(pairs);
        IntVector lanes = load(EVEN_AND_ODD, which * LANES);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            storeBits(to, lane, permuteTwo(load(pairs, 2 * lane), load(pairs, 2 * lane + LANES), lanes));
        }
    }
}
