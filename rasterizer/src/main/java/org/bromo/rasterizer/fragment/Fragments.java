package org.bromo.rasterizer.fragment;

import java.util.Arrays;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.run.Frame;

/**
 * Packs covered pixels, from as many triangles as it takes, into the lanes of a batch: 2×2 quads with their helper
 * lanes for a shader that needs those, and else one lane for each covered pixel.
 */
abstract class Fragments {
    private static final long EVEN_COLUMNS = 0x5555_5555_5555_5555L;

    /** Adds one to both lanes of a pair. */
    private static final long BOTH = 0x1_0000_0001L;

    // The frame's own ports.
    int[] pixels = {};
    int[] coverage = {};

    /** A word in a cache line of its own, which stands in for the samples that a lane does not cover. */
    final long spare = Native.allocate(128) + 64;

    final Segments segments = new Segments();
    final Spans spans = new Spans();
    int count;

    private boolean quads;
    private boolean wholePixels;
    private int capacity;
    private int record;
    private int firstSample;
    private int endSample;

    /** Begins an empty batch. With {@link FragmentPlan#wholePixels} it keeps {@link #spans}, and else {@link #coverage}. */
    final void begin(Frame frame, FragmentPlan plan) {
        discard();
        pixels = frame.ints(Ports.PIXEL);
        coverage = frame.ints(Ports.COVERAGE);
        quads = plan.quads;
        wholePixels = plan.wholePixels;
        capacity = plan.lanes;
    }

    /** Shades the {@link #count} lanes that are packed. */
    abstract void shade();

    final void flush() {
        if (count > 0) {
            segments.end(count);
            shade();
        }
        discard();
    }

    private void discard() {
        count = 0;
        spans.clear();
        segments.clear();
    }

    /** Returns how many lanes are free, after flushing the batch if none is. */
    private int room() {
        if (count == capacity) {
            flush();
            segments.begin(0, record, firstSample);
        }
        return capacity - count;
    }

    /** Adds an invocation for each pixel in which a triangle covers any of some samples. */
    final void add(Coverage covered, int primitive, int first, int end) {
        record = primitive;
        firstSample = first;
        endSample = end;
        segments.begin(count, primitive, first);
        for (int row = quads ? covered.top & ~1 : covered.top; row <= covered.bottom; row += quads ? 2 : 1) {
            int rowStart = covered.tileX | (covered.tileY + row) << 16;
            if (quads) {
                addQuads(covered, row, rowStart);
            } else if (wholePixels) {
                addRuns(covered.rows[row], rowStart);
            } else {
                addPixels(covered, row, rowStart);
            }
        }
    }

    private void addPixels(Coverage covered, int row, int rowStart) {
        for (long rest = covered.anyOf(row, firstSample, endSample); rest != 0; rest &= rest - 1) {
            room();
            int column = Long.numberOfTrailingZeros(rest);
            coverage[count] = covered.samplesAt(column, row, firstSample, endSample);
            pixels[count++] = rowStart + column;
        }
    }

    private void addRuns(long bits, int rowStart) {
        for (long rest = bits; rest != 0; ) {
            int column = Long.numberOfTrailingZeros(rest);
            int length = Math.min(Long.numberOfTrailingZeros(~(rest >>> column)), room());
            place(rowStart + column, length, 2 * BOTH, 4 * BOTH);
            spans.addPixels(count, rowStart + column, length);
            count += length;
            rest &= -2L << (column + length - 1);
        }
    }

    /**
     * Sets the pixels of the next lanes, four at a time.
     *
     * @param within from the first two of those to the other two
     */
    private void place(int firstPixel, int lanes, long within, long step) {
        int[] to = pixels;
        long pair = firstPixel | (firstPixel + 1L) << 32;
        for (long lane = count, end = lane + lanes; lane < end; lane += 4, pair += step) {
            Native.setPair(to, lane, pair);
            Native.setPair(to, lane + 2, pair + within);
        }
    }

    private void addQuads(Coverage covered, int row, int rowStart) {
        long upper = covered.anyOf(row, firstSample, endSample);
        long lower = covered.anyOf(row + 1, firstSample, endSample);
        long any = upper | lower;
        long all = covered.allOf(row, firstSample, endSample) & covered.allOf(row + 1, firstSample, endSample);
        long full = (all & all >>> 1 & EVEN_COLUMNS) * 3;
        for (long rest = (any | any >>> 1) & EVEN_COLUMNS; rest != 0; ) {
            int column = Long.numberOfTrailingZeros(rest);
            int fullLanes = Math.min(2 * Long.numberOfTrailingZeros(~(full >>> column)), room());
            int lanes = Math.max(fullLanes, 4);
            place(rowStart + column, lanes, BOTH << 16, 2 * BOTH);
            if (fullLanes > 0 && wholePixels) {
                spans.addQuads(count, rowStart + column, lanes);
            } else if (fullLanes > 0) {
                Arrays.fill(coverage, count, count + lanes, (1 << endSample) - (1 << firstSample));
            } else {
                addHalfQuad(covered, column, row, (int) (upper >>> column) & 3, count);
                addHalfQuad(covered, column, row + 1, (int) (lower >>> column) & 3, count + 2);
            }
            count += lanes;
            rest &= -2L << (column + lanes / 2 - 1);
        }
    }

    /** Notes which of two neighbouring pixels are covered. */
    private void addHalfQuad(Coverage covered, int column, int row, int two, int lane) {
        if (!wholePixels) {
            coverage[lane] = (two & 1) == 0 ? 0 : covered.samplesAt(column, row, firstSample, endSample);
            coverage[lane + 1] = (two & 2) == 0 ? 0 : covered.samplesAt(column + 1, row, firstSample, endSample);
        } else if (two != 0) {
            int first = lane + (~two & 1);
            spans.addPixels(first, pixels[first], Integer.bitCount(two));
        }
    }
}
