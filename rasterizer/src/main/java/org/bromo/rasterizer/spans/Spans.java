package org.bromo.rasterizer.spans;

import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;

/** Where a batch's lanes lie in the framebuffer: runs of pixels along a row, or of 2×2 quads along two. */
public final class Spans {
    /** The rows of a tile. A triangle's coverage has a long for each, sample after sample, with a bit for each column. */
    public static final int ROWS = 64;

    /** 1 for runs of quads, which have two lanes a column, and else 0. */
    public int quads;

    /** Whether lanes have a {@link Ports#COVERAGE}. If not, each covers its pixel's one sample. */
    public boolean masked;

    public int size;

    /** A run's first pixel, and above that its first lane in 16 bits, its columns and its rows in 8 each. */
    private final int[] runs = new int[2 * RegisterFile.BATCH];

    /**
     * A batch has room for a run in each lane.
     *
     * @param rows how many rows in turn have those columns; one, unless lanes have no coverage
     */
    public void add(int lane, int pixel, int columns, int rows) {
        Native.setPair(runs, 2L * size++, pixel | (long) (lane | columns << 16 | rows << 24) << 32);
    }

    public int pixel(int run) {
        return Native.word(runs, 2L * run);
    }

    public int start(int run) {
        return Native.word(runs, 2L * run + 1) & 0xffff;
    }

    public int columns(int run) {
        return Native.word(runs, 2L * run + 1) >>> 16 & 0xff;
    }

    public int rows(int run) {
        return Native.word(runs, 2L * run + 1) >>> 24;
    }

    public int end(int run) {
        return start(run) + ((columns(run) * rows(run)) << quads);
    }

    /** Sixteen columns from a pixel on of one sample's row of coverage, and above them those of its quads' other row. */
    public int window(long[] coverage, int pixel, int sample) {
        int row = sample * ROWS + (pixel >>> 16 & (ROWS - 1));
        return ((int) (coverage[row] >>> pixel) & 0xffff) | (int) (coverage[row + quads] >>> pixel) << 16;
    }

    /** Of its first texel, in a plane with one word for each. */
    public long address(int run, long plane, long pitch) {
        return plane + (pixel(run) >>> 16) * pitch + 4L * (pixel(run) & 0xffff);
    }

    /** From a run's first pixel to that of one of its lanes. */
    public static int place(int lane, int quads) {
        return quads == 0 ? lane : lane >> 2 << 1 | (lane & 1) | (lane & 2) << 15;
    }
}
