package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.run.Frame;

/** Packs covered pixels, from as many triangles as it takes, into the lanes of a batch. */
abstract class Fragments {
    /** How lanes are given to pixels. */
    enum Layout {
        /** Whole pixels in runs along a row. No coverage is kept. */
        RUNS,
        /** A lane for each pixel with a covered sample. */
        PIXELS,
        /** 2×2 quads, in which helper lanes have no coverage. */
        QUADS
    }

    private static final long EVEN_COLUMNS = 0x5555_5555_5555_5555L;
    private static final long NEXT_ROW = 0x1_0000_0001L << 16;

    // The frame's own ports.
    int[] pixels = {};
    int[] coverage = {};
    int[] primitives = {};
    private int[] sampleIds = {};

    final int[] runEnds = new int[Frame.BATCH];
    int runs;
    int count;
    Layout layout = Layout.PIXELS;
    int capacity = Frame.BATCH;

    /** The lanes of one triangle, and of one sample if each has its own invocation, are a segment. */
    private final int[] segmentStarts = new int[Frame.BATCH + 2];

    private final int[] segmentRecords = new int[Frame.BATCH + 1];
    private final int[] segmentSamples = new int[Frame.BATCH + 1];
    private int segments;

    /** Begins an empty batch. */
 final void begin(Frame frame) {
 discard();
        pixels = frame.ints(Ports.PIXEL);
        coverage = frame.ints(Ports.COVERAGE);
        primitives = frame.ints(Ports.PRIMITIVE);
        sampleIds = frame.ints(Ports.SAMPLE_ID);
    }

    /** Shades the {@link #count} lanes that are packed. */
    abstract void shade();

    final void flush() {
        if (count > 0) {
            shade();
        }
        discard();
    }

    private void discard() {
        count = 0;
        runs = 0;
        segments = 0;
    }

    /** Flushes a full batch, and goes on with the same segment in the next. */
    private void overflow() {
        int last = segments - 1;
        int record = segmentRecords[last];
        int sample = segmentSamples[last];
        if (segmentStarts[last] == count) {
            segments--;
        }
        flush();
        beginSegment(record, sample);
    }

    private void beginSegment(int record, int sample) {
        if (segments > 0 && segmentStarts[segments - 1] == count) {
            segments--;
        }
        segmentStarts[segments] = count;
        segmentRecords[segments] = record;
        segmentSamples[segments++] = sample;
    }

    /** The record of all lanes' primitive, or -1 if they have several. */
    final int onlyPrimitive() {
        return segmentRecords[0] == segmentRecords[segments - 1] ? segmentRecords[0] : -1;
    }

    final void fillPrimitives() {
        fill(primitives, segmentRecords);
    }

    final void fillSampleIds() {
        fill(sampleIds, segmentSamples);
    }

    private void fill(int[] port, int[] values) {
        segmentStarts[segments] = count;
        for (int segment = 0; segment < segments; segment++) {
            long pair = Integer.toUnsignedLong(values[segment]) * 0x1_0000_0001L;
            // Writing past a segment's end spares a branch for each lane. The next segment puts it right.
            for (int lane = segmentStarts[segment], end = segmentStarts[segment + 1]; lane < end; lane += 4) {
                Native.setPair(port, lane, pair);
                Native.setPair(port, lane + 2, pair);
            }
        }
    }

    /** Adds an invocation for each pixel in which a triangle covers any of some samples. */
    final void add(Coverage covered, int record, int firstSample, int endSample) {
        beginSegment(record, firstSample);
        if (layout == Layout.QUADS) {
            for (int row = covered.top & ~1; row <= covered.bottom; row += 2) {
                addQuads(covered, row, firstSample, endSample);
            }
            return;
        }
        for (int row = covered.top; row <= covered.bottom; row++) {
            int rowStart = covered.tileX | (covered.tileY + row) << 16;
            if (layout == Layout.RUNS) {
                addRuns(covered.rows[row], rowStart);
                continue;
            }
            for (long rest = covered.anyOf(row, firstSample, endSample); rest != 0; rest &= rest - 1) {
                if (count == capacity) {
                    overflow();
                }
                int column = Long.numberOfTrailingZeros(rest);
                coverage[count] = covered.samplesAt(column, row, firstSample, endSample);
                pixels[count++] = rowStart + column;
            }
        }
    }

    private void addRuns(long bits, int rowStart) {
        for (long rest = bits; rest != 0; ) {
            if (count == capacity) {
                overflow();
            }
            int column = Long.numberOfTrailingZeros(rest);
            int length = Math.min(Long.numberOfTrailingZeros(~(rest >>> column)), capacity - count);
            long pair = pairFrom(rowStart + column);
            for (int lane = count, end = count + length; lane < end; lane += 4, pair += 0x4_0000_0004L) {
                Native.setPair(pixels, lane, pair);
                Native.setPair(pixels, lane + 2, pair + 0x2_0000_0002L);
            }
            count += length;
            runEnds[runs++] = count;
            rest &= -2L << (column + length - 1);
        }
    }

    /** A pixel and the one to its right. */
    private static long pairFrom(int pixel) {
        return pixel | (pixel + 1L) << 32;
    }

    private void addQuads(Coverage covered, int row, int firstSample, int endSample) {
        long upper = covered.anyOf(row, firstSample, endSample);
        long lower = covered.anyOf(row + 1, firstSample, endSample);
        long any = upper | lower;
        int rowStart = covered.tileX | (covered.tileY + row) << 16;
        for (long rest = (any | any >>> 1) & EVEN_COLUMNS; rest != 0; rest &= rest - 1) {
            if (count == capacity) {
                overflow();
            }
            int column = Long.numberOfTrailingZeros(rest);
            int lane = count;
            count += 4;
            long pair = pairFrom(rowStart + column);
            Native.setPair(pixels, lane, pair);
            Native.setPair(pixels, lane + 2, pair + NEXT_ROW);
            if (endSample == firstSample + 1) {
                Native.setPair(coverage, lane, spread(upper >>> column) << firstSample);
                Native.setPair(coverage, lane + 2, spread(lower >>> column) << firstSample);
                continue;
            }
            for (int i = 0; i < 4; i++) {
                boolean some = ((i < 2 ? upper : lower) >>> (column + i % 2) & 1) != 0;
                coverage[lane + i] = some ? covered.samplesAt(column + i % 2, row + i / 2, firstSample, endSample) : 0;
            }
        }
    }

    /** The two lowest bits, as two lanes. */
    private static long spread(long bits) {
        return (bits & 1) | (bits & 2) << 31;
    }
}
