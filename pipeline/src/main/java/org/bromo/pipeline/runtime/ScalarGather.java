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
    /** A lane that is masked off or out of its own range reads these zeros. */
    private static final long ZEROS = Native.allocate(8);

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

    /** Loads 8 bytes for each lane into a register of longs or doubles. */
    static void wide(Object to, int[] offsets, long base, long valid, int displacement, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(offsets);
        for (long lane = first; lane < end; lane += 2) {
            long a = (Native.word(offsets, lane) + displacement) & 0xffffffffL;
            long b = (Native.word(offsets, lane + 1) + displacement) & 0xffffffffL;
            Native.setWide(to, lane, a < valid ? Native.getLong(base + a) : 0);
            Native.setWide(to, lane + 1, b < valid ? Native.getLong(base + b) : 0);
        }
    }

    /** Loads 1, 2, 4 or 8 bytes from each lane's own range. A lane outside the mask gets zero. */
    static void fromRanges(
            Object to, LaneRanges ranges, int[] offsets, int displacement, int[] mask, int bytes, int first, int end) {
        long[] bases = Objects.requireNonNull(ranges.bases);
        int[] limits = Objects.requireNonNull(ranges.limits);
        Objects.requireNonNull(to);
        Objects.requireNonNull(offsets);
        Objects.requireNonNull(mask);
        for (long lane = first; lane < end; lane++) {
            long base = Native.wide(bases, lane);
            long offset = (Native.word(offsets, lane) + displacement) & 0xffffffffL;
            long limit = Native.word(limits, lane) & Native.word(mask, lane) & 0xffffffffL;
            long address = base != 0 && offset + bytes <= limit ? base + offset : ZEROS;
            if (bytes == 4) {
                Native.setWord(to, lane, Native.getInt(address));
            } else if (bytes == 8) {
                Native.setWide(to, lane, Native.getLong(address));
            } else {
                Native.setWord(
                        to, lane, bytes == 2 ? Native.getShort(address) & 0xffff : Native.getByte(address) & 0xff);
            }
        }
    }

    /** Keeps only some bits of each word. */
    static void mask(int[] words, int kept, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            words[lane] &= kept;
        }
    }
}
