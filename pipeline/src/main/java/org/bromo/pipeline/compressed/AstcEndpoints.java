package org.bromo.pipeline.compressed;

/**
 * Decodes colours by ASTC's "LDR Endpoint Decoding". A pair of endpoints has two bytes for each of red, green, blue and
 * alpha, with the first endpoint's in the lower.
 */
final class AstcEndpoints {
    private static final int HDR_MODES = 1 << 2 | 1 << 3 | 1 << 7 | 1 << 11 | 1 << 14 | 1 << 15;

    /** Both ends of a channel that is not stored. */
    private static final int OPAQUE = both(255, 255);

    private AstcEndpoints() {}

    static boolean isHdr(int mode) {
        return (HDR_MODES >> mode & 1) != 0;
    }

    /** Returns the number of values that an endpoint mode stores. */
    static int values(int mode) {
        return 2 * (mode / 4 + 1);
    }

    /** Decodes a pair of endpoints. The result means nothing for an HDR mode. */
    static long decode(int mode, byte[] values, int first) {
        boolean offsets = mode % 4 == 1;
        int pairs = values(mode) / 2;
        int one = pair(values, first, offsets && mode != 1);
        int two = pairs > 1 ? pair(values, first + 2, offsets) : OPAQUE;
        int three = pairs > 2 ? pair(values, first + 4, offsets) : OPAQUE;
        int four = pairs > 3 ? pair(values, first + 6, offsets) : OPAQUE;
        return switch (mode) {
            case 0, 4, 5 -> ends(one, one, one, two);
            case 1 -> {
                int base = end(one, 0) >> 2 | (end(one, 1) & 0xc0);
                int grey = both(base, base + (end(one, 1) & 0x3f));
                yield ends(grey, grey, grey, OPAQUE);
            }
            case 6, 10 -> {
                int scale = end(two, 1);
                yield ends(scaled(end(one, 0), scale), scaled(end(one, 1), scale), scaled(end(two, 0), scale), three);
            }
            default -> colors(one, two, three, four);
        };
    }

    /** Reads two values as they are, or as a base and a signed offset, which lends the base its highest bit. */
    private static int pair(byte[] values, int first, boolean offset) {
        if (!offset) {
            return both(values[first] & 255, values[first + 1] & 255);
        }
        int base = (values[first] & 255) >> 1 | (values[first + 1] & 0x80);
        return both(base, base + (values[first + 1] << 25 >> 26));
    }

    private static int scaled(int value, int scale) {
        return both((value * scale) >> 8, value);
    }

    /**
     * Applies blue contraction: endpoints that are stored with the brighter one first change places, and their red and
     * green move towards blue.
     */
    private static long colors(int red, int green, int blue, int alpha) {
        if (end(red, 1) + end(green, 1) + end(blue, 1) >= end(red, 0) + end(green, 0) + end(blue, 0)) {
            return ends(red, green, blue, alpha);
        }
        return Long.reverseBytes(ends(alpha, blue, mean(green, blue), mean(red, blue)));
    }

    private static int mean(int first, int second) {
        return both((end(first, 0) + end(second, 0)) >> 1, (end(first, 1) + end(second, 1)) >> 1);
    }

    private static long ends(int red, int green, int blue, int alpha) {
        return clamped(red) | clamped(green) << 16 | clamped(blue) << 32 | clamped(alpha) << 48;
    }

    private static long clamped(int channel) {
        return Math.clamp(end(channel, 0), 0, 255) | Math.clamp(end(channel, 1), 0, 255) << 8;
    }

    /** Packs one channel of both endpoints. The second may lie outside 0 to 255. */
    private static int both(int first, int second) {
        return first | second << 16;
    }

    private static int end(int channel, int which) {
        return which == 0 ? channel & 0xffff : channel >> 16;
    }
}
