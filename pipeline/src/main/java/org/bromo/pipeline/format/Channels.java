package org.bromo.pipeline.format;

/** Where red, green, blue and alpha lie in a texel, which is read as little-endian bits. */
final class Channels {
    /**
     * The letters that name channels. Depth and stencil count as red. A shared exponent and padding come after the four
     * that shaders see.
     */
    private static final String NAMES = "rgbaex";

    static final int UNUSED = 5;

    final int[] shift = new int[NAMES.length()];
    final int[] bits = new int[NAMES.length()];
    final int bytes;

    private Channels(String fields, boolean highestFirst) {
        int total = 0;
        int channel = 0;
        for (int i = 0; i < fields.length(); i++) {
            char c = fields.charAt(i);
            if (c > '9') {
                channel = Math.max(NAMES.indexOf(c), 0);
                shift[channel] = total;
                bits[channel] = 0;
            } else if (c == ' ') {
                total += bits[channel];
            } else {
                bits[channel] = bits[channel] * 10 + c - '0';
            }
        }
        total += bits[channel];
        for (int i = 0; highestFirst && i < shift.length; i++) {
            shift[i] = total - shift[i] - bits[i];
        }
        bytes = total / 8;
    }

    /** Parses fields in the order of their addresses, such as {@code "b8 g8 r8 a8"}. */
    static Channels channels(String fields) {
        return new Channels(fields, false);
    }

    /** Parses the fields of one word from its highest bit down, such as {@code "r5 g6 b5"}. */
    static Channels packed(String fields) {
        return new Channels(fields, true);
    }
}
