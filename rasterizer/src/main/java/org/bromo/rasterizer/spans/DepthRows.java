package org.bromo.rasterizer.spans;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The vector form of {@link DepthPlane#test}. It tests a vector of words at a time, without a branch for any pixel. */
public final class DepthRows {
    /**
     * This table and the next give each lane's column and that column's bit, first for one texel in a word and then for
     * two.
     */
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

    /** Returns whether whole vectors fit in so many columns. */
    public static boolean fits(DepthFunction function, int columns) {
        return function.narrow ? columns >= 2 * LANES && columns % 2 == 0 : columns >= LANES;
    }

    /**
     * Clears the bits of the samples that fail in some rows, and returns the union of the rows. It goes down one strip
     * of columns after another, and may write back what it read anywhere in those rows and the depth plane's columns.
     *
     * @param reach the union of the rows before the test, or a superset of it
     * @param half which of a word's two texels is tested if the format has 16 bits, and otherwise 0
     */
    public static long test(
            DepthFunction function, DepthPlane depthPlane, long[] rows, int first, int end, long reach, int half) {
        return strips(function, depthPlane, rows, first, end, reach, half, false);
    }

    /** Does the same with the depths that a shader wrote. */
    public static long testWritten(
            DepthFunction function, DepthPlane depthPlane, long[] rows, int first, int end, long reach, int half) {
        return strips(function, depthPlane, rows, first, end, reach, half, true);
    }

    /** C2 inlines this into both callers, so that neither branches on where its depths come from. */
    private static long strips(
            DepthFunction function,
            DepthPlane depthPlane,
            long[] rows,
            int first,
            int end,
            long reach,
            int half,
            boolean isWritten) {
        float[] written = isWritten ? Objects.requireNonNull(depthPlane.written) : COLUMNS;
        int narrow = function.narrow ? 1 : 0;
        int lanes = narrow == 0 ? -1 : 0x5555_5555;
        int width = LANES << narrow;
        IntVector bits = load(BITS, narrow * LANES);
        FloatVector least = hoisted(floats(function.least));
        FloatVector greatest = hoisted(floats(function.greatest));
        int write = depthPlane.write ? -1 : 0;
        int onEqual = -(function.compare >> 1 & 1);
        int onLess = -(function.compare & 1) ^ onEqual;
        int onGreater = -(function.compare >> 2) ^ onEqual;
        long all = reach >>> half & (lanes | (long) lanes << 32);
        // Skipping the empty rows of a lone strip would cost more in mispredicted branches than it saves.
        int lone = all >>> Long.numberOfTrailingZeros(all) >>> width == 0 ? 1 : 0;
        long any = 0;
        for (long rest = all; rest != 0; ) {
            int column = Math.min(Long.numberOfTrailingZeros(rest), depthPlane.columns - width);
            int strip = (int) (rest >>> column & -1L >>> (64 - width));
            int shift = column + half;
            FloatVector x = add(load(COLUMNS, narrow * LANES), floats(depthPlane.x + shift));
            FloatVector along = mul(sub(x, floats(depthPlane.originX)), floats(depthPlane.slopeX));
            long at = depthPlane.address + (column << (2 - narrow));
            float y = depthPlane.y;
            for (int row = first, one = opaque(1); row < end; row += one, y++, at += depthPlane.pitch) {
                int covered = (int) (rows[row] >>> shift) & strip;
                if ((covered | lone) == 0) {
                    continue;
                }
                FloatVector exact = isWritten
                        ? load(written, DepthPlane.place(shift, row, narrow))
                        : add(along, floats(depthPlane.inRow(y)));
                FloatVector raised = ifLess(least, exact, exact, least);
                FloatVector depth = ifLess(raised, greatest, raised, greatest);
                IntVector old = load(at);
                int passed;
                if (function.levels == 0) {
                    passed = (less(depth, fromBits(old)) & onLess) ^ (less(fromBits(old), depth) & onGreater) ^ onEqual;
                    passed &= covered;
                    store(at, ifHas(ints(passed & write), bits, bits(depth), old));
                } else {
                    // From 2^23 on, a product is rounded to an integer as it is, and lacks only its top bit.
                    FloatVector product = mul(depth, floats(function.scale));
                    FloatVector plain = fromBits(xor(bits(product), ints(1 << 23)));
                    FloatVector rounded = fma(depth, floats(function.scale), floats(ROUND));
                    IntVector level = and(bits(ifLess(product, floats(ROUND), rounded, plain)), ints(function.mask));
                    IntVector stored = and(shr(old, 16 * half), ints(function.mask));
                    passed = (less(fromBits(level), fromBits(stored)) & onLess)
                            ^ (less(fromBits(stored), fromBits(level)) & onGreater)
                            ^ onEqual;
                    passed = (narrow == 0 ? passed : Integer.expand(passed, lanes)) & covered;
                    IntVector changed = xor(old, shl(xor(stored, level), 16 * half));
                    store(at, ifHas(ints(passed & write), bits, changed, old));
                }
                rows[row] ^= (long) (covered ^ passed) << shift;
                any |= (long) passed << shift;
            }
            rest ^= (long) strip << column;
        }
        return any;
    }
}
