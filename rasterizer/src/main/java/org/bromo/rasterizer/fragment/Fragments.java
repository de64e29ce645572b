package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.records.Segments;
import org.bromo.pipeline.run.Frame;

/**
 * Packs covered pixels, from as many triangles as it takes, into the lanes of a batch: 2×2 quads with their helper
 * lanes for a shader that needs those, and else one lane for each covered pixel.
 *
 * <p>What is not in a span is packed eight columns at a time, whether or not all are wanted. The next lanes overwrite
 * the rest, and no branch depends on the length.
 */
abstract class Fragments {
    /** Adds one to both lanes of a pair. */
    static final long BOTH = 0x1_0000_0001L;

    private static final long EVEN_COLUMNS = 0x5555_5555_5555_5555L;

    // The frame's own ports.
    int[] pixels = {};
    int[] coverage = {};

    /** A word in a cache line of its own, which stands in for the samples that a lane does not cover. */
    final long spare = Native.allocate(128) + 64;

    final Segments segments = new Segments();
    final Spans spans = new Spans();
    int count;
    boolean quads;

    /** Whether the lanes outside the spans have their {@link #coverage}. If not, each covers its pixel's one sample. */
    boolean masked;

    private boolean takesSpans;

    /** Whether the triangle at hand may have spans. */
    private boolean wide;

    private int capacity;
    private int primitive;
    private int firstSample;
    private int endSample;

    /** Whether the last segment is that of the triangle at hand. */
    private boolean open;

    /** Begins an empty batch. */
    final void begin(Frame frame, FragmentPlan plan) {
        discard();
        pixels = frame.ints(Ports.PIXEL);
        coverage = frame.ints(Ports.COVERAGE);
        quads = plan.quads;
        masked = plan.masked;
        takesSpans = plan.takesSpans;
        capacity = plan.lanes;
        spans.begin(quads);
        segments.pattern = plan.perSample ? plan.samples : 1;
    }

    /** Shades the {@link #count} lanes that are packed. */
    abstract void shade();

    final void flush() {
        if (count > 0) {
            segments.end(count);
            spans.place(pixels, count);
            shade();
        }
        discard();
    }

    private void discard() {
        count = 0;
        spans.clear();
        segments.clear();
    }

    /** A pixel and the one to its right. */
    static long pair(int pixel) {
        return pixel | (pixel + 1L) << 32;
    }

    /** Adds a lane for each pixel of a mask with eight bits a row, and returns true, unless they do not fit. */
    final boolean addSmall(long mask, int firstPixel, int record) {
        int lane = count;
        if (lane + Long.bitCount(mask) > capacity) {
            return false;
        }
        segments.begin(lane, record, 0);
        for (long rest = mask; rest != 0; rest &= rest - 1, lane++) {
            int bit = Long.numberOfTrailingZeros(rest);
            Native.setWord(pixels, lane, firstPixel + (bit & 7) + (bit >> 3 << 16));
            Native.setWord(coverage, lane, 1);
        }
        count = lane;
        return true;
    }

    /** Adds an invocation for each pixel in which a triangle covers any of some samples. */
    final void add(Coverage covered, int record, int first, int end) {
        primitive = record;
        firstSample = first;
        endSample = end;
        open = false;
        wide = takesSpans && Long.bitCount(covered.reach) > Spans.SHORTEST;
        if (quads) {
            for (int row = covered.top & ~1; row <= covered.bottom; row += 2) {
                addQuads(covered, row, covered.tileX | (covered.tileY + row) << 16);
            }
        } else {
            for (int row = covered.top; row <= covered.bottom; row++) {
                addPixels(covered, row, covered.tileX | (covered.tileY + row) << 16);
            }
        }
    }

    /** Returns how many lanes are free, after flushing the batch if none is, and makes sure of a segment for them. */
    private int room() {
        if (count == capacity) {
            flush();
            open = false;
        }
        if (!open) {
            segments.begin(count, primitive, firstSample);
            open = true;
        }
        return capacity - count;
    }

    private void addPixels(Coverage covered, int row, int rowStart) {
        long whole = wide ? covered.allOf(row, firstSample, endSample) : 0;
        for (long rest = covered.anyOf(row, firstSample, endSample); rest != 0; ) {
            int column = Long.numberOfTrailingZeros(rest);
            int room = room();
            int length = Math.min(Long.numberOfTrailingZeros(~(whole >>> column)), room);
            if (length >= Spans.SHORTEST) {
                spans.add(count, rowStart + column, length);
            } else {
                length = Math.min(Long.numberOfTrailingZeros(~(rest >>> column) | 0x100), room);
                place(count, 2, pair(rowStart + column));
                if (masked) {
                    cover(count, 2, covered.samplesFrom(column, row, firstSample, endSample));
                }
            }
            count += length;
            rest &= -2L << (column + length - 1);
        }
    }

    private void addQuads(Coverage covered, int row, int rowStart) {
        long any = covered.anyOf(row, firstSample, endSample) | covered.anyOf(row + 1, firstSample, endSample);
        long whole =
                wide ? covered.allOf(row, firstSample, endSample) & covered.allOf(row + 1, firstSample, endSample) : 0;
        whole = (whole & whole >>> 1 & EVEN_COLUMNS) * 3;
        for (long rest = ((any | any >>> 1) & EVEN_COLUMNS) * 3; rest != 0; ) {
            int column = Long.numberOfTrailingZeros(rest);
            int room = room() >> 1;
            int columns = Math.min(Long.numberOfTrailingZeros(~(whole >>> column)), room);
            if (columns >= Spans.SHORTEST) {
                spans.add(count, rowStart + column, columns);
            } else {
                columns = Math.min(Long.numberOfTrailingZeros(~(rest >>> column) | 0x100), room);
                for (int lower = 0; lower < 2; lower++) {
                    place(count + 2 * lower, 4, pair(rowStart + column + (lower << 16)));
                    cover(count + 2 * lower, 4, covered.samplesFrom(column, row + lower, firstSample, endSample));
                }
            }
            count += 2 * columns;
            rest &= -2L << (column + columns - 1);
        }
    }

    /** Sets eight neighbouring pixels, in pairs of lanes that are a step apart. */
    private void place(long lane, long step, long pair) {
        int[] to = pixels;
        Native.setPair(to, lane, pair);
        Native.setPair(to, lane + step, pair + 2 * BOTH);
        Native.setPair(to, lane + 2 * step, pair + 4 * BOTH);
        Native.setPair(to, lane + 3 * step, pair + 6 * BOTH);
    }

    /** Sets their coverage from a byte each. */
    private void cover(long lane, long step, long samples) {
        int[] to = coverage;
        Native.setPair(to, lane, widened(samples));
        Native.setPair(to, lane + step, widened(samples >>> 16));
        Native.setPair(to, lane + 2 * step, widened(samples >>> 32));
        Native.setPair(to, lane + 3 * step, widened(samples >>> 48));
    }

    private static long widened(long bytes) {
        return (bytes & 0xffff) * 0x100_0001L & 0xff * BOTH;
    }
}
