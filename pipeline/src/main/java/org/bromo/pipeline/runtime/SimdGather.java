package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Native;

/**
 * The loops of gathers whose offsets have no pattern. Vectors check the offsets and deinterleave pairs of words, which
 * leaves three scalar instructions for each lane. The CPU's gather instructions are no faster. Every range of lanes
 * must be a whole number of vectors.
 */
public final class SimdGather {
    /** The place of the odd lanes' pairs in an array of pairs, which begins with those of the even lanes. */
    static final int ODD = RegisterFile.MAX_LANES + 80;

    private static final int[] ODD_LANES = new int[LANES];

    static {
        for (int lane = 0; lane < LANES; lane++) {
            ODD_LANES[lane] = -(lane & 1);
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

    /** Loads two words for each lane. A pair begins at its lane's index, in the even or the {@link #ODD} part. */
    public static void pairs(int[] pairs, int[] displaced, long base, int first, int end) {
        Objects.requireNonNull(pairs);
        Objects.requireNonNull(displaced);
        for (long lane = first, stride = opaque(8); lane < end; lane += stride) {
            Native.setPair(pairs, lane, Native.getLong(base + Native.word(displaced, lane)));
            Native.setPair(pairs, lane + 2, Native.getLong(base + Native.word(displaced, lane + 2)));
            Native.setPair(pairs, lane + 4, Native.getLong(base + Native.word(displaced, lane + 4)));
            Native.setPair(pairs, lane + 6, Native.getLong(base + Native.word(displaced, lane + 6)));
            Native.setPair(pairs, lane + (ODD + 1), Native.getLong(base + Native.word(displaced, lane + 1)));
            Native.setPair(pairs, lane + (ODD + 3), Native.getLong(base + Native.word(displaced, lane + 3)));
            Native.setPair(pairs, lane + (ODD + 5), Native.getLong(base + Native.word(displaced, lane + 5)));
            Native.setPair(pairs, lane + (ODD + 7), Native.getLong(base + Native.word(displaced, lane + 7)));
        }
    }

    /**
     * Puts the first or the second word of each pair in a register of ints or floats. The layout of the pairs lets a
     * blend do that, which on AVX2 is far cheaper than a permutation of two vectors.
     */
    public static void deinterleave(Object to, int[] pairs, int which, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(pairs);
        IntVector odd = load(ODD_LANES, 0);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector even = load(pairs, lane + which);
            storeBits(to, lane, xor(even, and(xor(even, load(pairs, lane + which + ODD)), odd)));
        }
    }

    /**
     * Makes zero of each offset that is not below {@code valid}, and notes in {@code inside} which lanes keep theirs.
     * Returns false if such a lane comes so near the range's ends that part of its load may be inside.
     */
    public static boolean confine(int[] displaced, int[] inside, int valid, int first, int end) {
        Objects.requireNonNull(displaced);
        Objects.requireNonNull(inside);
        int near = 0;
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector offsets = load(displaced, lane);
            IntVector kept = below(offsets, ints(valid));
            near |= notBelow(offsets, ints(valid)) & notBelow(ints(valid + 10), add(offsets, ints(4)));
            store(displaced, lane, and(offsets, kept));
            store(inside, lane, kept);
        }
        return near == 0;
    }

    /** Makes zero of the lanes of a register that are not inside. */
    public static void keep(Object register, int[] inside, int first, int end) {
        Objects.requireNonNull(register);
        Objects.requireNonNull(inside);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            storeBits(register, lane, and(loadBits(register, lane), load(inside, lane)));
        }
    }
}
