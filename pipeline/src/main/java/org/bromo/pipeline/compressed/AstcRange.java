package org.bromo.pipeline.compressed;

/**
 * One of the 21 ranges in which ASTC stores integers: some plain bits, under a trit, a quint or nothing.
 *
 * @param index its place among all, from the smallest
 * @param radix 3, 5 or 1
 */
record AstcRange(int index, int bits, int radix) {
    static final int COUNT = 21;

    /** 0..5. Colours have none smaller. */
    static final int FIRST_FOR_COLORS = 4;

    /** Weights have the ranges up to 0..31. */
    static final int COUNT_FOR_WEIGHTS = 12;

    /** The specification's unquantization parameters B and C, for one plain bit and then for each further one. */
    private static final String[] COLOR_TRITS = {"0", "b000b0bb0", "cb000cbcb", "dcb000dcb", "edcb000ed", "fedcb000f"};

    private static final int[] COLOR_TRIT_STEPS = {204, 93, 44, 22, 11, 5};
    private static final String[] COLOR_QUINTS = {"0", "b0000bb00", "cb0000cbc", "dcb0000dc", "edcb0000e"};
    private static final int[] COLOR_QUINT_STEPS = {113, 54, 26, 13, 6};
    private static final String[] WEIGHT_TRITS = {"0", "b000b0b", "cb000cb"};
    private static final int[] WEIGHT_TRIT_STEPS = {50, 23, 11};
    private static final String[] WEIGHT_QUINTS = {"0", "b0000b0"};
    private static final int[] WEIGHT_QUINT_STEPS = {28, 13};

    /** They have 2 and 3 levels, and then 4, 5 and 6 times each power of two. */
    static AstcRange of(int index) {
        int levels = index < 2 ? index + 2 : (4 + (index - 2) % 3) << ((index - 2) / 3);
        int bits = Integer.numberOfTrailingZeros(levels);
        return new AstcRange(index, bits, levels >> bits);
    }

    int levels() {
        return radix << bits;
    }

    /** The bits that a sequence of values takes. */
    int length(int values) {
        return values * bits
                + (radix == 3 ? Math.ceilDiv(8 * values, 5) : radix == 5 ? Math.ceilDiv(7 * values, 3) : 0);
    }

    /** From 0 to 255. */
    int color(int value) {
        return radix == 3
                ? unquantize(value, 8, COLOR_TRITS, COLOR_TRIT_STEPS)
                : unquantize(value, 8, COLOR_QUINTS, COLOR_QUINT_STEPS);
    }

    /** From 0 to 64. */
    int weight(int value) {
        if (bits == 0) {
            return value * 64 / (radix - 1);
        }
        int weight = radix == 3
                ? unquantize(value, 6, WEIGHT_TRITS, WEIGHT_TRIT_STEPS)
                : unquantize(value, 6, WEIGHT_QUINTS, WEIGHT_QUINT_STEPS);
        return weight > 32 ? weight + 1 : weight;
    }

    private int unquantize(int value, int width, String[] patterns, int[] steps) {
        if (radix == 1) {
            int repeated = value << (width - bits);
            for (int filled = bits; filled < width; filled *= 2) {
                repeated |= repeated >> filled;
            }
            return repeated;
        }
        int spread = 0;
        for (char name : patterns[bits - 1].toCharArray()) {
            spread = spread << 1 | (name == '0' ? 0 : value >> (name - 'a') & 1);
        }
        // The lowest bit mirrors the level into the upper half.
        int level = ((value >> bits) * steps[bits - 1] + spread) >> 2;
        return (value & 1) == 0 ? level : (1 << width) - 1 - level;
    }
}
