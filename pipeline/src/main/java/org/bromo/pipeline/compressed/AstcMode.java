package org.bromo.pipeline.compressed;

/**
 * What the lowest 11 bits of an ASTC block say about its grid of weights.
 *
 * @param planes the number of weights at each point of the grid, which is 1 or 2
 */
record AstcMode(int width, int height, int planes, AstcRange range) {
    static final int MAX_WEIGHTS = 64;

    /** The mode of an illegal block, whose grid is wider than any block. */
    static final AstcMode ILLEGAL = new AstcMode(Integer.MAX_VALUE, 0, 1, AstcRange.of(0));

    private static final int MIN_WEIGHT_BITS = 24;
    private static final int MAX_WEIGHT_BITS = 96;
    private static final AstcMode[] ALL = new AstcMode[1 << 11];

    static {
        for (int mode = 0; mode < ALL.length; mode++) {
            ALL[mode] = decode(mode);
        }
    }

    static AstcMode of(int bits) {
        return ALL[bits];
    }

    int weights() {
        return width * height * planes;
    }

    /** Decodes a mode by the specification's table "ASTC 2D block mode layout". */
    private static AstcMode decode(int mode) {
        int low = mode >> 5 & 3;
        int high = mode >> 7 & 3;
        int flags = mode >> 9;
        boolean small = (mode & 3) != 0;
        int range = (small ? mode & 3 : mode >> 2 & 3) << 1 | (mode >> 4 & 1);
        if (small) {
            return switch (mode >> 2 & 3) {
                case 0 -> entry(high + 4, low + 2, range, flags);
                case 1 -> entry(high + 8, low + 2, range, flags);
                case 2 -> entry(low + 2, high + 8, range, flags);
                default -> high < 2 ? entry(low + 2, high + 6, range, flags) : entry(high, low + 2, range, flags);
            };
        }
        return switch (high) {
            case 0 -> entry(12, low + 2, range, flags);
            case 1 -> entry(low + 2, 12, range, flags);
            case 2 -> entry(low + 6, flags + 6, range, 0);
            default -> low > 1 ? ILLEGAL : entry(6 + 4 * low, 10 - 4 * low, range, flags);
        };
    }

    /** Makes a mode if it is legal. The low flag asks for the finer ranges, and the high one for two planes. */
    private static AstcMode entry(int width, int height, int range, int flags) {
        if (range < 2) {
            return ILLEGAL;
        }
        AstcMode mode = new AstcMode(width, height, 1 + (flags >> 1), AstcRange.of(range - 2 + 6 * (flags & 1)));
        int length = mode.range.length(mode.weights());
        return mode.weights() > MAX_WEIGHTS || length < MIN_WEIGHT_BITS || length > MAX_WEIGHT_BITS ? ILLEGAL : mode;
    }
}
