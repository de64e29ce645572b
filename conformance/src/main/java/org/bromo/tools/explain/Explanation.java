package org.bromo.tools.explain;

import java.util.List;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TracedAttachment;
import org.jspecify.annotations.Nullable;

/**
 * The history of a pixel or of some bytes, or the way of a vertex.
 *
 * @param location the bytes or the texel, if the device has watched them
 * @param attachments all attachments of the frame, in the order in which they were first used
 * @param events the events that concern the subject. Those of a pixel lack the other colour attachments.
 * @param results what the subject held after the last event: nothing for a vertex, and two for depth and stencil
 * @param remarks what the history lacks
 * @param trail where the value comes from, if that was asked
 */
public record Explanation(
        TraceRequest request,
        @Nullable Location location,
        List<TracedAttachment> attachments,
        List<TraceEvent> events,
        List<Content> results,
        List<String> remarks,
        List<Step> trail) {
    /**
     * One step back from the value.
     *
     * @param depth how many reads lie between it and the value
     * @param text what happens in it
     * @param history that of the memory that it reads, or null if it reads none
     */
    public record Step(int depth, String text, @Nullable Explanation history) {}

    /** Returns the number by which {@code --attachment} knows an attachment, counted from 1. */
    int number(TracedAttachment any) {
        return attachments.stream().map(TracedAttachment::key).toList().indexOf(any.key()) + 1;
    }

    /** Returns the attachment that a pixel's history is about, and null for any other subject. */
    @Nullable
    TracedAttachment attachment() {
        return !results.isEmpty() && results.getFirst() instanceof PixelContent pixel ? pixel.attachment() : null;
    }

    Explanation with(List<TraceEvent> newEvents, List<String> newRemarks, List<Step> newTrail) {
        return new Explanation(request, location, attachments, newEvents, results, newRemarks, newTrail);
    }
}
