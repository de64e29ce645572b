package org.bromo.tools.explain;

import java.util.List;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.PixelEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TracedAttachment;

/**
 * The history of one attachment at one pixel.
 *
 * @param attachments all attachments of the frame, in the order in which they were first used
 * @param events the events of the renderings that use the attachment, without their other colour attachments
 * @param result what the attachment held after the last event
 * @param remarks what the history lacks
 */
public record Explanation(
        TraceRequest pixel,
        List<TracedAttachment> attachments,
        TracedAttachment attachment,
        List<PixelEvent> events,
        PixelContent result,
        SourceFiles sources,
        List<String> remarks) {
    /** Returns the number by which {@code --attachment} knows an attachment, counted from 1. */
    int number(TracedAttachment any) {
        return number(attachments, any);
    }

    static int number(List<TracedAttachment> attachments, TracedAttachment any) {
        return attachments.stream().map(TracedAttachment::key).toList().indexOf(any.key()) + 1;
    }
}
