package org.bromo.pipeline.compressed;

import org.jspecify.annotations.Nullable;

/** One of the 21 ranges in which ASTC stores integers: some plain bits, under a trit, a quint or nothing. */
final class AstcRange {
    private static final int COUNT = 21;

    /** The index of the range 0..5, which is the smallest that colours may have. */
    private static final int FIRST_FOR_COLORS = 4;

    /** The number of ranges that weights may have, which go up to 0..31. */
    private static final int COUNT_FOR_WEIGHTS = 12;

    /** The specification's unquantization parameters B and C, for one plain bit and then for each further one. */
    private static final String[] COLOR_TRITS = {"0", "b000b0bb0", "cb000cbcb", "dcb000dcb", "edcb000ed", "fedcb000f"};

    private static final int[] COLOR_TRIT_STEPS = {204, 93, 44, 22, 11, 5};
    private static final String[] COLOR_QUINTS = {"0", "b0000bb00", "cb0000cbc", "dcb0000dc", "edcb0000e"};
    private static final int[] COLOR_QUINT_STEPS = {113, 54, 26, 13, 6};
    private static final String[] WEIGHT_TRITS = {"0", "b000b0b", "cb000cb"};
    private static final int[] WEIGHT_TRIT_STEPS = {50, 23, 11};
    private static final String[] WEIGHT_QUINTS = {"0", "b0000b0"};
    private static final int[] WEIGHT_QUINT_STEPS = {28, 13};

    private static final AstcRange[] ALL = new AstcRange[COUNT];

    static {
        for (int index = 0; index < COUNT; index++) {
            ALL[index] = new AstcRange(index);
        }
    }

    private final int bits;
    private final AstcPacking packing;
    private final byte[] colors;
    private final byte[] weights;

    /** Makes the range with an index. The ranges have 2 and 3 levels, and then 4, 5 and 6 times each power of two. */
    private AstcRange(int index) {
        int levels = index < 2 ? index + 2 : (4 + (index - 2) % 3) << ((index - 2) / 3);
        bits = Integer.numberOfTrailingZeros(levels);
        packing = AstcPacking.values()[(levels >> bits) / 2];
        colors = new byte[levels];
        weights = new byte[levels];
        for (int value = 0; value < levels; value++) {
            colors[value] = (byte) (index >= FIRST_FOR_COLORS ? color(value) : 0);
            weights[value] = (byte) (index < COUNT_FOR_WEIGHTS ? weight(value) : 0);
        }
    }

    /** Returns a range by its place among all, from the smallest. */
    static AstcRange of(int index) {
        return ALL[index];
    }

    /** Returns the largest range in which so many values fit into so many bits, or null. */
    static @Nullable AstcRange finestForColors(int values, int room) {
        for (int index = COUNT - 1; index >= FIRST_FOR_COLORS; index--) {
            if (ALL[index].length(values) <= room) {
                return ALL[index];
            }
        }
        return null;
    }

    /** Returns the 64 bits from a position on in a number of 128 bits. Bits past the end are zero. */
    static long window(long low, long high, int position) {
        return position < Long.SIZE ? low >>> position | high << 1 << ~position : high >>> position;
    }

    /** The number of bits that a sequence of values takes. */
    int length(int values) {
        int shared = packing == AstcPacking.TRITS ? (8 * values + 4) / 5 : (packing.sharedBits * values + 2) / 3;
        return values * bits + shared;
    }

    /** Unquantizes a sequence that begins at the lowest of 128 bits. Its last group may be cut short. */
    void read(long low, long high, int count, boolean asWeights, byte[] out) {
        byte[] levels = asWeights ? weights : colors;
        int[] fieldWidths = packing.fieldWidths;
        for (int first = 0, start = 0; first < count; first += fieldWidths.length) {
            int members = Math.min(fieldWidths.length, count - first);
            long rest = window(low, high, start);
            int shared = 0;
            for (int i = 0, filled = 0; i < members; filled += fieldWidths[i++]) {
                out[first + i] = (byte) rest;
                shared |= ((int) (rest >> bits) & ((1 << fieldWidths[i]) - 1)) << filled;
                rest >>>= bits + fieldWidths[i];
            }
            for (int i = 0; i < members; i++) {
                int digit = packing.digits[shared] >> (4 * i) & 15;
                out[first + i] = levels[digit << bits | (out[first + i] & ((1 << bits) - 1))];
            }
            start += fieldWidths.length * bits + packing.sharedBits;
        }
    }

    /** Unquantizes a colour value to the range from 0 to 255. */
    private int color(int value) {
        return packing == AstcPacking.TRITS
                ? unquantize(value, 8, COLOR_TRITS, COLOR_TRIT_STEPS)
                : unquantize(value, 8, COLOR_QUINTS, COLOR_QUINT_STEPS);
    }

    /** Unquantizes a weight to the range from 0 to 64. */
    private int weight(int value) {
        if (bits == 0) {
            return value * 64 / (packing.radix - 1);
        }
        int weight = packing == AstcPacking.TRITS
                ? unquantize(value, 6, WEIGHT_TRITS, WEIGHT_TRIT_STEPS)
                : unquantize(value, 6, WEIGHT_QUINTS, WEIGHT_QUINT_STEPS);
        return weight > 32 ? weight + 1 : weight;
    }

    private int unquantize(int value, int width, String[] patterns, int[] steps) {
        if (packing == AstcPacking.PLAIN) {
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
