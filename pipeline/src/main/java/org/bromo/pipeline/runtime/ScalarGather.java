package org.bromo.pipeline.runtime;

import java.util.Objects;
import org.bromo.pipeline.jdk.Native;

/**
 * The scalar loops of gathers, into registers of ints or floats.
 *
 * <p>A loop holds no slow path, since C2 would then spill registers. It stops at the first four lanes with an offset
 * that is not below {@code valid}, and returns the first of them. Offsets stay signed ints, which C2 folds into an
 * address.
 */
public final class ScalarGather {
    private ScalarGather() {}

    private static boolean outside(int offset, int valid) {
        return offset + Integer.MIN_VALUE >= valid + Integer.MIN_VALUE;
    }

    static int words(Object to, int[] offsets, long base, int valid, int displacement, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(offsets);
        for (long lane = first; lane < end; lane += 4) {
            int a = Native.word(offsets, lane) + displacement;
            int b = Native.word(offsets, lane + 1) + displacement;
            int c = Native.word(offsets, lane + 2) + displacement;
            int d = Native.word(offsets, lane + 3) + displacement;
            if (outside(a, valid) || outside(b, valid) || outside(c, valid) || outside(d, valid)) {
                return (int) lane;
            }
            Native.setWord(to, lane, Native.getInt(base + a));
            Native.setWord(to, lane + 1, Native.getInt(base + b));
            Native.setWord(to, lane + 2, Native.getInt(base + c));
            Native.setWord(to, lane + 3, Native.getInt(base + d));
        }
        return end;
    }

    /** Loads two neighbouring words for each lane. */
    static int pairs(
            Object low, Object high, int[] offsets, long base, int valid, int displacement, int first, int end) {
        Objects.requireNonNull(low);
        Objects.requireNonNull(high);
        Objects.requireNonNull(offsets);
        for (long lane = first; lane < end; lane += 4) {
            int a = Native.word(offsets, lane) + displacement;
            int b = Native.word(offsets, lane + 1) + displacement;
            int c = Native.word(offsets, lane + 2) + displacement;
            int d = Native.word(offsets, lane + 3) + displacement;
            if (outside(a, valid) || outside(b, valid) || outside(c, valid) || outside(d, valid)) {
                return (int) lane;
            }
            split(low, high, lane, Native.getLong(base + a), Native.getLong(base + b));
            split(low, high, lane + 2, Native.getLong(base + c), Native.getLong(base + d));
        }
        return end;
    }

    private static void split(Object low, Object high, long lane, long first, long second) {
        Native.setWord(low, lane, (int) first);
        Native.setWord(low, lane + 1, (int) second);
        Native.setWord(high, lane, (int) (first >> 32));
        Native.setWord(high, lane + 1, (int) (second >> 32));
    }

    /** Keeps only some bits of each word. */
    static void mask(int[] words, int kept, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            words[lane] &= kept;
        }
    }
}
