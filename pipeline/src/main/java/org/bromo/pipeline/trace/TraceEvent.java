package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step in the history of a value. Labels are the application's debug labels, the outermost first. */
public sealed interface TraceEvent extends Serializable {
    /**
     * A dynamic rendering or a subpass. The clears, draws and resolves up to the next belong to it.
     *
     * @param number its number among the frame's renderings, from 1
     * @param found what its attachments hold before any load operation
     */
    record Rendering(int number, List<String> labels, List<PixelContent> found) implements TraceEvent {}

    /** A load operation, or {@code vkCmdClearAttachments}. */
    record Clear(List<String> labels, List<PixelContent> cleared) implements TraceEvent {}

    /**
     * A draw, as it concerns the pixel.
     *
     * @param misses why it has no fragment there, if it has none
     * @param remarks what the trace lacks, and why
     */
    record Draw(TracedCommand command, List<FragmentTrace> fragments, List<Miss> misses, List<String> remarks)
            implements TraceEvent {}

    /** The resolve of a multisampled attachment at the end of a rendering. */
    record Resolve(TracedAttachment from, PixelContent resolved) implements TraceEvent {}

    /** The image that the program shows. */
    record Present(PixelContent shown) implements TraceEvent {}

    /** The device has found the bytes or the texel that the request names. */
    record Found(Location location, Content content) implements TraceEvent {}

    /**
     * A command that writes those bytes or that texel, other than as an attachment.
     *
     * @param writers the invocations that store to them, in the order of their last such stores
     * @param omitted how many more invocations do so, between the first half of the writers and the second
     * @param source where a transfer takes the value from
     */
    record Store(
            TracedCommand command,
            Content before,
            Content after,
            List<Writer> writers,
            long omitted,
            @Nullable Location source,
            List<String> remarks)
            implements TraceEvent {}

    /**
     * An invocation that stores to the watched memory.
     *
     * @param feeders the nearest of the invocations whose stores it reads through shared memory
     */
    record Writer(InvocationTrace invocation, List<InvocationTrace> feeders) implements Serializable {}

    /**
     * A draw, as it concerns one vertex.
     *
     * @param chosen whether the request means this draw. Only then is the rest filled.
     * @param invocations those of all stages that have to do with the vertex, in the order of the stages
     * @param primitives what becomes of the primitives that come of it
     */
    record Vertex(
            TracedCommand command,
            boolean chosen,
            List<InvocationTrace> invocations,
            List<Miss> primitives,
            List<String> remarks)
            implements TraceEvent {}

    /** The buffers and images that exist, for a request that names none of them. */
    record Resources(List<TracedResource> all) implements TraceEvent {}

    /** The trace has reached {@link TraceRequest#MAX_BYTES}, and ends. */
    record Cut() implements TraceEvent {}
}
