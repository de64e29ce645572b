package org.bromo.rasterizer.spans;

import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Records where a batch's lanes lie in the framebuffer. A span is a stretch of pixels along one row, or of 2×2 quads
 * along two.
 */
public final class Spans {
    /** The rows of a tile. A triangle's coverage has a long for each, sample after sample, with a bit for each column. */
    public static final int ROWS = 64;

    /** This is 1 for spans of quads, which have two lanes in each column, and otherwise 0. */
    public int quads;

    /** Whether lanes have a {@link Ports#COVERAGE}. If not, each covers its pixel's one sample. */
    public boolean masked;

    public int size;

    /**
     * Each span has two ints. The first is its first pixel, and the second holds its first lane in 16 bits and its
     * columns and rows in 8 bits each.
     */
    private final int[] packed = new int[2 * RegisterFile.BATCH];

    /**
     * Adds a span. A batch has room for as many spans as it has lanes.
     *
     * @param rows how many consecutive rows have those columns; it must be 1 if lanes have a coverage mask
     */
    public void add(int lane, int pixel, int columns, int rows) {
        Native.setPair(packed, 2L * size++, pixel | (long) (lane | columns << 16 | rows << 24) << 32);
    }

    public int pixel(int span) {
        return Native.word(packed, 2L * span);
    }

    public int start(int span) {
        return Native.word(packed, 2L * span + 1) & 0xffff;
    }

    public int columns(int span) {
        return Native.word(packed, 2L * span + 1) >>> 16 & 0xff;
    }

    public int rows(int span) {
        return Native.word(packed, 2L * span + 1) >>> 24;
    }

    /** Returns the index of a span's first row in a triangle's coverage of one sample. */
    public int row(int span, int sample) {
        return sample * ROWS + (pixel(span) >>> 16 & (ROWS - 1));
    }

    public int end(int span) {
        return start(span) + ((columns(span) * rows(span)) << quads);
    }

    /**
     * Returns one sample's coverage of the sixteen columns from a pixel on. The upper half of the result is for the
     * quads' lower row.
     */
    public int window(long[] coverage, int pixel, int sample) {
        int row = sample * ROWS + (pixel >>> 16 & (ROWS - 1));
        return ((int) (coverage[row] >>> pixel) & 0xffff) | (int) (coverage[row + quads] >>> pixel) << 16;
    }

    /**
     * Returns how many columns from a span's first pixel on belong to its tile and to the render area, in all its rows.
     * No other thread writes those.
     */
    public int room(int span, AttachmentRows attachment) {
        int x = pixel(span) & 0xffff;
        int inside = ((pixel(span) >>> 16) + quads - attachment.bottom) >> 31;
        return (Math.min((x | (ROWS - 1)) + 1, attachment.right) - x) & inside;
    }

    /** Returns the address of a span's first texel, in a plane with one word for each texel. */
    public long address(int span, long plane, long pitch) {
        return address(span, plane, pitch, 4);
    }

    public long address(int span, long plane, long pitch, long bytes) {
        return plane + (pixel(span) >>> 16) * pitch + bytes * (pixel(span) & 0xffff);
    }

    /**
     * Returns the offset from a span's first pixel to the pixel of one of its lanes, with the row in the upper 16 bits.
     */
    public static int place(int lane, int quads) {
        return quads == 0 ? lane : lane >> 2 << 1 | (lane & 1) | (lane & 2) << 15;
    }
}
