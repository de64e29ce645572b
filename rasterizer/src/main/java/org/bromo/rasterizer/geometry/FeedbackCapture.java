package org.bromo.rasterizer.geometry;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.Feedback;
import org.bromo.rasterizer.state.Streams;
import org.bromo.rasterizer.workers.Arena;
import org.jspecify.annotations.Nullable;

/**
 * The primitives that a chunk has for Vulkan's "Transform Feedback". Their place in the buffers depends on all earlier
 * chunks, so they wait here. The chunks capture in parallel, reserve their room one after another, and then write in
 * parallel again.
 */
public final class FeedbackCapture {
    private final List<StreamOutput> outputs = new ArrayList<>();
    private final Arena words = new Arena();

    /** Consecutive primitives of one stream. */
    private static final class StreamOutput {
        final Feedback feedback;
        final Streams.@Nullable Counts counts;
        final int primitives;
        final int corners;
        final List<Part> parts = new ArrayList<>();

        /** How many vertices there is room for. */
        int vertices;

        StreamOutput(Feedback feedback, Streams.@Nullable Counts counts, int primitives, int corners) {
            this.feedback = feedback;
            this.counts = counts;
            this.primitives = primitives;
            this.corners = corners;
        }
    }

    /** The data that an output has for one buffer. It lies at an offset, as the fields of each vertex with no gaps. */
    private static final class Part {
        final FeedbackLayout layout;
        final int offset;
        long destination;

        Part(FeedbackLayout layout, int offset) {
            this.layout = layout;
            this.offset = offset;
        }
    }

    /** Counts and captures the listed primitives. */
    void add(Streams streams, VertexPlan plan, int stream, PrimitiveList list, ShadedVertices vertices) {
        Streams.Counts generated = streams.counts(stream, false);
        if (generated != null) {
            generated.arrived().addAndGet(list.primitives);
        }
        Feedback feedback = streams.feedback();
        if (feedback == null || list.primitives == 0) {
            return;
        }
        StreamOutput output =
                new StreamOutput(feedback, streams.counts(stream, true), list.primitives, plan.drawnCorners);
        for (FeedbackLayout layout :
                plan.state.shaders().lastBeforeRasterization().feedback()) {
            if (layout.stream() == stream) {
                output.parts.add(
                        new Part(layout, keep(layout, list.corners, output.primitives * output.corners, vertices)));
            }
        }
        outputs.add(output);
    }

    private int keep(FeedbackLayout layout, int[] corners, int count, ShadedVertices vertices) {
        int fields = layout.fields().size();
        int offset = words.take(4 * fields * count);
        for (int field = 0; field < fields; field++) {
            int[] values = vertices.words(layout.fields().get(field).word());
            long address = words.address() + offset + 4L * field;
            for (int i = 0; i < count; i++, address += 4L * fields) {
                Native.putInt(address, values[corners[i]]);
            }
        }
        return offset;
    }

    /**
     * Reserves room in the buffers. A primitive that does not fit in all buffers of its stream goes to none of them.
     */
    public void reserve() {
        for (StreamOutput output : outputs) {
            long fitting = output.primitives;
            for (Part part : output.parts) {
                fitting = Math.min(fitting, output.feedback.room(part.layout) / output.corners);
            }
            output.vertices = (int) fitting * output.corners;
            for (Part part : output.parts) {
                part.destination = output.feedback.take(part.layout, output.vertices);
            }
            if (output.counts != null) {
                output.counts.arrived().addAndGet(output.primitives);
                output.counts.written().addAndGet(fitting);
            }
        }
    }

    public void write() {
        for (StreamOutput output : outputs) {
            for (Part part : output.parts) {
                if (part.destination != 0) {
                    write(part.layout, words.address() + part.offset, part.destination, output.vertices);
                }
            }
        }
    }

    /** Writes vertices to a buffer, and leaves the gaps between their fields as they are. */
    private static void write(FeedbackLayout layout, long from, long to, int vertices) {
        int fields = layout.fields().size();
        if (4 * fields == layout.stride()) {
            Native.copy(from, to, (long) vertices * layout.stride());
            return;
        }
        for (int field = 0; field < fields; field++) {
            long first = to + layout.fields().get(field).offset();
            for (long i = 0; i < vertices; i++) {
                Native.putInt(first + i * layout.stride(), Native.getInt(from + 4 * (i * fields + field)));
            }
        }
    }

    void clear() {
        outputs.clear();
        words.reset();
    }

    void release() {
        words.release();
    }
}
