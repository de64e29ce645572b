package org.bromo.rasterizer.spans;

import static org.bromo.pipeline.jdk.IntMaxOps.LANES;
import static org.bromo.pipeline.jdk.IntMaxOps.copyBytes;
import static org.bromo.pipeline.jdk.IntMaxOps.load;
import static org.bromo.pipeline.jdk.IntMaxOps.opaque;
import static org.bromo.pipeline.jdk.IntMaxOps.store;

import java.util.Objects;
import org.bromo.pipeline.jdk.Native;

/**
 * Moves texels of 1, 2, 8 or 16 bytes between an attachment and an array with a record for each lane. A transposition of
 * the whole batch then costs far less than one for each span.
 */
public final class SimdStagedCopies {
    private static final int VECTOR = 4 * LANES;

    private SimdStagedCopies() {}

    /** Copies spans of pixels whose lanes have no coverage mask. The last piece of a row overlaps the one before it. */
    public static void whole(Spans spans, AttachmentRows attachment, long records, boolean stores) {
        long bytes = attachment.bytes;
        long pitch = attachment.rowPitch;
        for (int span = 0, one = opaque(1); span < spans.size; span += one) {
            long row = spans.address(span, attachment.address, pitch, bytes);
            long length = spans.columns(span) * bytes;
            int piece = length >= 16 ? 16 : length >= 4 ? 4 : 1;
            long end = records + spans.end(span) * bytes;
            for (long record = records + spans.start(span) * bytes; record < end; record += length, row += pitch) {
                long from = stores ? record : row;
                long to = stores ? row : record;
                for (long next = 0; length >= VECTOR && next < length; next += (long) VECTOR * one) {
                    long at = Math.min(next, length - VECTOR);
                    store(to + at, load(from + at));
                }
                for (long next = 0; length < VECTOR && next < length; next += 2L * piece) {
                    long at = Math.min(next, length - piece);
                    copyBytes(from + at, to + at, (int) Math.min(length - at, 2L * piece));
                }
            }
        }
    }

    /** Copies the lanes that cover one sample, two neighbours at a time where both do. */
    public static void covered(
            Spans spans, AttachmentRows attachment, long plane, int bit, int[] coverage, long records, boolean stores) {
        Objects.requireNonNull(coverage);
        int bytes = attachment.bytes;
        long both = bit * 0x1_0000_0001L;
        // In quads the pairs of lanes go down a row, and then up and across.
        long firstStep = spans.quads == 0 ? 2L * bytes : attachment.rowPitch;
        long steps = spans.quads == 0 ? 4L * bytes : 2L * bytes;
        for (int span = 0, one = opaque(1); span < spans.size; span += one) {
            long texel = spans.address(span, plane, attachment.rowPitch, bytes);
            long step = firstStep;
            for (int lane = spans.start(span), end = spans.end(span); lane < end; lane += 2 * one) {
                long wanted = Native.pair(coverage, lane) & both & (lane + 1 < end ? -1L : 0xffff_ffffL);
                long record = records + (long) lane * bytes;
                long from = stores ? record : texel;
                long to = stores ? texel : record;
                if (wanted == both) {
                    copyBytes(from, to, 2 * bytes);
                } else if (wanted != 0) {
                    long skipped = (int) wanted == 0 ? bytes : 0;
                    copyBytes(from + skipped, to + skipped, bytes);
                }
                texel += step;
                step = steps - step;
            }
        }
    }
}
