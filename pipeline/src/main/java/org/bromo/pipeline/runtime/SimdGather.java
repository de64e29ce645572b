package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.*;
import static org.bromo.pipeline.jdk.IntMaxOps.copyFour;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Native;

/**
 * The loops of gathers whose offsets have no pattern. Vectors check the offsets and deinterleave pairs of words, which
 * leaves three scalar instructions for each lane. The CPU's gather instructions are no faster. Every range of lanes
 * must be a whole number of vectors.
 */
public final class SimdGather {
    /** The bytes from the even lanes' pairs to those of the odd lanes. */
    private static final int ODD = 4 * (RegisterFile.MAX_LANES + 80);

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

    /** Stages two words for each lane. A pair begins at its lane's word, in the even or the {@link #ODD} part. */
    public static void pairs(long pairs, int[] displaced, long base, int first, int end) {
        Objects.requireNonNull(displaced);
        for (long lane = first, stride = opaque(8); lane < end; lane += stride) {
            long at = pairs + 4 * lane;
            Native.putLong(at, Native.getLong(base + Native.word(displaced, lane)));
            Native.putLong(at + 8, Native.getLong(base + Native.word(displaced, lane + 2)));
            Native.putLong(at + 16, Native.getLong(base + Native.word(displaced, lane + 4)));
            Native.putLong(at + 24, Native.getLong(base + Native.word(displaced, lane + 6)));
            Native.putLong(at + (ODD + 4), Native.getLong(base + Native.word(displaced, lane + 1)));
            Native.putLong(at + (ODD + 12), Native.getLong(base + Native.word(displaced, lane + 3)));
            Native.putLong(at + (ODD + 20), Native.getLong(base + Native.word(displaced, lane + 5)));
            Native.putLong(at + (ODD + 28), Native.getLong(base + Native.word(displaced, lane + 7)));
        }
    }

    /**
     * Puts the words of each pair in two registers of ints or floats. The layout of the pairs lets blends do that,
     * which on AVX2 are far cheaper than permutations of two vectors.
     */
    public static void deinterleave(Object low, Object high, long pairs, int first, int end) {
        Objects.requireNonNull(low);
        Objects.requireNonNull(high);
        IntVector odd = load(ODD_LANES, 0);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            long at = pairs + 4L * lane;
            IntVector lows = load(at);
            IntVector highs = load(at + 4);
            lows = xor(lows, and(xor(lows, load(at + ODD)), odd));
            highs = xor(highs, and(xor(highs, load(at + (ODD + 4))), odd));
            storeBits(low, lane, lows);
            storeBits(high, lane, highs);
        }
    }

    /** Stages four words for each lane, in the order of the lanes. The offsets must have been checked. */
    public static void quads(long records, int[] displaced, long base, int first, int end) {
        Objects.requireNonNull(displaced);
        for (long lane = first, stride = opaque(4); lane < end; lane += stride) {
            long at = records + 16 * lane;
            copyFour(base + Native.word(displaced, lane), at);
            copyFour(base + Native.word(displaced, lane + 1), at + 16);
            copyFour(base + Native.word(displaced, lane + 2), at + 32);
            copyFour(base + Native.word(displaced, lane + 3), at + 48);
        }
    }

    /**
     * Makes zero of each offset that is not below {@code valid}, and notes in {@code inside} which lanes keep theirs.
     * Returns false if part of such a lane's load may be inside.
     *
     * @param slack by how many bytes a lane may pass an end of the range and still have a value inside
     */
    public static boolean confine(int[] displaced, int[] inside, int valid, int slack, int first, int end) {
        Objects.requireNonNull(displaced);
        Objects.requireNonNull(inside);
        int near = 0;
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector offsets = load(displaced, lane);
            IntVector kept = below(offsets, ints(valid));
            near |= notBelow(offsets, ints(valid)) & notBelow(ints(valid - 1 + 2 * slack), add(offsets, ints(slack)));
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
