package org.bromo.tools.bench.scenes;

import java.util.Random;

/**
 * Random texels of one format. Some bits are fixed, so that floats are finite and blocks are legal.
 *
 * @param bits the size of a texel
 * @param kept the bits that stay random in the first eight of every {@code period} bytes
 * @param set the bits that are one in those bytes
 */
record RandomTexels(int format, int bits, int period, long kept, long set) {
    static RandomTexels any(int format, int bits) {
        return new RandomTexels(format, bits, Long.BYTES, -1, 0);
    }

    /** Gives every 32-bit word the same fixed bits. */
    static RandomTexels words(int format, int bits, int kept, int set) {
        long twice = 1L << Integer.SIZE | 1;
        return new RandomTexels(
                format, bits, Long.BYTES, Integer.toUnsignedLong(kept) * twice, Integer.toUnsignedLong(set) * twice);
    }

    byte[] make(int count, Random random) {
        byte[] bytes = new byte[count * bits / Byte.SIZE];
        random.nextBytes(bytes);
        for (int i = 0; i < bytes.length; i++) {
            if (i % period < Long.BYTES) {
                int shift = Byte.SIZE * (i % period);
                bytes[i] = (byte) ((bytes[i] & kept >> shift) | set >> shift);
            }
        }
        return bytes;
    }
}
