package org.bromo.rasterizer.geometry;

/**
 * The exact coverage of a triangle of at most 8×8 pixels, as a bit for each: 8 times its row, plus its column. From one
 * pixel's centre to another an edge's equation changes by multiples of 256, so its low 8 bits never decide its sign.
 * The rest fits 16 bits, and a long holds that for four rows.
 */
final class Stamp {
    static final int SIZE = 8;

    private static final long EACH_LANE = 0x0001_0001_0001_0001L;
    private static final long EVEN_ROWS = 0x0006_0004_0002_0000L;

    /** Each lane is raised by this, so that none borrows from the next. Its top bit then means inside. */
    private static final long INSIDE = 0x8000_8000_8000_8000L;

    private static final long EACH_ROW = 0x0101_0101_0101_0101L;

    private Stamp() {}

    /** The corners are clockwise, and relative to the centre of the first pixel in the triangle's bounding box. */
    static long cover(int x0, int y0, int x1, int y1, int x2, int y2, int columns) {
        long even0 = firstColumn(x0, y0, x1, y1);
        long even1 = firstColumn(x1, y1, x2, y2);
        long even2 = firstColumn(x2, y2, x0, y0);
        long odd0 = even0 + (x1 - x0) * EACH_LANE;
        long odd1 = even1 + (x2 - x1) * EACH_LANE;
        long odd2 = even2 + (x0 - x2) * EACH_LANE;
        long step0 = (y0 - y1) * EACH_LANE;
        long step1 = (y1 - y2) * EACH_LANE;
        long step2 = -step0 - step1;
        long mask = 0;
        // C2 would make three copies of a counted loop, and this one is too short to gain by that.
        for (int rest = 1 << columns >> 1; rest != 0; rest >>= 1) {
            mask = mask >>> 1 | (even0 & even1 & even2 & INSIDE) >>> SIZE | (odd0 & odd1 & odd2 & INSIDE);
            even0 += step0;
            even1 += step1;
            even2 += step2;
            odd0 += step0;
            odd1 += step1;
            odd2 += step2;
        }
        return mask >>> (SIZE - columns);
    }

    private static long firstColumn(int xa, int ya, int xb, int yb) {
        // A centre on an edge is outside, unless that is a top or a left edge.
        int tie = (((ya - yb) << 12) + xb - xa - 1) >> 31;
        return ((xa * yb - xb * ya + tie) >> 8) * EACH_LANE + (xb - xa) * EVEN_ROWS + INSIDE;
    }

    /** The part of a mask from one column and row to another, moved to the first of them. */
    static long part(long mask, int left, int top, int right, int bottom) {
        long kept = ((2L << right) - (1L << left)) * EACH_ROW & -1L >>> SIZE * (SIZE - 1 - bottom);
        return (mask & kept) >>> (SIZE * top + left);
    }
}
