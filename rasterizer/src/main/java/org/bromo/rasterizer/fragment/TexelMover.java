package org.bromo.rasterizer.fragment;

import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.rasterizer.spans.AttachmentRows;
import org.bromo.rasterizer.spans.SimdSpanCopies;
import org.bromo.rasterizer.spans.Spans;
import org.bromo.rasterizer.spans.TexelCopies;

/** Moves the texels that a batch covers to registers and back. Lanes take their turns in the order of their primitives. */
final class TexelMover {
    private static final SharedVectorCode WHOLE = new CopyWarmup(false, 0);
    private static final SharedVectorCode ROWS = new CopyWarmup(true, 0);
    private static final SharedVectorCode QUADS = new CopyWarmup(true, 1);

    /** From this length on, a span is worth a call to the JVM's block copy. */
    private static final int LONG_SPAN = 16;

    /** The attachment and the samples whose texels are moved. */
    final AttachmentRows rows = new AttachmentRows();

    private final FragmentBatch batch;
    private final Spans spans;
    private final StagedTexels staged = new StagedTexels();

    /** A word in a cache line of its own, which stands in for the samples that a lane does not cover. */
    private final long spare = Native.allocate(128) + 64;

    TexelMover(FragmentBatch batch) {
        this.batch = batch;
        spans = batch.spans;
    }

    /**
     * Loads or stores the batch's texels.
     *
     * @param address the address of pixel (0, 0) of the first sample that {@link #rows} selects
     * @param ports one port for each word of a texel
     */
    void move(RegisterFile registers, long address, List<Port> ports, boolean stores) {
        int[] words = registers.ints(ports.getFirst());
        rows.address = address;
        if (rows.bytes != 4 && StagedTexels.isReady(batch, rows.bytes)) {
            staged.move(batch, registers, rows, ports, stores);
        } else if (rows.bytes != 4) {
            moveOtherSize(registers, ports, stores);
        } else if (spans.size == 0) {
            lanes(words, words, 0, batch.count, stores);
        } else if ((!spans.masked ? WHOLE : spans.quads == 0 ? ROWS : QUADS).isReady(batch.count)) {
            inVectors(words, stores);
        } else {
            inScalars(words, words, stores);
        }
    }

    /** Moves up to eight bytes of each texel at a time. The two parts of a texel of twelve overlap. */
    private void moveOtherSize(RegisterFile registers, List<Port> ports, boolean stores) {
        long start = rows.address;
        for (int part = 0; part < rows.bytes; part += Long.BYTES) {
            int at = part == 0 ? 0 : rows.bytes - Long.BYTES;
            rows.address = start + at;
            int[] low = registers.ints(ports.get(at / 4));
            inScalars(low, rows.bytes < 4 ? low : registers.ints(ports.get(at / 4 + 1)), stores);
        }
    }

    private void inVectors(int[] words, boolean stores) {
        if (!batch.hasLooseLanes) {
            copy(spans, 0, spans.size, rows, batch.coverage, words, stores);
            return;
        }
        int lane = 0;
        for (int span = 0; span < spans.size; ) {
            lanes(words, words, lane, spans.start(span), stores);
            int first = span;
            do {
                lane = spans.end(span++);
            } while (span < spans.size && spans.start(span) == lane);
            copy(spans, first, span, rows, batch.coverage, words, stores);
        }
        lanes(words, words, lane, batch.count, stores);
    }

    private static void copy(
            Spans spans, int first, int end, AttachmentRows rows, int[] coverage, int[] words, boolean stores) {
        if (!spans.masked) {
            SimdSpanCopies.whole(spans, first, end, rows, words, stores);
        } else if (spans.quads == 0) {
            SimdSpanCopies.rows(spans, first, end, rows, coverage, words, stores);
        } else {
            SimdSpanCopies.quads(spans, first, end, rows, coverage, words, stores);
        }
    }

    /** The second register takes the upper half of eight bytes, and is unused for narrower texels. */
    private void inScalars(int[] low, int[] high, boolean stores) {
        int lane = 0;
        int bytes = rows.bytes;
        for (int span = 0; !spans.masked && span < spans.size; span++) {
            int columns = spans.columns(span);
            if (bytes != 4 || columns >= LONG_SPAN) {
                lanes(low, high, lane, spans.start(span), stores);
                int pixel = spans.pixel(span);
                long row = rows.address + (pixel >>> 16) * rows.rowPitch + (long) (pixel & 0xffff) * bytes;
                for (lane = spans.start(span); lane < spans.end(span); lane += columns, row += rows.rowPitch) {
                    if (stores) {
                        TexelCopies.storeRow(row, bytes, low, high, lane, columns);
                    } else {
                        TexelCopies.loadRow(row, bytes, low, high, lane, columns);
                    }
                }
            }
        }
        lanes(low, high, lane, batch.count, stores);
    }

    private void lanes(int[] low, int[] high, int first, int end, boolean stores) {
        long plane = rows.address;
        for (int bit = rows.firstBit; first < end && bit < rows.endBit; bit += bit, plane += rows.samplePitch) {
            if (rows.bytes == 4 && !spans.masked) {
                everyLane(plane, low, first, end, stores);
            } else {
                coveredLanes(plane, spans.masked ? bit : 0, low, high, first, end, stores);
            }
        }
    }

    private void everyLane(long plane, int[] words, int first, int end, boolean stores) {
        int[] pixels = batch.pixels;
        long pitch = rows.rowPitch;
        for (int lane = first; lane < end; lane++) {
            long address = plane + (pixels[lane] >>> 16) * pitch + (pixels[lane] & 0xffff) * 4L;
            if (stores) {
                Native.putInt(address, words[lane]);
            } else {
                words[lane] = Native.getInt(address);
            }
        }
    }

    /** Moves the texels of the covered lanes. Edges make coverage unpredictable, so nothing branches on it. */
    private void coveredLanes(long plane, int bit, int[] low, int[] high, int first, int end, boolean stores) {
        int[] pixels = batch.pixels;
        int[] coverage = batch.coverage;
        long pitch = rows.rowPitch;
        int bytes = rows.bytes;
        for (int lane = first; lane < end; lane++) {
            long fromSpare = plane - spare + (pixels[lane] >>> 16) * pitch + (long) (pixels[lane] & 0xffff) * bytes;
            long address = spare + (fromSpare & (((bit & ~coverage[lane]) - 1) >> 31));
            if (stores) {
                TexelCopies.store(address, bytes, low, high, lane);
            } else {
                TexelCopies.load(address, bytes, low, high, lane);
            }
        }
    }

    private static final class CopyWarmup extends SpanWarmup {
        private final AttachmentRows some = new AttachmentRows();
        private final int quads;

        CopyWarmup(boolean masked, int quads) {
            super(masked);
            this.quads = quads;
            some.address = Native.allocate(4 * Spans.ROWS);
            some.firstBit = 1;
            some.bottom = 2;
        }

        @Override
        void exercise(Spans warmupSpans, int[] words, int call) {
            warmupSpans.quads = quads;
            some.right = call % 7 < 4 ? Spans.ROWS : 0;
            some.endBit = call % 3 == 0 ? 16 : 2;
            copy(warmupSpans, 0, warmupSpans.size, some, words, words, (call & 1) == 0);
        }
    }
}
