package org.bromo.rasterizer.spans;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/**
 * Moves words between a register and the texels that some runs cover in an attachment. A load fills whole vectors, and the
 * next run overwrites what it wrote past its end.
 */
public final class SimdSpanCopies {
    /** Two vectors of all ones, and then two of zeros. A vector from it keeps the lanes before a run's end. */
    private static final int[] FADE = new int[4 * LANES];

    /** For two rows from two vectors of quads, and then the reverse: the lanes to take. */
    private static final int[] WEAVES = new int[4 * LANES];

    static {
        for (int lane = 0; lane < LANES; lane++) {
            int column = Spans.place(lane, 1) & 0xffff;
            int inQuads = lane >> 1 << 2 | (lane & 1);
            FADE[lane] = -1;
            FADE[LANES + lane] = -1;
            WEAVES[lane] = inQuads;
            WEAVES[LANES + lane] = inQuads + 2;
            WEAVES[2 * LANES + lane] = column + (lane >> 1 & 1) * LANES;
            WEAVES[3 * LANES + lane] = WEAVES[2 * LANES + lane] + LANES / 2;
        }
    }

    private SimdSpanCopies() {}

    /** For runs of pixels without coverage. */
    public static void whole(Spans spans, int first, int end, AttachmentRows planes, int[] words, boolean stores) {
        Objects.requireNonNull(words);
        long plane = planes.address;
        long pitch = planes.rowPitch;
        int stride = opaque(LANES);
        for (int run = first, one = opaque(1); run < end; run += one) {
            long row = spans.address(run, plane, pitch);
            int columns = spans.columns(run);
            int whole = columns & -LANES;
            int lane = spans.start(run);
            int last = spans.end(run);
            do {
                for (int column = 0; stores && column < whole; column += stride) {
                    store(row + 4L * column, load(words, lane + column));
                }
                for (int column = 0; !stores && column < whole; column += stride) {
                    store(words, lane + column, load(row + 4L * column));
                }
                if (whole != columns) {
                    IntVector wanted = load(FADE, 2 * LANES - (columns - whole));
                    if (stores) {
                        storeIfHas(wanted, ints(1), row + 4L * whole, load(words, lane + whole));
                    } else {
                        store(words, lane + whole, loadIfHas(wanted, ints(1), row + 4L * whole));
                    }
                }
                row += pitch;
                lane += columns;
            } while (lane < last);
        }
    }

    /** For runs of pixels, in the planes of a range of samples. A load takes one. */
    public static void rows(
            Spans spans, int first, int end, AttachmentRows planes, int[] coverage, int[] words, boolean stores) {
        Objects.requireNonNull(coverage);
        Objects.requireNonNull(words);
        int one = opaque(1);
        for (int run = first; run < end; run += one) {
            long start = spans.address(run, planes.address, planes.rowPitch);
            int last = spans.end(run);
            for (int lane = spans.start(run); lane < last; lane += LANES * one, start += 4L * LANES) {
                IntVector covered = and(load(coverage, lane), load(FADE, 2 * LANES - Math.min(last - lane, LANES)));
                if (!stores) {
                    store(words, lane, loadIfHas(covered, ints(planes.firstBit), start));
                    continue;
                }
                IntVector texels = load(words, lane);
                long at = start;
                for (int bit = planes.firstBit; bit < planes.endBit; bit += bit, at += planes.samplePitch) {
                    storeIfHas(covered, ints(bit), at, texels);
                }
            }
        }
    }

    /** The same for runs of quads. */
    public static void quads(
            Spans spans, int first, int end, AttachmentRows planes, int[] coverage, int[] words, boolean stores) {
        Objects.requireNonNull(coverage);
        Objects.requireNonNull(words);
        IntVector toUpper = load(WEAVES, 0);
        IntVector toLower = load(WEAVES, LANES);

        long pitch = planes.rowPitch;
        int one = opaque(1);
        for (int run = first; run < end; run += one) {
            long start = spans.address(run, planes.address, pitch);
            int last = spans.end(run);
            for (int lane = spans.start(run); lane < last; lane += 2 * LANES * one, start += 4L * LANES) {
                int fade = 2 * LANES - Math.min(last - lane, 2 * LANES);
                IntVector left = and(load(coverage, lane), load(FADE, fade));
                IntVector right = and(load(coverage, lane + LANES), load(FADE, fade + LANES));
                IntVector upperCovered = weave(left, right, toUpper);
                IntVector lowerCovered = weave(left, right, toLower);
                if (!stores) {
                    IntVector upper = loadIfHas(upperCovered, ints(planes.firstBit), start);
                    IntVector lower = loadIfHas(lowerCovered, ints(planes.firstBit), start + pitch);

                    store(words, lane, weave(upper, lower, load(WEAVES, 2 * LANES)));
                    store(words, lane + LANES, weave(upper, lower, load(WEAVES, 3 * LANES)));
                    continue;
                }
                left = load(words, lane);
                right = load(words, lane + LANES);
                IntVector upper = weave(left, right, toUpper);
                IntVector lower = weave(left, right, toLower);
                long at = start;
                for (int bit = planes.firstBit; bit < planes.endBit; bit += bit, at += planes.samplePitch) {
                    storeIfHas(upperCovered, ints(bit), at, upper);
                    storeIfHas(lowerCovered, ints(bit), at + pitch, lower);
                }
            }
        }
    }
}
