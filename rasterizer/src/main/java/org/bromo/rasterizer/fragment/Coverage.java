package org.bromo.rasterizer.fragment;

import java.util.Arrays;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.rasterizer.geometry.Chunk;

/** The samples of one tile that a triangle covers: for each sample and row, a bit for each pixel. */
final class Coverage {
    /** Element n, from 0 to 64, has all bits from bit n up. */
    private static final long[] FROM = new long[Chunk.TILE + 1];

    /** From this many rows on, it pays to check whether a triangle covers a solid rectangle in the tile. */
    private static final int TALL = 24;

    static {
        for (int bit = 0; bit < Chunk.TILE; bit++) {
            FROM[bit] = -1L << bit;
        }
    }

    /**
     * The row masks, laid out by {@link #index}. Only the rows from {@link #top} to {@link #bottom} are valid, and
     * those that share quads with them.
     */
    final long[] rows = new long[SamplePattern.MAX_SAMPLES * Chunk.TILE];

    /** A scratch array that has, for each row, the pixels in which any of some samples is covered. */
    final long[] united = new long[Chunk.TILE];

    int top;
    int bottom;

    /** The columns in which the triangle may cover a sample. */
    long reach;

    /** Whether each row of the last sample has exactly the columns of {@link #reach}, and those are contiguous. */
    boolean solid;

    // These give the tile's first pixel.
    int tileX;
    int tileY;

    static int index(int sample, int row) {
        return sample * Chunk.TILE + row;
    }

    /** Whether the bounding box of the triangle at an index reaches the tile. */
    boolean mayTouch(int[] triangles, int at) {
        int first = triangles[at + Chunk.FIRST_PIXEL];
        int last = triangles[at + Chunk.LAST_PIXEL];
        return (first & 0xffff) < tileX + Chunk.TILE
                && (last & 0xffff) >= tileX
                && first >>> 16 < tileY + Chunk.TILE
                && last >>> 16 >= tileY;
    }

    /**
     * Finds the coverage of the triangle at an index, which must pass {@link #mayTouch}. Returns whether it covers any
     * sample that the mask allows (Vulkan, "Sample Mask Test").
     *
     * @param pattern the samples' locations, or the pixel's centre to put them all there
     */
    boolean find(int[] triangles, int at, int samples, SamplePattern pattern, int sampleMask) {
        int first = triangles[at + Chunk.FIRST_PIXEL];
        int last = triangles[at + Chunk.LAST_PIXEL];
        int left = Math.max((first & 0xffff) - tileX, 0);
        int right = Math.min((last & 0xffff) - tileX, Chunk.TILE - 1);
        top = Math.max((first >>> 16) - tileY, 0);
        bottom = Math.min((last >>> 16) - tileY, Chunk.TILE - 1);

        long columns = FROM[left] & ~FROM[right + 1];
        long any = 0;
        for (int sample = 0; sample < samples; sample++) {
            int x = tileX * 256 + 16 * pattern.x(sample);
            int y = (tileY + top) * 256 + 16 * pattern.y(sample);
            long allowed = (sampleMask >> sample & 1) != 0 ? columns : 0;
            any |= (triangles[at + Chunk.RECORD] & Chunk.PARALLELOGRAM) == 0
                    ? scan(triangles, at, x, y, allowed, index(sample, 0))
                    : scanParallelogram(triangles, at, x, y, allowed, index(sample, 0));
        }
        reach = any;
        return any != 0;
    }

    /** Takes the coverage of a single sample from a mask that has eight bits a row, starting at a pixel. */
    void take(long mask, int firstPixel) {
        int column = (firstPixel & 0xffff) - tileX;
        int firstRow = (firstPixel >>> 16) - tileY;
        top = firstRow + (Long.numberOfTrailingZeros(mask) >> 3);
        bottom = firstRow + ((63 - Long.numberOfLeadingZeros(mask)) >> 3);
        rows[top & ~1] = 0;
        rows[bottom | 1] = 0;
        reach = 0;
        solid = false;
        for (int row = top; row <= bottom; row++) {
            rows[row] = (mask >>> (8 * (row - firstRow)) & 0xff) << column;
            reach |= rows[row];
        }
    }

