package org.bromo.rasterizer.fragment;

import java.util.Arrays;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.spans.Segments;
import org.bromo.rasterizer.spans.SimdSpanLanes;
import org.bromo.rasterizer.spans.Spans;
import org.jspecify.annotations.Nullable;

/**
 * Packs covered pixels, from as many triangles as it takes, into the lanes of a batch: 2×2 quads with their helper
 * lanes for a shader that needs those, and else one lane for each covered pixel.
 */
abstract class FragmentBatch {
    private static final long EVEN_COLUMNS = 0x5555_5555_5555_5555L;

    private static final SharedVectorCode PLACE = new SpanWarmup(false) {
        @Override
        void exercise(Spans some, int[] words, int call) {
            SimdSpanLanes.place(some, 0, words);
        }
    };

    private static final SharedVectorCode COVER = new SpanWarmup(true) {
        private final long[] rows = new long[SamplePattern.MAX_SAMPLES * Spans.ROWS];

        @Override
        void exercise(Spans some, int[] words, int call) {
            SimdSpanLanes.cover(some, 0, rows, 0, call % 3 == 0 ? 1 : call % 7 == 0 ? 8 : 4, words, words);
        }
    };

    // These are the register file's own arrays for the two ports.
    int[] pixels = {};
    int[] coverage = {};

    final Segments segments = new Segments();
    final Spans spans = new Spans();
    int count;

    /** Whether some lanes belong to no span, as those of small triangles do. */
    boolean hasLooseLanes;

    /** The triangle's coverage before the early tests, if the plan keeps that. */
    final Coverage untested = new Coverage();

    private int @Nullable [] untestedLanes;
    private int capacity;

    /** Begins an empty batch. */
    final void begin(RegisterFile registers, FragmentPlan plan) {
        discard();
        pixels = registers.ints(Ports.PIXEL);
        coverage = registers.ints(Ports.COVERAGE);
        untestedLanes = plan.keepsUntested ? registers.ints(Ports.UNTESTED_COVERAGE) : null;
        capacity = plan.lanes;
        spans.quads = plan.quads ? 1 : 0;
        spans.masked = plan.masked;
        segments.pattern = plan.perSample ? plan.locations : SamplePattern.CENTRE;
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
        spans.size = 0;
        hasLooseLanes = false;
        segments.clear();
    }

    /** Adds a lane for each pixel of a mask with eight bits a row. Returns false, and adds none, if they do not fit. */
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
        hasLooseLanes = true;
        return true;
    }

    /** Adds an invocation for each pixel in which a triangle covers any of some samples. */
    final void add(Coverage covered, int record, int firstSample, int endSample) {
        boolean block = covered.solid && !spans.masked && capacity >= Chunk.TILE;
        if (!block) {
            covered.unite(firstSample, endSample);
        }
        int row = covered.top & ~spans.quads;
        while (true) {
            int firstLane = count;
            int firstSpan = spans.size;
            row = block ? listBlock(covered, row) : list(covered, row);
            if (count > firstLane) {
                segments.begin(firstLane, record, firstSample);
                // Spans of pixels hold only covered ones, so with one sample all their masks are alike.
                boolean varies = spans.masked && (spans.quads != 0 || endSample - firstSample > 1);
                if (!(varies ? COVER : PLACE).isReady(count - firstLane)) {
                    fill(firstSpan, covered, firstSample, endSample);
                } else if (varies) {
                    SimdSpanLanes.cover(
                            spans, firstSpan, covered.rows, firstSample, endSample - firstSample, pixels, coverage);
                } else {
                    SimdSpanLanes.place(spans, firstSpan, pixels);
                    Arrays.fill(coverage, firstLane, spans.masked ? count : firstLane, 1 << firstSample);
                }
                if (untestedLanes != null) {
                    fillUntested(untestedLanes, firstLane, endSample);
                }
            }
            if (row > covered.bottom) {
                return;
            }
            flush();
        }
    }

    private void fillUntested(int[] masks, int firstLane, int samples) {
        for (int lane = firstLane; lane < count; lane++) {
            masks[lane] = coverage[lane] == 0 ? 0 : untested.samplesAt(pixels[lane], 0, samples);
        }
    }

    /** Lists as many rows of a solid rectangle as fit, starting at a row, and returns the next row. */
    private int listBlock(Coverage covered, int row) {
        int columns = Long.bitCount(covered.reach);
        int rows = Math.min((capacity - count) / columns, covered.bottom + 1 - row);
        if (rows > 0) {
            int x = covered.tileX + Long.numberOfTrailingZeros(covered.reach);
            spans.add(count, x | (covered.tileY + row) << 16, columns, rows);
            count += rows * columns;
        }
        return row + rows;
    }

    /** Takes spans out of {@link Coverage#united} from a row on, and returns the row in which the batch became full. */
    private int list(Coverage covered, int firstRow) {
        long[] united = covered.united;
        int quads = spans.quads;
        int lane = count;
        int row = firstRow;
        int rowStart = covered.tileX | (covered.tileY + row) << 16;
        long rest = columns(united, row, quads);
        while (true) {
            if (rest == 0) {
                row += 1 + quads;
                if (row > covered.bottom) {
                    break;
                }
                rowStart += 0x1_0000 << quads;
                rest = columns(united, row, quads);
                if (rest == 0) {
                    continue;
                }
            }
            if (lane == capacity) {
                united[row] = rest;
                united[row + quads] = rest;
                break;
            }
            int column = Long.numberOfTrailingZeros(rest);
            int columns = Math.min(Long.numberOfTrailingZeros(~(rest >>> column)), (capacity - lane) >> quads);
            spans.add(lane, rowStart + column, columns, 1);
            lane += columns << quads;
            rest &= -2L << (column + columns - 1);
        }
        count = lane;
        return row;
    }

    private static long columns(long[] united, int row, int quads) {
        long any = united[row] | united[row + quads];
        return quads == 0 ? any : ((any | any >>> 1) & EVEN_COLUMNS) * 3;
    }

    /** Gives the lanes of the spans from one on their pixels and their coverage. */
    private void fill(int firstSpan, Coverage covered, int firstSample, int endSample) {
        for (int span = firstSpan; span < spans.size; span++) {
            int first = spans.start(span);
            int end = spans.end(span);
            int lanes = spans.columns(span) << spans.quads;
            for (int row = 0; row < spans.rows(span); row++) {
                place(pixels, first + row * lanes, lanes, spans.pixel(span) + (row << 16), spans.quads);
            }
            for (int lane = first; spans.masked && lane < end; lane++) {
                coverage[lane] = covered.samplesAt(pixels[lane], firstSample, endSample);
            }
        }
    }

    /** Writes the pixels of one row of a span, four lanes at a time. */
    private static void place(int[] pixels, int first, int lanes, int pixel, int quads) {
        long both = 0x1_0000_0001L;
        long within = Spans.place(2, quads) * both;
        long step = Spans.place(4, quads) * both;
        long pair = pixel | (pixel + 1L) << 32;
        for (int lane = first; lane < first + lanes; lane += 4, pair += step) {
            Native.setPair(pixels, lane, pair);
            Native.setPair(pixels, lane + 2L, pair + within);
        }
    }
}
