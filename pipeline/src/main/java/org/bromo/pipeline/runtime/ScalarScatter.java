package org.bromo.pipeline.runtime;

import java.util.Objects;
import org.bromo.pipeline.jdk.Native;

/** The scalar loops of scatters. */
final class ScalarScatter {
    private ScalarScatter() {}

    /**
     * Stores a word for the lanes whose bits are set, where bit 0 is lane {@code first}. A branch on each lane would
     * often be mispredicted.
     */
    static void words(long base, long valid, int[] offsets, int displacement, Object data, int first, long lanes) {
        Objects.requireNonNull(offsets);
        Objects.requireNonNull(data);
        if (lanes == -1) {
            for (long lane = first; lane < first + Long.SIZE; lane += 4) {
                int a = Native.word(offsets, lane) + displacement;
                int b = Native.word(offsets, lane + 1) + displacement;
                int c = Native.word(offsets, lane + 2) + displacement;
                int d = Native.word(offsets, lane + 3) + displacement;
                word(base, valid, a, Native.word(data, lane));
                word(base, valid, b, Native.word(data, lane + 1));
                word(base, valid, c, Native.word(data, lane + 2));
                word(base, valid, d, Native.word(data, lane + 3));
            }
            return;
        }
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            long lane = (long) first + Long.numberOfTrailingZeros(rest);
            word(base, valid, Native.word(offsets, lane) + displacement, Native.word(data, lane));
        }
    }

    private static void word(long base, long valid, int offset, int bits) {
        if ((offset & 0xffffffffL) < valid) {
            Native.putInt(base + (offset & 0xffffffffL), bits);
        }
    }

    /** Stores 1, 2, 4 or 8 bytes at each lane's address. */
    static void at(long[] addresses, Object data, int bytes, int first, int end) {
        Objects.requireNonNull(data);
        for (int lane = first; lane < end; lane++) {
            if (bytes == 1) {
                Native.putByte(addresses[lane], (byte) Native.word(data, lane));
            } else if (bytes == 2) {
                Native.putShort(addresses[lane], (short) Native.word(data, lane));
            } else if (bytes == 4) {
                Native.putInt(addresses[lane], Native.word(data, lane));
            } else {
                Native.putLong(addresses[lane], Native.wide(data, lane));
            }
        }
    }
}
