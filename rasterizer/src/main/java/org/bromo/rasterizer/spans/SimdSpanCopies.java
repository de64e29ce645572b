package org.bromo.rasterizer.spans;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/**
 * Moves words between a register and the texels that some spans cover in an attachment. A load fills whole vectors, and
 * the next span overwrites what it wrote past its end.
 */
public final class SimdSpanCopies {
    /**
     * Two vectors of all ones, and then two of zeros. A vector that is loaded across the boundary masks the lanes past
     * a span's end.
     */
    private static final int[] TAIL_MASK = new int[4 * LANES];

    /**
     * Four permutations. The first two take the upper and the lower row from two vectors of quads, and the others do
     * the reverse.
     */
    private static final int[] PERMUTATIONS = new int[4 * LANES];

    static {
        for (int lane = 0; lane < LANES; lane++) {
            int column = Spans.place(lane, 1) & 0xffff;
            int inQuads = lane >> 1 << 2 | (lane & 1);
            TAIL_MASK[lane] = -1;
            TAIL_MASK[LANES + lane] = -1;
            PERMUTATIONS[lane] = inQuads;
            PERMUTATIONS[LANES + lane] = inQuads + 2;
            PERMUTATIONS[2 * LANES + lane] = column + (lane >> 1 & 1) * LANES;
            PERMUTATIONS[3 * LANES + lane] = PERMUTATIONS[2 * LANES + lane] + LANES / 2;
        }
    }

    private SimdSpanCopies() {}

    /** Copies spans of pixels whose lanes have no coverage mask. */
    public static void whole(Spans spans, int first, int end, AttachmentRows attachment, int[] words, boolean stores) {
        Objects.requireNonNull(words);
        long plane = attachment.address;
        long pitch = attachment.rowPitch;
        int stride = opaque(LANES);
        for (int span = first, one = opaque(1); span < end; span += one) {
            long row = spans.address(span, plane, pitch);
            int columns = spans.columns(span);
            int whole = columns & -LANES;
            boolean owned = whole + LANES <= spans.room(span, attachment);
            int lane = spans.start(span);
            int last = spans.end(span);
            do {
                for (int column = 0; stores && column < whole; column += stride) {
                    store(row + 4L * column, load(words, lane + column));
                }
                for (int column = 0; !stores && column < whole; column += stride) {
                    store(words, lane + column, load(row + 4L * column));
                }
                if (whole != columns) {
                    IntVector wanted = load(TAIL_MASK, 2 * LANES - (columns - whole));
                    if (stores) {
                        storeIfHas(wanted, ints(1), row + 4L * whole, load(words, lane + whole), owned);
                    } else {
                        store(words, lane + whole, loadIfHas(wanted, ints(1), row + 4L * whole));
                    }
                }
                row += pitch;
                lane += columns;
            } while (lane < last);
        }
    }

    /**
     * Copies the covered lanes of spans of pixels. A store writes every sample of the range, and a load reads the
     * first.
     */
    public static void rows(
            Spans spans, int first, int end, AttachmentRows attachment, int[] coverage, int[] words, boolean stores) {
        Objects.requireNonNull(coverage);
        Objects.requireNonNull(words);
        int one = opaque(1);
        for (int span = first; span < end; span += one) {
            long start = spans.address(span, attachment.address, attachment.rowPitch);
            int last = spans.end(span);
            long lastOwned = start + 4L * (spans.room(span, attachment) - LANES);
            for (int lane = spans.start(span); lane < last; lane += LANES * one, start += 4L * LANES) {
                IntVector covered =
                        and(load(coverage, lane), load(TAIL_MASK, 2 * LANES - Math.min(last - lane, LANES)));
                if (!stores) {
                    store(words, lane, loadIfHas(covered, ints(attachment.firstBit), start));
                    continue;
                }
                IntVector texels = load(words, lane);
                long at = start;
                for (int bit = attachment.firstBit; bit < attachment.endBit; bit += bit, at += attachment.samplePitch) {
                    storeIfHas(covered, ints(bit), at, texels, start <= lastOwned);
                }
            }
        }
    }

    /** Copies the covered lanes of spans of quads, in the way of {@link #rows}. */
    public static void quads(
            Spans spans, int first, int end, AttachmentRows attachment, int[] coverage, int[] words, boolean stores) {
        Objects.requireNonNull(coverage);
        Objects.requireNonNull(words);
        IntVector toUpper = load(PERMUTATIONS, 0);
        IntVector toLower = load(PERMUTATIONS, LANES);

        long pitch = attachment.rowPitch;
        int one = opaque(1);
        for (int span = first; span < end; span += one) {
            long start = spans.address(span, attachment.address, pitch);
            int last = spans.end(span);
            long lastOwned = start + 4L * (spans.room(span, attachment) - LANES);
            for (int lane = spans.start(span); lane < last; lane += 2 * LANES * one, start += 4L * LANES) {
                int tail = 2 * LANES - Math.min(last - lane, 2 * LANES);
                IntVector left = and(load(coverage, lane), load(TAIL_MASK, tail));
                IntVector right = and(load(coverage, lane + LANES), load(TAIL_MASK, tail + LANES));
                IntVector upperCovered = permuteTwo(left, right, toUpper);
                IntVector lowerCovered = permuteTwo(left, right, toLower);
                if (!stores) {
                    IntVector upper = loadIfHas(upperCovered, ints(attachment.firstBit), start);
                    IntVector lower = loadIfHas(lowerCovered, ints(attachment.firstBit), start + pitch);

                    store(words, lane, permuteTwo(upper, lower, load(PERMUTATIONS, 2 * LANES)));
                    store(words, lane + LANES, permuteTwo(upper, lower, load(PERMUTATIONS, 3 * LANES)));
                    continue;
                }
                left = load(words, lane);
                right = load(words, lane + LANES);
                IntVector upper = permuteTwo(left, right, toUpper);
                IntVector lower = permuteTwo(left, right, toLower);
                long at = start;
                for (int bit = attachment.firstBit; bit < attachment.endBit; bit += bit, at += attachment.samplePitch) {
                    storeIfHas(upperCovered, ints(bit), at, upper, start <= lastOwned);
                    storeIfHas(lowerCovered, ints(bit), at + pitch, lower, start <= lastOwned);
                }
            }
        }
    }
}
