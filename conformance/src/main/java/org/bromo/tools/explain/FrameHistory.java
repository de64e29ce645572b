package org.bromo.tools.explain;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.PixelEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;

/** Holds a frame's events for all attachments, and extracts the history of one attachment. */
final class FrameHistory {
    private final List<PixelEvent> events;
    private final List<TracedAttachment> attachments;

    FrameHistory(List<PixelEvent> events) {
        this.events = events;
        Map<String, TracedAttachment> byKey = new LinkedHashMap<>();
        events.stream()
                .flatMap(FrameHistory::contents)
                .forEach(content -> byKey.putIfAbsent(content.attachment().key(), content.attachment()));
        attachments = List.copyOf(byKey.values());
    }

    /** Returns all contents that an event shows, the earliest first. */
    static Stream<PixelContent> contents(PixelEvent event) {
        return switch (event) {
            case PixelEvent.Rendering rendering -> rendering.found().stream();
            case PixelEvent.Clear clear -> clear.cleared().stream();
            case PixelEvent.Draw draw ->
                draw.fragments().stream()
                        .flatMap(fragment -> fragment.writes().stream())
                        .map(FragmentTrace.Write::after);
            case PixelEvent.Resolve resolve -> Stream.of(resolve.resolved());
            case PixelEvent.Present present -> Stream.of(present.shown());
            case PixelEvent.Cut _ -> Stream.empty();
        };
    }

    boolean isEmpty() {
        return attachments.isEmpty();
    }

    /**
     * Returns the presented image if a rendering writes it, or else the last colour attachment that was rendered to.
     */
    TracedAttachment defaultAttachment() {
        List<TracedAttachment> rendered = events.stream()
                .filter(event -> event instanceof PixelEvent.Rendering || event instanceof PixelEvent.Resolve)
                .flatMap(event -> contents(event)
                        .map(PixelContent::attachment)
                        .filter(each -> each.aspect() == TracedAttachment.Aspect.COLOR)
                        .limit(1))
                .toList();
        Set<String> presented = events.stream()
                .filter(PixelEvent.Present.class::isInstance)
                .flatMap(FrameHistory::contents)
                .map(content -> content.attachment().key())
                .collect(Collectors.toSet());
        return rendered.stream()
                .filter(each -> presented.contains(each.key()))
                .findFirst()
                .orElse(rendered.isEmpty() ? attachments.getFirst() : rendered.getLast());
    }

    /** Finds an attachment by its name or number. If several share a name, as an image's levels do, it is the first. */
    TracedAttachment find(String wanted) {
        Stream<TracedAttachment> numbered = IntStream.range(0, attachments.size())
                .filter(i -> wanted.equals(Integer.toString(i + 1)))
                .mapToObj(attachments::get);
        return Stream.concat(attachments.stream().filter(each -> each.name().equals(wanted)), numbered)
                .findFirst()
                .orElseThrow(() -> Failure.badInput("no rendering uses an attachment '" + wanted + "'; there are "
                        + IntStream.range(0, attachments.size())
                                .mapToObj(i -> ExplanationText.describe(i + 1, attachments.get(i)))
                                .collect(Collectors.joining("; "))));
    }

    Explanation of(TracedAttachment chosen, TraceRequest pixel, List<String> given) {
        Set<String> shown = new HashSet<>(Set.of(chosen.key()));
        for (PixelEvent event : events) {
            if (event instanceof PixelEvent.Resolve resolve && is(resolve.resolved(), Set.of(chosen.key()))) {
                shown.add(resolve.from().key());
            }
        }
        List<PixelEvent> kept = new ArrayList<>();
        boolean inside = false;
        for (PixelEvent event : events) {
            if (event instanceof PixelEvent.Rendering) {
                inside = contents(event).anyMatch(content -> is(content, shown));
            }
            PixelEvent part = inside || event instanceof PixelEvent.Present ? narrow(event, shown) : null;
            if (part != null) {
                kept.add(part);
            }
        }
        PixelContent result = kept.stream()
                .flatMap(FrameHistory::contents)
                .filter(content -> is(content, Set.of(chosen.key())))
                .reduce((_, later) -> later)
                .orElseThrow();
        if (result.samples().isEmpty()) {
            throw Failure.badInput("pixel " + pixel.x() + "," + pixel.y()
                    + (pixel.layer() > 0 ? " of layer " + pixel.layer() : "") + " lies outside attachment "
                    + ExplanationText.describe(Explanation.number(attachments, chosen), chosen));
        }
        List<String> remarks = new ArrayList<>(given);
        if (events.contains(new PixelEvent.Cut())) {
            remarks.add("the trace reached its limit of " + (TraceRequest.MAX_BYTES >> 20)
                    + " MiB, so the rest of the frame is missing");
        }
        return new Explanation(pixel, attachments, chosen, kept, result, new SourceFiles(), remarks);
    }

    private static boolean is(PixelContent content, Set<String> keys) {
        return keys.contains(content.attachment().key());
    }

    /** Depth and stencil always matter, as they decide which fragments pass. */
    private static boolean matters(PixelContent content, Set<String> shown) {
        return content.attachment().aspect() != TracedAttachment.Aspect.COLOR || is(content, shown);
    }

    private static @Nullable PixelEvent narrow(PixelEvent event, Set<String> shown) {
        List<PixelContent> contents =
                contents(event).filter(each -> matters(each, shown)).toList();
        return switch (event) {
            case PixelEvent.Rendering rendering ->
                new PixelEvent.Rendering(rendering.number(), rendering.labels(), contents);
            case PixelEvent.Draw draw ->
                new PixelEvent.Draw(
                        draw.number(),
                        draw.labels(),
                        draw.call(),
                        draw.fragments().stream()
                                .map(each -> narrow(each, shown))
                                .toList(),
                        draw.remarks());
            default -> contents.isEmpty() ? null : event;
        };
    }

    private static FragmentTrace narrow(FragmentTrace fragment, Set<String> shown) {
        return new FragmentTrace(
                fragment.instance(),
                fragment.primitive(),
                fragment.frontFacing(),
                fragment.samples(),
                fragment.invocations(),
                fragment.writes().stream()
                        .filter(write -> matters(write.after(), shown))
                        .toList());
    }
}
