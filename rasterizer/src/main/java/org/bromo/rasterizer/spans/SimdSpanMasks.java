package org.bromo.rasterizer.spans;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/**
 * Takes shaded lanes back into the rows of a tile for the late tests, and the outcome back to the lanes. The spans must be
 * of pixels, and not of quads.
 */
public final class SimdSpanMasks {
    private static final int[] BITS = new int[LANES];

    static {
        for (int lane = 0; lane < LANES; lane++) {
            BITS[lane] = 1 << lane;
        }
    }

    private SimdSpanMasks() {}

    /** Adds the lanes that cover a sample to that sample's rows, and returns the union of what it added. */
    public static long toRows(Spans spans, int first, int end, int[] coverage, int sample, long[] rows) {
        Objects.requireNonNull(coverage);
        long any = 0;
        for (int span = first, stride = opaque(LANES); span < end; span += opaque(1)) {
            int start = spans.start(span);
            int columns = spans.columns(span);
            long bits = 0;
            for (int column = 0; column < columns; column += stride) {
                bits |= (long) notBelow(and(load(coverage, start + column), ints(1 << sample)), ints(1)) << column;
            }
            bits = (bits & -1L >>> -columns) << spans.pixel(span);
            rows[spans.row(span, sample)] |= bits;
            any |= bits;
        }
        return any;
    }

    /** Takes a sample out of the lanes whose bits in its rows are clear. */
    public static void restrict(Spans spans, int first, int end, int[] coverage, int sample, long[] rows) {
        Objects.requireNonNull(coverage);
        IntVector bits = load(BITS, 0);
        for (int span = first, stride = opaque(LANES); span < end; span += opaque(1)) {
            long gone = ~rows[spans.row(span, sample)] >>> spans.pixel(span) & -1L >>> -spans.columns(span);
            for (int lane = spans.start(span); gone != 0; lane += stride, gone >>>= stride) {
                store(
                        coverage,
                        lane,
                        and(load(coverage, lane), ifHas(ints((int) gone), bits, ints(~(1 << sample)), ints(-1))));
            }
        }
    }

    /**
     * Puts each lane's float at its pixel in a tile, which needs a vector's room after its end. Each span writes whole
     * vectors, and later ones overwrite what it wrote past its end.
     */
    public static void toTile(Spans spans, int first, int end, float[] lanes, float[] tile) {
        Objects.requireNonNull(lanes);
        Objects.requireNonNull(tile);
        for (int span = first, stride = opaque(LANES); span < end; span += opaque(1)) {
            int pixel = spans.pixel(span);
            int shift = DepthPlane.place(pixel, pixel >>> 16, 0) - spans.start(span);
            for (int lane = spans.start(span), last = spans.end(span); lane < last; lane += stride) {
                store(tile, lane + shift, load(lanes, lane));
            }
        }
    }
}
