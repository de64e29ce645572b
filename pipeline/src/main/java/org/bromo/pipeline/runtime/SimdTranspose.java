package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.LANES;
import static org.bromo.pipeline.jdk.IntMaxOps.and;
import static org.bromo.pipeline.jdk.IntMaxOps.ints;
import static org.bromo.pipeline.jdk.IntMaxOps.load;
import static org.bromo.pipeline.jdk.IntMaxOps.loadBits;
import static org.bromo.pipeline.jdk.IntMaxOps.opaque;
import static org.bromo.pipeline.jdk.IntMaxOps.or;
import static org.bromo.pipeline.jdk.IntMaxOps.permute;
import static org.bromo.pipeline.jdk.IntMaxOps.permuteTwo;
import static org.bromo.pipeline.jdk.IntMaxOps.shl;
import static org.bromo.pipeline.jdk.IntMaxOps.shr;
import static org.bromo.pipeline.jdk.IntMaxOps.store;
import static org.bromo.pipeline.jdk.IntMaxOps.storeBits;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Native;

/**
 * Converts between an array of records, one for each lane, and registers of ints or floats that each hold one word of
 * all records. Every loop does whole vectors, and so may pass the end of its range.
 */
public final class SimdTranspose {
    // These four permutations take the even or the odd words of two vectors, or zip their lower or upper halves.
    private static final int[] EVEN = new int[LANES];
    private static final int[] ODD = new int[LANES];
    private static final int[] LOWER = new int[LANES];
    private static final int[] UPPER = new int[LANES];

    /** The offset of each lane's record, where records of four words follow one another. */
    static final int[] QUAD_OFFSETS = new int[RegisterFile.MAX_LANES];

    static {
        for (int lane = 0; lane < QUAD_OFFSETS.length; lane++) {
            QUAD_OFFSETS[lane] = 16 * lane;
        }
        for (int lane = 0; lane < LANES; lane++) {
            EVEN[lane] = 2 * lane;
            ODD[lane] = 2 * lane + 1;
            LOWER[lane] = lane / 2 + lane % 2 * LANES;
            UPPER[lane] = LOWER[lane] + LANES / 2;
        }
    }

    private SimdTranspose() {}

    public static void unzip(Object a, Object b, long records, int first, int end) {
        Objects.requireNonNull(a);
        Objects.requireNonNull(b);
        IntVector even = load(EVEN, 0);
        IntVector odd = load(ODD, 0);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector left = load(records + 8L * lane);
            IntVector right = load(records + 8L * lane + 4L * LANES);
            storeBits(a, lane, permuteTwo(left, right, even));
            storeBits(b, lane, permuteTwo(left, right, odd));
        }
    }

    public static void zip(long records, Object a, Object b, int first, int end) {
        Objects.requireNonNull(a);
        Objects.requireNonNull(b);
        IntVector lower = load(LOWER, 0);
        IntVector upper = load(UPPER, 0);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector firsts = loadBits(a, lane);
            IntVector seconds = loadBits(b, lane);
            store(records + 8L * lane, permuteTwo(firsts, seconds, lower));
            store(records + 8L * lane + 4L * LANES, permuteTwo(firsts, seconds, upper));
        }
    }

    /**
     * Loads four words for each lane. Each quarter of a vector's lanes has its records side by side, from the offset of
     * its first lane on.
     *
     * @param valid the bound below which an offset must be for a whole vector to be in range
     * @return the first lane of the vector that is out of range, or {@code end}
     */
    public static int unzipFour(
            Object a,
            Object b,
            Object c,
            Object d,
            int[] offsets,
            long base,
            long valid,
            int displacement,
            int first,
            int end) {
        Objects.requireNonNull(a);
        Objects.requireNonNull(b);
        Objects.requireNonNull(c);
        Objects.requireNonNull(d);
        Objects.requireNonNull(offsets);
        IntVector even = load(EVEN, 0);
        IntVector odd = load(ODD, 0);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            long at0 = (Native.word(offsets, lane) + displacement) & 0xffffffffL;
            long at1 = (Native.word(offsets, (long) lane + LANES / 4) + displacement) & 0xffffffffL;
            long at2 = (Native.word(offsets, (long) lane + LANES / 2) + displacement) & 0xffffffffL;
            long at3 = (Native.word(offsets, (long) lane + 3 * LANES / 4) + displacement) & 0xffffffffL;
            if (((at0 - valid) & (at1 - valid) & (at2 - valid) & (at3 - valid)) >= 0) {
                return lane;
            }
            IntVector v0 = load(base + at0);
            IntVector v1 = load(base + at1);
            IntVector v2 = load(base + at2);
            IntVector v3 = load(base + at3);
            IntVector left = permuteTwo(v0, v1, even);
            IntVector right = permuteTwo(v2, v3, even);
            storeBits(a, lane, permuteTwo(left, right, even));
            storeBits(c, lane, permuteTwo(left, right, odd));
            left = permuteTwo(v0, v1, odd);
            right = permuteTwo(v2, v3, odd);
            storeBits(b, lane, permuteTwo(left, right, even));
            storeBits(d, lane, permuteTwo(left, right, odd));
        }
        return end;
    }

    public static void zipFour(long records, Object a, Object b, Object c, Object d, int first, int end) {
        Objects.requireNonNull(a);
        Objects.requireNonNull(b);
        Objects.requireNonNull(c);
        Objects.requireNonNull(d);
        IntVector lower = load(LOWER, 0);
        IntVector upper = load(UPPER, 0);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector firsts = loadBits(a, lane);
            IntVector seconds = loadBits(b, lane);
            IntVector thirds = loadBits(c, lane);
            IntVector fourths = loadBits(d, lane);
            long at = records + 16L * lane;
            IntVector evens = permuteTwo(firsts, thirds, lower);
            IntVector odds = permuteTwo(seconds, fourths, lower);
            store(at, permuteTwo(evens, odds, lower));
            store(at + 4L * LANES, permuteTwo(evens, odds, upper));
            evens = permuteTwo(firsts, thirds, upper);
            odds = permuteTwo(seconds, fourths, upper);
            store(at + 8L * LANES, permuteTwo(evens, odds, lower));
            store(at + 12L * LANES, permuteTwo(evens, odds, upper));
        }
    }

    /** Gives each lane its record of one or two bytes, as an unsigned number. */
    public static void widen(int[] to, long records, int bytes, int end) {
        Objects.requireNonNull(to);
        IntVector bits = shl(load(RegisterFile.LANE_INDICES, 0), 2 + bytes);
        IntVector words = shr(bits, 5);
        IntVector shifts = and(bits, ints(31));
        IntVector kept = ints((1 << (8 * bytes)) - 1);
        for (int lane = 0, stride = opaque(LANES); lane < end; lane += stride) {
            store(to, lane, and(shr(permute(load(records + (long) bytes * lane), words), shifts), kept));
        }
    }

    /**
     * Packs the low bits of each two neighbouring words into one word, in place. Once makes records of two bytes, and
     * once with 8 bits and then with 16 makes records of one.
     */
    public static void pack(long words, int bits, int count) {
        IntVector even = load(EVEN, 0);
        IntVector odd = load(ODD, 0);
        IntVector kept = ints((1 << bits) - 1);
        for (int word = 0, stride = opaque(2 * LANES); word < count; word += stride) {
            IntVector left = and(load(words + 4L * word), kept);
            IntVector right = and(load(words + 4L * word + 4L * LANES), kept);
            store(words + 2L * word, or(permuteTwo(left, right, even), shl(permuteTwo(left, right, odd), bits)));
        }
    }
}
