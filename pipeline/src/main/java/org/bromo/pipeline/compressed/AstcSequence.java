package org.bromo.pipeline.compressed;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.records.Table;

/**
 * Reads any value of one of ASTC's integer sequences. Values come in groups: five share the 8 bits of their trits, or
 * three the 7 bits of their quints, and those bits lie in pieces after each value's plain ones.
 */
final class AstcSequence {
    /** The width of a {@link #describe description}. */
    static final int DESCRIPTION_BITS = 19;

    private static final int[] TRIT_PIECES = {0x03, 0x0c, 0x10, 0x60, 0x80};
    private static final int[] QUINT_PIECES = {0x07, 0x18, 0x60, 0, 0};

    /** For each value of a group, a digit that says how many shared bits lie before it. */
    private static final int TRITS_BEFORE = 0x75420;

    private static final int QUINTS_BEFORE = 0x530;
    private static final int FIRST_QUINTS = 256;

    /** A group's trits or quints, four bits for each, by its shared bits. */
    private static final Table DIGITS = new Table(digits());

    /** By a range's index and then by a stored value: the colour in the low byte, and above it the weight. */
    private static final Table LEVELS = new Table(levels());

    private final Builder b;
    private final Block stream;
    private final Value bits;
    private final Value radix;
    private final Value firstLevel;

    /** The sequence begins at bit 0 of three words. */
    AstcSequence(Block block, Value description, Value... words) {
        b = block.b();
        bits = b.and(b.shr(description, 7), 15);
        radix = b.and(b.shr(description, 11), 7);
        firstLevel = b.and(b.shr(description, 14 - 8), 31 << 8);
        // The last group may be cut short, and the bits that it lacks count as zero.
        Value[] own = {b.i32(0), b.i32(0), b.i32(0), b.i32(0)};
        for (int i = 0; i < words.length; i++) {
            Value left = b.max(b.add(length(b, description), -32 * i), b.i32(0));
            own[i] = b.select(b.lt(left, b.i32(32)), Block.lowest(b, words[i], left), words[i]);
        }
        stream = new Block(b, own, block.texel());
    }

    /** What a reader must know about a sequence, as a number that is never 0. */
    static int describe(AstcRange range, int values) {
        return range.length(values) | range.bits() << 7 | range.radix() << 11 | range.index() << 14;
    }

    static Value length(Builder b, Value description) {
        return b.and(description, 127);
    }

    /** From 0 to 255. */
    Value color(Value index) {
        return b.and(level(index), 255);
    }

    /** From 0 to 64. */
    Value weight(Value index) {
        return b.shr(level(index), 8);
    }

    private Value level(Value index) {
        // Dividing by 5 or 3 in 1,024ths is exact for indices up to 500.
        Value group = b.shr(b.mul(index, choose(205, 342, 1024)), 10);
        Value groupSize = choose(5, 3, 1);
        Value member = b.sub(index, b.mul(group, groupSize));
        Value start = b.mul(group, b.add(b.mul(groupSize, bits), choose(8, 7, 0)));

        Value rest = stream.window(b.add(start, bits));
        Value shared = choose(0, FIRST_QUINTS, 0);
        for (int i = 0; i < TRIT_PIECES.length; i++) {
            shared = b.or(shared, b.and(rest, choose(TRIT_PIECES[i], QUINT_PIECES[i], 0)));
            rest = b.shr(rest, bits);
        }
        Value digit = digit(DIGITS.get(b, shared, 0), member);
        Value before = b.add(b.mul(member, bits), digit(choose(TRITS_BEFORE, QUINTS_BEFORE, 0), member));
        Value stored = b.or(b.shl(digit, bits), stream.bits(b.add(start, before), bits));
        return LEVELS.get(b, b.add(firstLevel, stored), 0);
    }

    private Value digit(Value digits, Value place) {
        return b.and(b.shr(digits, b.shl(place, 2)), 15);
    }

    private Value choose(int trits, int quints, int plain) {
        return b.select(
                b.eq(radix, b.i32(3)), b.i32(trits), b.select(b.eq(radix, b.i32(5)), b.i32(quints), b.i32(plain)));
    }

    private static int[] levels() {
        int[] levels = new int[AstcRange.COUNT << 8];
        for (int index = 0; index < AstcRange.COUNT; index++) {
            AstcRange range = AstcRange.of(index);
            for (int value = 0; value < range.levels(); value++) {
                int color = index >= AstcRange.FIRST_FOR_COLORS ? range.color(value) : 0;
                int weight = index < AstcRange.COUNT_FOR_WEIGHTS ? range.weight(value) : 0;
                levels[index << 8 | value] = color | weight << 8;
            }
        }
        return levels;
    }

    private static int[] digits() {
        int[] digits = new int[FIRST_QUINTS + 128];
        for (int i = 0; i < digits.length; i++) {
            digits[i] = i < FIRST_QUINTS ? trits(i) : quints(i - FIRST_QUINTS);
        }
        return digits;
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