    /**
     * Fills the rows of one sample, and returns their union.
     *
     * <p>Each edge is a line that steps across the rows. Its equation is an integer. Moving that by a half, in the
     * direction that the top-left rule gives, keeps it further from every sample than a double's rounding reaches, so
     * the result is exact.
     *
     * @param x the sample's position in the tile's first column
     * @param y the sample's position in the triangle's first row
     */
    private long scan(int[] triangles, int at, int x, int y, long columns, int firstIndex) {
        int x0 = triangles[at] - x;
        int y0 = triangles[at + 1] - y;
        int x1 = triangles[at + 2] - x;
        int y1 = triangles[at + 3] - y;
        int x2 = triangles[at + 4] - x;
        int y2 = triangles[at + 5] - y;
        double scale0 = scale(y0, y1);
        double scale1 = scale(y1, y2);
        double scale2 = scale(y2, y0);
        double crossing0 = distance(x0, y0, x1, y1) * scale0 + 1;
        double crossing1 = distance(x1, y1, x2, y2) * scale1 + 1;
        double crossing2 = distance(x2, y2, x0, y0) * scale2 + 1;
        double step0 = 256.0 * (x1 - x0) * scale0;
        double step1 = 256.0 * (x2 - x1) * scale1;
        double step2 = 256.0 * (x0 - x2) * scale2;
        // An edge that runs downward has the inside to its left.
        long flip0 = ((long) y0 - y1) >> 63;
        long flip1 = ((long) y1 - y2) >> 63;
        long flip2 = ((long) y2 - y0) >> 63;
        rows[firstIndex + (top & ~1)] = 0;
        rows[firstIndex + (bottom | 1)] = 0;
        solid = false;
        int span = bottom - top;
        if (span >= TALL) {
            long first0 = from(crossing0) ^ flip0;
            long first1 = from(crossing1) ^ flip1;
            long first2 = from(crossing2) ^ flip2;
            long last0 = from(crossing0 + span * step0) ^ flip0;
            long last1 = from(crossing1 + span * step1) ^ flip1;
            long last2 = from(crossing2 + span * step2) ^ flip2;
            long sure = columns & first0 & first1 & first2 & last0 & last1 & last2;
            if (sure == (columns & (first0 | last0) & (first1 | last1) & (first2 | last2))) {
                Arrays.fill(rows, firstIndex + top, firstIndex + bottom + 1, sure);
                solid = true;
                return sure;
            }
        }
        long any = 0;
        for (int row = top; row <= bottom; row++) {
            long bits = columns & (from(crossing0) ^ flip0) & (from(crossing1) ^ flip1) & (from(crossing2) ^ flip2);
            rows[firstIndex + row] = bits;
            any |= bits;
            crossing0 += step0;
            crossing1 += step1;
            crossing2 += step2;
        }
        return any;
    }

    /** Does what {@link #scan} does, with four edges. */
    private long scanParallelogram(int[] triangles, int at, int x, int y, long columns, int firstIndex) {
        int x0 = triangles[at] - x;
        int y0 = triangles[at + 1] - y;
        int x1 = triangles[at + 2] - x;
        int y1 = triangles[at + 3] - y;
        int x2 = triangles[at + 4] - x;
        int y2 = triangles[at + 5] - y;
        int x3 = x0 + x2 - x1;
        int y3 = y0 + y2 - y1;
        double crossing0 = distance(x0, y0, x1, y1) * scale(y0, y1) + 1;
        double crossing1 = distance(x1, y1, x2, y2) * scale(y1, y2) + 1;
        double crossing2 = distance(x2, y2, x3, y3) * scale(y2, y3) + 1;
        double crossing3 = distance(x3, y3, x0, y0) * scale(y3, y0) + 1;
        double step0 = 256.0 * (x1 - x0) * scale(y0, y1);
        double step1 = 256.0 * (x2 - x1) * scale(y1, y2);
        double step2 = 256.0 * (x3 - x2) * scale(y2, y3);
        double step3 = 256.0 * (x0 - x3) * scale(y3, y0);
        long flip0 = ((long) y0 - y1) >> 63;
        long flip1 = ((long) y1 - y2) >> 63;
        long flip2 = ((long) y2 - y3) >> 63;
        long flip3 = ((long) y3 - y0) >> 63;
        rows[firstIndex + (top & ~1)] = 0;
        rows[firstIndex + (bottom | 1)] = 0;
        long any = 0;
        long all = columns;
        for (int row = top; row <= bottom; row++) {
            long bits = columns & (from(crossing0) ^ flip0) & (from(crossing1) ^ flip1);
            bits &= (from(crossing2) ^ flip2) & (from(crossing3) ^ flip3);
            rows[firstIndex + row] = bits;
            any |= bits;
            all &= bits;
            crossing0 += step0;
            crossing1 += step1;
            crossing2 += step2;
            crossing3 += step3;
        }
        solid = all == any;
        return any;
    }

