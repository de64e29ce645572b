package org.bromo.pipeline.compressed;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.records.Table;

/**
 * What the lowest 11 bits of an ASTC block say about its grid of weights.
 *
 * @param weights the description of their sequence
 * @param dual 1 if each point of the grid has two weights, and otherwise 0
 */
record AstcMode(Value weights, Value gridWidth, Value gridHeight, Value dual) {
    private static final int GRID = AstcSequence.DESCRIPTION_BITS;
    private static final int MAX_WEIGHTS = 64;
    private static final int MIN_WEIGHT_BITS = 24;
    private static final int MAX_WEIGHT_BITS = 96;

    /** A grid that is wider than any block. */
    private static final int ILLEGAL = 15 << GRID;

    private static final Table MODES = new Table(all());

    static AstcMode read(Builder b, Block block) {
        Value word = MODES.get(b, block.bits(0, 11), 0);
        return new AstcMode(
                word, b.and(b.shr(word, GRID), 15), b.and(b.shr(word, GRID + 4), 15), b.shr(word, GRID + 8));
    }

    private static int[] all() {
        int[] modes = new int[1 << 11];
        for (int mode = 0; mode < modes.length; mode++) {
            modes[mode] = decode(mode);
        }
        return modes;
    }

    /** The specification's "ASTC 2D block mode layout". */
    private static int decode(int mode) {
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

    /** The low flag asks for the finer ranges, and the high one for two planes. */
    private static int entry(int width, int height, int range, int flags) {
        int dual = flags >> 1;
        int count = width * height << dual;
        if (range < 2 || count > MAX_WEIGHTS) {
            return ILLEGAL;
        }
        AstcRange levels = AstcRange.of(range - 2 + 6 * (flags & 1));
        if (levels.length(count) < MIN_WEIGHT_BITS || levels.length(count) > MAX_WEIGHT_BITS) {
            return ILLEGAL;
        }
        return AstcSequence.describe(levels, count) | (width | height << 4 | dual << 8) << GRID;
    }
}
