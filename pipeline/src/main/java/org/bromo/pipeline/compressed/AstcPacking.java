package org.bromo.pipeline.compressed;

/**
 * How the values of an ASTC integer sequence share bits. In a group of five values the shared bits hold a trit of each,
 * and in a group of three a quint. They are split into fields, one after each value's plain bits.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum AstcPacking {
    PLAIN(1, 0),
    TRITS(3, 2, 2, 1, 2, 1),
    QUINTS(5, 3, 2, 2);

    final int radix;

    /** The width of each field of shared bits. */
    final int[] fieldWidths;

    final int sharedBits;

    /** A group's trits or quints, four bits for each, by its shared bits. */
    final int[] digits;

    AstcPacking(int radix, int... fieldWidths) {
        this.radix = radix;
        this.fieldWidths = fieldWidths;
        int sum = 0;
        for (int width : fieldWidths) {
            sum += width;
        }
        sharedBits = sum;
        digits = new int[1 << sum];
        for (int shared = 1; shared < digits.length; shared++) {
            digits[shared] = radix == 3 ? trits(shared) : quints(shared);
        }
    }

    private static int trits(int shared) {
        if ((shared >> 2 & 7) == 7) {
            return 0x22000 | threeTrits(shared >> 5 << 2 | (shared & 3));
        }
        int fourth = shared >> 5 & 3;
        return (fourth == 3 ? 0x20 | shared >> 7 : shared >> 7 << 4 | fourth) << 12 | threeTrits(shared & 31);
    }

    private static int threeTrits(int code) {
        int low = code & 3;
        int middle = code >> 2 & 3;
        if (low == 3) {
            return 0x200 | code >> 4 << 4 | Math.min(middle, 2);
        }
        return (middle == 3 ? 0x220 : code >> 4 << 8 | middle << 4) | low;
    }

    private static int quints(int shared) {
        int top = shared >> 5;
        int middle = shared >> 3 & 3;
        boolean escapes = (shared & 6) == 6;
        if (escapes && top == 0) {
            return ((shared & 1) == 1 ? 4 : middle) << 8 | 0x44;
        }
        int low = escapes ? (~top & 3) << 1 | (shared & 1) : shared & 7;
        return (escapes ? 4 : top) << 8 | (low == 5 ? 0x40 | middle : middle << 4 | low);
    }
}
