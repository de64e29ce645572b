package org.bromo.conformance.explain;

import java.util.List;
import org.bromo.pipeline.trace.Attachment;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Event;
import org.bromo.pipeline.trace.TraceRequest;

/**
 * The history of one attachment at one pixel.
 *
 * @param attachments all of the frame, in the order that they were first used
 * @param events those of the renderings that use the attachment, with nothing about their other colour attachments
 * @param result what the attachment held after the last of those
 * @param remarks what the history lacks
 */
public record Explanation(
        TraceRequest pixel,
        List<Attachment> attachments,
        Attachment attachment,
        List<Event> events,
        Content result,
        SourceFiles sources,
        List<String> remarks) {
    /** What {@code --attachment} takes for it, from 1. */
    int number(Attachment any) {
        return number(attachments, any);
    }

    static int number(List<Attachment> attachments, Attachment any) {
        return attachments.stream().map(Attachment::key).toList().indexOf(any.key()) + 1;
    }
}
