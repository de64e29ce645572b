package org.bromo.rasterizer.spans;

import org.bromo.pipeline.jdk.Native;

/**
 * The scalar loops that move texels of 1, 2, 4, 8 or 16 bytes between memory and registers. Each moves at most the first
 * eight bytes of a texel, as a low and a high word. No index is checked.
 */
public final class TexelCopies {
    private static final long LOW = 0xffff_ffffL;

    // These keep the lowest byte, and the lowest two, of each word in a pair.
    private static final long LOW_BYTES = 0x0000_00ff_0000_00ffL;
    private static final long LOW_SHORTS = 0x0000_ffff_0000_ffffL;

    private TexelCopies() {}

    public static void load(long address, int bytes, int[] low, int[] high, long lane) {
        if (bytes > 4) {
            Native.setWord(low, lane, Native.getInt(address));
            Native.setWord(high, lane, Native.getInt(address + 4));
        } else if (bytes == 4) {
            Native.setWord(low, lane, Native.getInt(address));
        } else {
            Native.setWord(low, lane, bytes == 2 ? Native.getShort(address) & 0xffff : Native.getByte(address) & 0xff);
        }
    }

    public static void store(long address, int bytes, int[] low, int[] high, long lane) {
        int word = Native.word(low, lane);
        if (bytes > 4) {
            Native.putLong(address, Integer.toUnsignedLong(word) | (long) Native.word(high, lane) << 32);
        } else if (bytes == 4) {
            Native.putInt(address, word);
        } else if (bytes == 2) {
            Native.putShort(address, (short) word);
        } else {
            Native.putByte(address, (byte) word);
        }
    }

    /** Loads neighbouring texels into neighbouring lanes. */
    public static void loadRow(long address, int bytes, int[] low, int[] high, int first, int count) {
        long end = (long) first + count;
        long lane = first;
        long at = address;
        if (bytes == 4) {
            Native.read(address, low, first, count);
            return;
        }
        for (; bytes > 4 && lane + 1 < end; lane += 2, at += 2L * bytes) {
            long one = Native.getLong(at);
            long other = Native.getLong(at + bytes);
            Native.setPair(low, lane, (one & LOW) | other << 32);
            Native.setPair(high, lane, one >>> 32 | (other & ~LOW));
        }
        for (; bytes == 1 && lane + 3 < end; lane += 4, at += 4) {
            long four = Integer.toUnsignedLong(Native.getInt(at));
            Native.setPair(low, lane, (four & 0xff) | (four & 0xff00) << 24);
            Native.setPair(low, lane + 2, (four >>> 16 & 0xff) | four >>> 24 << 32);
        }
        for (; bytes == 2 && lane + 1 < end; lane += 2, at += 4) {
            long two = Integer.toUnsignedLong(Native.getInt(at));
            Native.setPair(low, lane, (two & 0xffff) | two >>> 16 << 32);
        }
        for (; lane < end; lane++, at += bytes) {
            load(at, bytes, low, high, lane);
        }
    }

    /** Stores neighbouring lanes into neighbouring texels. */
    public static void storeRow(long address, int bytes, int[] low, int[] high, int first, int count) {
        long end = (long) first + count;
        long lane = first;
        long at = address;
        if (bytes == 4) {
            Native.write(low, first, address, count);
            return;
        }
        for (; bytes > 4 && lane + 1 < end; lane += 2, at += 2L * bytes) {
            long lows = Native.pair(low, lane);
            long highs = Native.pair(high, lane);
            Native.putLong(at, (lows & LOW) | highs << 32);
            Native.putLong(at + bytes, lows >>> 32 | (highs & ~LOW));
        }
        for (; bytes == 1 && lane + 3 < end; lane += 4, at += 4) {
            long halves = (Native.pair(low, lane) & LOW_BYTES) | (Native.pair(low, lane + 2) & LOW_BYTES) << 16;
            Native.putInt(at, (int) (halves | halves >>> 24));
        }
        for (; bytes == 2 && lane + 1 < end; lane += 2, at += 4) {
            long two = Native.pair(low, lane) & LOW_SHORTS;
            Native.putInt(at, (int) (two | two >>> 16));
        }
        for (; lane < end; lane++, at += bytes) {
            store(at, bytes, low, high, lane);
        }
    }
}