    /**
     * Returns an edge's equation at the origin, which is positive inside. A sample on a top or a left edge is inside.
     */
    private static double distance(int xa, int ya, int xb, int yb) {
        long exact = (long) xa * yb - (long) xb * ya;
        int topOrLeft = ((yb - ya) | ((xa - xb) & ~(ya - yb))) >>> 31;
        return (double) (exact + topOrLeft) - 0.5;
    }

    /**
     * Returns the factor that turns an edge's equation into columns. A horizontal edge crosses each row far to one side
     * or far to the other.
     */
    private static double scale(int ya, int yb) {
        return ya == yb ? -256 : 1 / (256.0 * (yb - ya));
    }

    private static long from(double column) {
        return FROM[(int) Math.max(Math.min((long) column, Chunk.TILE), 0)];
    }

    /** Fills {@link #united} from some samples. */
    void unite(int firstSample, int endSample) {
        int first = top & ~1;
        int end = (bottom | 1) + 1;
        System.arraycopy(rows, index(firstSample, first), united, first, end - first);
        for (int sample = firstSample + 1; sample < endSample; sample++) {
            for (int row = first; row < end; row += 2) {
                united[row] |= rows[index(sample, row)];
                united[row + 1] |= rows[index(sample, row + 1)];
            }
        }
    }

    /** Returns a bit for each covered sample, within a range, of a pixel in the triangle's rows. */
    int samplesAt(int pixel, int firstSample, int endSample) {
        int mask = 0;
        for (int sample = firstSample; sample < endSample; sample++) {
            mask |= (int) (rows[index(sample, pixel >>> 16 & (Chunk.TILE - 1))] >>> pixel & 1) << sample;
        }
        return mask;
    }

    /** Notes the columns in which the tests have left samples. */
    void tested(long left) {
        long all = left;
        for (int row = top; solid && row <= bottom; row++) {
            all &= rows[row];
        }
        solid &= all == reach;
        reach = left;
    }

    long count(int samples) {
        long count = 0;
        for (int sample = 0; sample < samples; sample++) {
            for (int i = index(sample, top); i <= index(sample, bottom); i++) {
                count += Long.bitCount(rows[i]);
            }
        }
        return count;
    }

    long countPixels(int samples) {
        long count = 0;
        unite(0, samples);
        for (int row = top; row <= bottom; row++) {
            count += Long.bitCount(united[row]);
        }
        return count;
    }

    boolean overlaps(long[] others, int samples) {
        long both = 0;
        for (int sample = 0; sample < samples; sample++) {
            for (int i = index(sample, top); i <= index(sample, bottom); i++) {
                both |= rows[i] & others[i];
            }
        }
        return both != 0;
    }

    /** Whether the triangle and the other rows both cover a sample of one pixel, which need not be the same sample. */
    boolean sharesPixel(long[] others, int samples) {
        long both = 0;
        for (int row = top; row <= bottom; row++) {
            long own = 0;
            long other = 0;
            for (int sample = 0; sample < samples; sample++) {
                own |= rows[index(sample, row)];
                other |= others[index(sample, row)];
            }
            both |= own & other;
        }
        return both != 0;
    }

    /** Drops the samples that a mask does not have. */
    void keep(int sampleMask, int samples) {
        solid = false;
        for (int sample = 0; sample < samples; sample++) {
            if ((sampleMask >> sample & 1) == 0) {
                Arrays.fill(rows, index(sample, top), index(sample, bottom) + 1, 0);
            }
        }
    }

    void addTo(long[] others, int samples) {
        for (int sample = 0; sample < samples; sample++) {
            for (int i = index(sample, top); i <= index(sample, bottom); i++) {
                others[i] |= rows[i];
            }
        }
    }
}
