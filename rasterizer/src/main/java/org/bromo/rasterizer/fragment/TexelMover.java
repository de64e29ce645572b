package org.bromo.rasterizer.fragment;

import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.rasterizer.spans.AttachmentRows;
import org.bromo.rasterizer.spans.SimdSpanCopies;
import org.bromo.rasterizer.spans.Spans;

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
        for (int at = 0; at < rows.bytes; at += 4) {
            int[] words = registers.ints(ports.get(at / 4));
            rows.address = address + at;
            rows.width = Math.min(rows.bytes - at, 4);
            if (rows.bytes != 4 || spans.size == 0) {
                lanes(words, 0, batch.count, stores);
            } else if ((!spans.masked ? WHOLE : spans.quads == 0 ? ROWS : QUADS).isReady(batch.count)) {
                inVectors(words, stores);
            } else {
                inBlocks(words, stores);
            }
        }
    }

    private void inVectors(int[] words, boolean stores) {
        if (!batch.hasLooseLanes) {
            copy(spans, 0, spans.size, rows, batch.coverage, words, stores);
            return;
        }
        int lane = 0;
        for (int span = 0; span < spans.size; ) {
            lanes(words, lane, spans.start(span), stores);
            int first = span;
            do {
                lane = spans.end(span++);
            } while (span < spans.size && spans.start(span) == lane);
            copy(spans, first, span, rows, batch.coverage, words, stores);
        }
        lanes(words, lane, batch.count, stores);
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

    private void inBlocks(int[] words, boolean stores) {
        int lane = 0;
        for (int span = 0; !spans.masked && span < spans.size; span++) {
            int columns = spans.columns(span);
            if (columns >= LONG_SPAN) {
                lanes(words, lane, spans.start(span), stores);
                long row = spans.address(span, rows.address, rows.rowPitch);
                for (lane = spans.start(span); lane < spans.end(span); lane += columns, row += rows.rowPitch) {
                    if (stores) {
                        Native.write(words, lane, row, columns);
                    } else {
                        Native.read(row, words, lane, columns);
                    }
                }
            }
        }
        lanes(words, lane, batch.count, stores);
    }

    private void lanes(int[] words, int first, int end, boolean stores) {
        long plane = rows.address;
        for (int bit = rows.firstBit; first < end && bit < rows.endBit; bit += bit, plane += rows.samplePitch) {
            if (rows.width == 4 && !spans.masked) {
                everyLane(plane, words, first, end, stores);
            } else {
                coveredLanes(plane, spans.masked ? bit : 0, words, first, end, stores);
            }
        }
    }

    private void everyLane(long plane, int[] words, int first, int end, boolean stores) {
        int[] pixels = batch.pixels;
        long pitch = rows.rowPitch;
        long bytes = rows.bytes;
        for (int lane = first; lane < end; lane++) {
            long address = plane + (pixels[lane] >>> 16) * pitch + (pixels[lane] & 0xffff) * bytes;
            if (stores) {
                Native.putInt(address, words[lane]);
            } else {
                words[lane] = Native.getInt(address);
            }
        }
    }

    /** Moves the texels of the covered lanes. Edges make coverage unpredictable, so nothing branches on it. */
    private void coveredLanes(long plane, int bit, int[] words, int first, int end, boolean stores) {
        int[] pixels = batch.pixels;
        int[] coverage = batch.coverage;
        long pitch = rows.rowPitch;
        long bytes = rows.bytes;
        int width = rows.width;
        for (int lane = first; lane < end; lane++) {
            long fromSpare = plane - spare + (pixels[lane] >>> 16) * pitch + (pixels[lane] & 0xffff) * bytes;
            long address = spare + (fromSpare & (((bit & ~coverage[lane]) - 1) >> 31));
            if (stores) {
                store(address, width, words[lane]);
            } else {
                words[lane] = load(address, width);
            }
        }
    }

    private static int load(long address, int width) {
        if (width == 4) {
            return Native.getInt(address);
        }
        int even = width >= 2 ? Native.getShort(address) & 0xffff : 0;
        return width == 2 ? even : even | ((Native.getByte(address + width - 1) & 0xff) << (8 * (width - 1)));
    }

    private static void store(long address, int width, int word) {
        if (width == 4) {
            Native.putInt(address, word);
            return;
        }
        if (width >= 2) {
            Native.putShort(address, (short) word);
        }
        if (width != 2) {
            Native.putByte(address + width - 1, (byte) (word >> (8 * (width - 1))));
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
        }

        @Override
        void exercise(Spans warmupSpans, int[] words, int call) {
            warmupSpans.quads = quads;
            some.endBit = call % 3 == 0 ? 16 : 2;
            copy(warmupSpans, 0, warmupSpans.size, some, words, words, (call & 1) == 0);
        }
    }
}
