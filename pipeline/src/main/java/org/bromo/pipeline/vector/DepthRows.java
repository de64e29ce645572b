package org.bromo.pipeline.vector;

import static org.bromo.pipeline.vector.Widest.*;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.records.DepthRule;
import org.bromo.pipeline.records.DepthSheet;

/** The depth test of a primitive's rows, a vector of words at a time and without a branch for any pixel. */
public final class DepthRows {
    /** For each lane, its column and that column's bit: with one texel a word, and then with two. */
    private static final float[] COLUMNS = new float[2 * LANES];

    private static final int[] BITS = new int[2 * LANES];

    /** Adding this rounds a level to an integer, which the sum holds in its low bits. */
    private static final float ROUND = 0x1p23f;

    static {
        for (int i = 0; i < COLUMNS.length; i++) {
            int column = i < LANES ? i : 2 * (i - LANES);
            COLUMNS[i] = column;
            BITS[i] = 1 << column;
        }
    }

    private DepthRows() {}

    /** Whether whole vectors fit in so many columns. */
    public static boolean fits(DepthRule rule, int columns) {
        return rule.narrow ? columns >= 2 * LANES && columns % 2 == 0 : columns >= LANES;
    }

    /**
     * Takes the samples that fail out of some rows, and returns the union of what is left. It may write back what it
     * read in any of the sheet's columns.
     *
     * @param half with two texels a word, which of them is tested; else 0
     */
    public static long test(DepthRule rule, DepthSheet sheet, long[] rows, int first, int end, int half) {
        int narrow = rule.narrow ? 1 : 0;
        long lanes = narrow == 0 ? -1 : 0x5555_5555_5555_5555L;
        long window = -1L >>> (64 - (LANES << narrow));
        int lastStart = sheet.columns - (LANES << narrow);
        FloatVector columns = add(load(COLUMNS, narrow * LANES), floats(sheet.x + half));
        IntVector bits = load(BITS, narrow * LANES);
        FloatVector origin = held(-sheet.originX);
        FloatVector slope = held(sheet.slopeX);
        FloatVector least = held(rule.least);
        FloatVector greatest = held(rule.greatest);
        IntVector mask = held(rule.mask);
        // From 2^23 on, a product is rounded to an integer as it is, and its exponent supplies the top bit.
        FloatVector scale = held((float) Math.max(rule.levels, 1));
        FloatVector large = held(rule.levels == 0 ? Float.NEGATIVE_INFINITY : Math.nextUp(ROUND / (rule.levels + 1)));
        FloatVector rounding = held(ROUND);
        IntVector top = held(rule.levels == 0 ? 0 : 1 << 23);
        int write = sheet.write ? -1 : 0;
        int onEqual = -(rule.compare >> 1 & 1);
        int onLess = -(rule.compare & 1) ^ onEqual;
        int onGreater = -(rule.compare >> 2) ^ onEqual;
        long any = 0;
        long address = sheet.address;
        float y = sheet.y;
        for (int row = first; row != end; row++, y++, address += sheet.pitch) {
            long left = rows[row];
            float inRow = sheet.inRow(y);
            for (long rest = left >>> half & lanes; rest != 0; ) {
                int column = Math.min(Long.numberOfTrailingZeros(rest), lastStart);
                long at = address + (column << (2 - narrow));
                FloatVector exact = add(mul(add(add(columns, floats(column)), origin), slope), floats(inRow));
                FloatVector raised = ifLess(least, exact, exact, least);
                FloatVector depth = ifLess(raised, greatest, raised, greatest);
                IntVector plain = xor(bits(mul(depth, scale)), top);
                IntVector rounded = bits(fma(depth, scale, rounding));
                IntVector level = and(bits(ifLess(depth, large, fromBits(rounded), fromBits(plain))), mask);
                IntVector old = load(at);
                IntVector stored = and(shr(old, 16 * half), mask);
                int less = less(fromBits(level), fromBits(stored));
                int greater = less(fromBits(stored), fromBits(level));
                int passes = (less & onLess) ^ (greater & onGreater) ^ onEqual;
                long covered = rest >>> column & window;
                long passed = covered & (narrow == 0 ? passes : Integer.expand(passes, (int) lanes));
                IntVector changed = xor(old, shl(xor(stored, level), 16 * half));
                store(at, ifEqual(and(ints((int) passed & write), bits), bits, changed, old));
                left ^= (covered ^ passed) << (column + half);
                rest ^= covered << column;
            }
            rows[row] = left;
            any |= left;
        }
        return any;
    }
}
