package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Native;

/**
 * The loops of gathers in which each lane reads four neighbouring words, such as a wide texel or a {@code vec4}.
 *
 * <p>A vector's lanes are first copied into a block of four rows, where lane {@code n} goes to the n/4-th place in row
 * {@code n % 4}. A load that begins a few words into a row then has one word of those lanes in their own positions, so
 * the transposition needs no permutation. Every range of lanes must be a whole number of vectors.
 */
public final class SimdQuadGather {
    /** For each row, the mask of its lanes. */
    private static final int[] ROW_MASKS = new int[4 * LANES];

    static {
        for (int lane = 0; lane < LANES; lane++) {
            ROW_MASKS[lane % 4 * LANES + lane] = -1;
        }
    }

    private SimdQuadGather() {}

    /** Copies each lane's words into the blocks. The offsets must have been checked. */
    public static void copy(int[] blocks, int[] displaced, long base, int first, int end) {
        Objects.requireNonNull(blocks);
        Objects.requireNonNull(displaced);
        for (int lane = first, stride = opaque(4); lane < end; lane += stride) {
            int place = 4 * (lane & -LANES) + (lane & (LANES - 1));
            copyFour(base + Native.word(displaced, lane), blocks, place);
            copyFour(base + Native.word(displaced, lane + 1L), blocks, place + LANES);
            copyFour(base + Native.word(displaced, lane + 2L), blocks, place + 2 * LANES);
            copyFour(base + Native.word(displaced, lane + 3L), blocks, place + 3 * LANES);
        }
    }

    /** Puts one of each lane's four words in a register of ints or floats. */
    public static void transpose(Object to, int[] blocks, int word, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(blocks);
        IntVector a = load(ROW_MASKS, 0);
        IntVector b = load(ROW_MASKS, LANES);
        IntVector c = load(ROW_MASKS, 2 * LANES);
        IntVector d = load(ROW_MASKS, 3 * LANES);
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            int start = 4 * lane + word;
            IntVector low = xor(and(load(blocks, start), a), and(load(blocks, start + LANES - 1), b));
            IntVector high =
                    xor(and(load(blocks, start + 2 * (LANES - 1)), c), and(load(blocks, start + 3 * (LANES - 1)), d));
            storeBits(to, lane, xor(low, high));
        }
    }
}
