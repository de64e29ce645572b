package org.bromo.rasterizer.spans;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/** Gives the lanes of a triangle's spans their pixels and their coverage. */
public final class SimdSpanLanes {
    /**
     * This table and the next give each lane's pixel relative to the first lane's, and its bit in {@link Spans#window},
     * first for a row and then for quads.
     */
    private static final int[] PLACES = new int[2 * LANES];

    private static final int[] BITS = new int[2 * LANES];

    static {
        for (int i = 0; i < PLACES.length; i++) {
            PLACES[i] = Spans.place(i % LANES, i / LANES);
            BITS[i] = 1 << ((PLACES[i] & 15) | PLACES[i] >> 12);
        }
    }

    private SimdSpanLanes() {}

    /**
     * Fills the pixels of the spans from {@code first} on, for lanes without coverage. Each row writes whole vectors,
     * and the next overwrites what it wrote past its end.
     */
    public static void place(Spans spans, int first, int[] pixels) {
        Objects.requireNonNull(pixels);
        IntVector places = load(PLACES, 0);
        int stride = opaque(LANES);
        for (int span = first, size = spans.size; span < size; span += opaque(1)) {
            int pixel = spans.pixel(span);
            int columns = spans.columns(span);
            int lane = spans.start(span);
            int end = spans.end(span);
            do {
                int column = 0;
                do {
                    store(pixels, lane + column, add(places, ints(pixel + column)));
                    column += stride;
                } while (column < columns);
                pixel += 0x1_0000;
                lane += columns;
            } while (lane < end);
        }
    }

    /**
     * Fills the pixels as {@link #place} does, and also each lane's coverage mask of one, two, four or eight samples.
     */
    public static void cover(
            Spans spans, int first, long[] rows, int sample, int samples, int[] pixels, int[] coverage) {
        Objects.requireNonNull(pixels);
        Objects.requireNonNull(coverage);
        int quads = spans.quads;
        IntVector places = load(PLACES, quads * LANES);
        IntVector bits = load(BITS, quads * LANES);
        int stride = opaque(LANES);
        int all = (1 << samples) - 1;
        for (int span = first, size = spans.size; span < size; span += opaque(1)) {
            int pixel = spans.pixel(span);
            int lane = spans.start(span);
            int end = spans.end(span);
            do {
                store(pixels, lane, add(places, ints(pixel)));
                if (samples == 1) {
                    store(coverage, lane, spread(spans.window(rows, pixel, sample), bits, 1 << sample));
                }
                // C2 would box a vector that a loop carries, so the partial mask goes through the register.
                for (int from = 0; samples > 1 && from < samples; from += opaque(4)) {
                    IntVector low = xor(
                            spread(spans.window(rows, pixel, from), bits, 1 << from),
                            spread(spans.window(rows, pixel, from + 1), bits, 2 << from));
                    IntVector high = xor(
                            spread(spans.window(rows, pixel, from + 2), bits, 4 << from & all),
                            spread(spans.window(rows, pixel, from + 3), bits, 8 << from & all));
                    if (from == 0) {
                        store(coverage, lane, xor(low, high));
                    } else {
                        store(coverage, lane, xor(xor(low, high), load(coverage, lane)));
                    }
                }
                pixel += LANES >> quads;
                lane += stride;
            } while (lane < end);
        }
    }
}
