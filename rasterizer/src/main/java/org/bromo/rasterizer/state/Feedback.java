package org.bromo.rasterizer.state;

import org.bromo.pipeline.abi.FeedbackLayout;

/** The buffers of an active transform feedback, and how far each is filled. Only the queue's thread uses it. */
public final class Feedback {
    private final long[] addresses = new long[FeedbackLayout.BUFFERS];
    private final long[] sizes = new long[FeedbackLayout.BUFFERS];
    private final long[] positions = new long[FeedbackLayout.BUFFERS];

    /** A buffer at address zero is not bound, and what is written to it is dropped. */
    public void bind(int buffer, long address, long size, long position) {
        addresses[buffer] = address;
        sizes[buffer] = size;
        positions[buffer] = position;
    }

    public long address(int buffer) {
        return addresses[buffer];
    }

    /** Returns how many bytes of a buffer are filled. The number is final only after the renderer has been flushed. */
    public long position(int buffer) {
        return positions[buffer];
    }

    /** Returns how many more vertices fit in a layout's buffer. */
    public long room(FeedbackLayout layout) {
        int buffer = layout.buffer();
        return addresses[buffer] == 0
                ? Long.MAX_VALUE
                : Math.max(sizes[buffer] - positions[buffer], 0) / layout.stride();
    }

    /** Reserves room for some vertices, which must fit. Returns their address, or zero if the buffer is not bound. */
    public long take(FeedbackLayout layout, int vertices) {
        int buffer = layout.buffer();
        if (addresses[buffer] == 0) {
            return 0;
        }
        long address = addresses[buffer] + positions[buffer];
        positions[buffer] += (long) vertices * layout.stride();
        return address;
    }
}
