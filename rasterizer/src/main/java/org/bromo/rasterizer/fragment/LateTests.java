package org.bromo.rasterizer.fragment;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.spans.DepthPlane;
import org.bromo.rasterizer.spans.Segments;
import org.bromo.rasterizer.spans.SimdSpanMasks;
import org.bromo.rasterizer.spans.Spans;
import org.jspecify.annotations.Nullable;

/** Tests the depth and stencil of a shaded batch. A long segment goes back into rows, for the tests' vector loops. */
final class LateTests {
    /** From this many lanes on, a segment's tests are quicker in rows. */
    private static final int MANY_LANES = 16;

    private static final SharedVectorCode SIMD_MASKS = new SpanWarmup(false) {
        private final long[] rows = new long[Chunk.TILE];
        private final float[] floats = new float[4 * Chunk.TILE];

        @Override
        void exercise(Spans some, int[] words, int call) {
            SimdSpanMasks.toRows(some, 0, some.size, words, 0, rows);
            rows[0] = call % 3 == 0 ? -1 : 0;
            SimdSpanMasks.restrict(some, 0, some.size, words, 0, rows);
            SimdSpanMasks.toTile(some, 0, some.size, floats, floats);
        }
    };

    private final FragmentBatch batch;
    private final Coverage shaded = new Coverage();
    private final DepthPlane depthPlane = new DepthPlane();
    private final float[] written = new float[(Chunk.TILE + 1) * Chunk.TILE];

    /** Whether the current segment moves in vectors. */
    private boolean inVectors;

    LateTests(FragmentBatch batch) {
        this.batch = batch;
    }

    /**
     * Takes the samples that fail out of the lanes' coverage.
     *
     * @param depths the depths that the shader wrote, if it did
     * @param references the stencil references that the shader wrote, if it did
     */
    void run(DepthStencilUnit test, int layer, int samples, float @Nullable [] depths, int @Nullable [] references) {
        Segments segments = batch.segments;
        Spans spans = batch.spans;
        depthPlane.written = depths == null ? null : written;
        for (int segment = 0, span = 0; segment < segments.size(); segment++) {
            int first = segments.start(segment);
            int end = segments.start(segment + 1);
            int firstSpan = span;
            while (span < spans.size && spans.start(span) < end) {
                span++;
            }
            if (references != null || end - first < MANY_LANES || span == firstSpan) {
                test.testLanes(batch, segment, depthPlane, layer, depths, references);
            } else {
                inVectors = spans.quads == 0 && SIMD_MASKS.isReady(end - first);
                if (!toRows(firstSpan, span, samples)) {
                    continue;
                }
                if (depths != null && inVectors && !test.function.narrow) {
                    SimdSpanMasks.toTile(spans, firstSpan, span, depths, written);
                } else if (depths != null) {
                    toTile(depths, first, end, test.function.narrow ? 1 : 0);
                }
                long before = shaded.count(samples);
                test.test(shaded, depthPlane, segments.record(segment), layer, true);
                // Few fail after an early pass, so the lanes are updated only if some did.
                boolean changed = shaded.count(samples) != before;
                for (int sample = 0; changed && sample < samples; sample++) {
                    restrict(firstSpan, span, sample);
                }
            }
        }
    }

    /** Takes what the lanes of some spans, which come row by row, still cover. Returns whether that is anything. */
    private boolean toRows(int first, int end, int samples) {
        Spans spans = batch.spans;
        shaded.tileX = spans.pixel(first) & 0xffff & -Chunk.TILE;
        shaded.tileY = spans.pixel(first) >>> 16 & -Chunk.TILE;
        shaded.top = spans.row(first, 0);
        shaded.bottom = spans.row(end - 1, 0) + spans.quads;
        long any = 0;
        long last = 0;
        for (int sample = 0; sample < samples; sample++) {
            int bottom = Coverage.index(sample, shaded.bottom);
            Arrays.fill(shaded.rows, Coverage.index(sample, shaded.top), bottom + 1, 0);
            any |= inVectors
                    ? SimdSpanMasks.toRows(spans, first, end, batch.coverage, sample, shaded.rows)
                    : sampleToRows(first, end, sample);
            last |= shaded.rows[bottom];
        }
        // Helper lanes may lie below the attachment.
        shaded.bottom -= last == 0 ? spans.quads : 0;
        shaded.reach = any;
        return any != 0;
    }

    private long sampleToRows(int first, int end, int sample) {
        Spans spans = batch.spans;
        int[] coverage = batch.coverage;
        int quads = spans.quads;
        long any = 0;
        for (int span = first; span < end; span++) {
            int columns = spans.columns(span);
            long upper = 0;
            long lower = 0;
            for (int column = 0, lane = spans.start(span); column < columns; column += 2, lane += 2 << quads) {
                upper |= twoBits(Native.pair(coverage, lane) >> sample) << column;
                lower |= twoBits(Native.pair(coverage, lane + 2L * quads) >> sample) << column;
            }
            long kept = -1L >>> -columns;
            shaded.rows[spans.row(span, sample)] |= (upper & kept) << spans.pixel(span);
            shaded.rows[spans.row(span, sample) + quads] |= (lower & kept) << spans.pixel(span);
            any |= ((upper | lower) & kept) << spans.pixel(span);
        }
        return any;
    }

    private static long twoBits(long pair) {
        return (pair & 1) | (pair >>> 31 & 2);
    }

    /** Takes one sample out of the lanes of some spans, wherever it has failed. */
    private void restrict(int first, int end, int sample) {
        Spans spans = batch.spans;
        int[] coverage = batch.coverage;
        if (inVectors) {
            SimdSpanMasks.restrict(spans, first, end, coverage, sample, shaded.rows);
            return;
        }
        for (int span = first; span < end; span++) {
            for (int lower = 0; lower <= spans.quads; lower++) {
                long row = shaded.rows[spans.row(span, sample) + lower];
                long gone = ~row >>> spans.pixel(span) & -1L >>> -spans.columns(span);
                for (long lane = spans.start(span) + 2L * lower; gone != 0; gone >>>= 2, lane += 2L << spans.quads) {
                    long pair = (gone & 1) | (gone & 2) << 31;
                    Native.setPair(coverage, lane, Native.pair(coverage, lane) & ~(pair << sample));
                }
            }
        }
    }

    private void toTile(float[] depths, int first, int end, int narrow) {
        int[] pixels = batch.pixels;
        for (int lane = first; lane < end; lane++) {
            written[DepthPlane.place(pixels[lane], pixels[lane] >>> 16, narrow)] = depths[lane];
        }
    }
}
