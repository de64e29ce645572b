package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;

/** One step in the history of a pixel. Labels are the application's debug labels, the outermost first. */
public sealed interface PixelEvent extends Serializable {
    /**
     * A dynamic rendering or a subpass whose area holds the pixel. The events up to the next belong to it.
     *
     * @param number its number among the frame's renderings, from 1
     * @param found what its attachments hold before any load operation
     */
    record Rendering(int number, List<String> labels, List<PixelContent> found) implements PixelEvent {}

    /** A load operation, or {@code vkCmdClearAttachments}. */
    record Clear(List<String> labels, List<PixelContent> cleared) implements PixelEvent {}

    /**
     * A draw with a primitive at the pixel.
     *
     * @param number its number among the frame's draws, from 1; each of an indirect command's draws has its own
     * @param call the command that it amounts to, with its arguments
     * @param remarks what the trace lacks, and why
     */
    record Draw(int number, List<String> labels, String call, List<FragmentTrace> fragments, List<String> remarks)
            implements PixelEvent {}

    /** The resolve of a multisampled attachment at the end of a rendering. */
    record Resolve(TracedAttachment from, PixelContent resolved) implements PixelEvent {}

    /** The image that the program shows. */
    record Present(PixelContent shown) implements PixelEvent {}

    /** The trace has reached {@link TraceRequest#MAX_BYTES}, and ends. */
    record Cut() implements PixelEvent {}
}
