package org.bromo.pipeline.vector;

import static org.bromo.pipeline.vector.Widest.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.records.Spans;

/** Gives the lanes of a triangle's runs their pixels and their coverage. */
public final class RunLanes {
    /** For the lanes of a row, and then of quads: the pixel from the first lane's, and its bit among 16 for each row. */
    private static final int[] PLACES = new int[2 * LANES];

    private static final int[] BITS = new int[2 * LANES];

    static {
        for (int i = 0; i < PLACES.length; i++) {
            PLACES[i] = Spans.place(i % LANES, i / LANES);
            BITS[i] = 1 << ((PLACES[i] & 15) | PLACES[i] >> 12);
        }
    }

    private RunLanes() {}

    /** Fills the runs from one on. Each writes whole vectors, and the next overwrites what it wrote past its end. */
    public static void fill(
            Spans spans, int first, long[] rows, int firstSample, int endSample, int[] pixels, int[] coverage) {
        Objects.requireNonNull(pixels);
        Objects.requireNonNull(coverage);
        int quads = spans.quads;
        boolean masked = spans.masked;
        IntVector places = load(PLACES, quads * LANES);
        IntVector bits = load(BITS, quads * LANES);
        int one = opaque(1);
        for (int run = first, size = spans.size; run < size; run += one) {
            int pixel = spans.pixel(run);
            int lane = spans.start(run);
            int end = spans.end(run);
            int row = pixel >>> 16 & (Spans.ROWS - 1);
            do {
                store(pixels, lane, add(places, ints(pixel)));
                if (masked) {
                    IntVector covered = ints(0);
                    for (int sample = firstSample; sample < endSample; sample += one) {
                        int upper = (int) (rows[sample * Spans.ROWS + row] >>> pixel) & 0xffff;
                        int lower = (int) (rows[sample * Spans.ROWS + row + quads] >>> pixel) << 16;
                        covered = ifHas(ints(upper | lower), bits, xor(covered, ints(1 << sample)), covered);
                    }
                    store(coverage, lane, covered);
                }
                pixel += LANES >> quads;
                lane += LANES * one;
            } while (lane < end);
        }
    }
}
