package org.bromo.pipeline.vector;

import static org.bromo.pipeline.vector.Widest.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/**
 * Moves words between a register and runs of pixels, or of 2×2 quads, that are at least {@link #SHORTEST} columns long.
 * A run is three ints: its first lane, its first pixel and its columns. Its last vector may overlap the one before.
 */
public final class RunCopies {
    public static final int SHORTEST = 16;

    /** Each lane's pixel from the first lane's: in a row, and then in quads. */
    private static final int[] PLACES = new int[2 * LANES];

    /** For two rows from two vectors of quads, and then the reverse: the lanes to take, and where from the second. */
    private static final int[] WEAVES = new int[6 * LANES];

    static {
        for (int lane = 0; lane < LANES; lane++) {
            int column = lane >> 2 << 1 | (lane & 1);
            int inQuads = lane >> 1 << 2 | (lane & 1);
            PLACES[lane] = lane;
            PLACES[LANES + lane] = column | (lane & 2) << 15;
            WEAVES[lane] = inQuads % LANES;
            WEAVES[LANES + lane] = inQuads % LANES + 2;
            WEAVES[2 * LANES + lane] = -(inQuads / LANES);
            WEAVES[3 * LANES + lane] = column;
            WEAVES[4 * LANES + lane] = column + LANES / 2;
            WEAVES[5 * LANES + lane] = -(lane >> 1 & 1);
        }
    }

    private RunCopies() {}

    /**
     * Gives each lane its pixel.
     *
     * @param quads 1 or 0
     */
    public static void place(int[] runs, int size, int quads, int[] pixels) {
        Objects.requireNonNull(pixels);
        IntVector places = load(PLACES, quads * LANES);
        int step = opaque(LANES) >> quads;
        for (int run = 0, three = opaque(3); run < size; run += three) {
            int lane = runs[run];
            int pixel = runs[run + 1];
            int last = runs[run + 2] - step;
            for (int column = 0; column < last; column += step) {
                store(pixels, lane + (column << quads), add(places, ints(pixel + column)));
            }
            store(pixels, lane + (last << quads), add(places, ints(pixel + last)));
        }
    }

    /** Copies the runs of pixels in a range of ints to a register, or from it. */
    public static void rows(int[] runs, int first, int end, long plane, long pitch, int[] words, boolean stores) {
        Objects.requireNonNull(words);
        int stride = opaque(LANES);
        for (int run = first, three = opaque(3); run < end; run += three) {
            int lane = runs[run];
            long row = plane + (runs[run + 1] >>> 16) * pitch + 4L * (runs[run + 1] & 0xffff);
            int last = runs[run + 2] - LANES;
            if (stores) {
                for (int column = 0; column < last; column += stride) {
                    store(row + 4L * column, load(words, lane + column));
                }
                store(row + 4L * last, load(words, lane + last));
            } else {
                for (int column = 0; column < last; column += stride) {
                    store(words, lane + column, load(row + 4L * column));
                }
                store(words, lane + last, load(row + 4L * last));
            }
        }
    }

    /** The same for runs of quads. */
    public static void quads(int[] runs, int first, int end, long plane, long pitch, int[] words, boolean stores) {
        Objects.requireNonNull(words);
        int table = stores ? 0 : 3 * LANES;
        IntVector low = load(WEAVES, table);
        IntVector high = load(WEAVES, table + LANES);
        IntVector second = load(WEAVES, table + 2 * LANES);
        int stride = opaque(LANES);
        for (int run = first, three = opaque(3); run < end; run += three) {
            long row = plane + (runs[run + 1] >>> 16) * pitch + 4L * (runs[run + 1] & 0xffff);
            int last = runs[run + 2] - LANES;
            for (int next = 0; next < last + LANES; next += stride) {
                int column = Math.min(next, last);
                int lane = runs[run] + 2 * column;
                long at = row + 4L * column;
                if (stores) {
                    IntVector left = load(words, lane);
                    IntVector right = load(words, lane + LANES);
                    store(at, weave(left, right, low, second));
                    store(at + pitch, weave(left, right, high, second));
                } else {
                    IntVector upper = load(at);
                    IntVector lower = load(at + pitch);
                    store(words, lane, weave(upper, lower, low, second));
                    store(words, lane + LANES, weave(upper, lower, high, second));
                }
            }
        }
    }
}
