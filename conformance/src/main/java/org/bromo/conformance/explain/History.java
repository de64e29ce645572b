package org.bromo.conformance.explain;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.conformance.status.Failure;
import org.bromo.pipeline.trace.Attachment;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Event;
import org.bromo.pipeline.trace.Fragment;
import org.bromo.pipeline.trace.TraceRequest;
import org.jspecify.annotations.Nullable;

/** A frame's events for all attachments, from which it takes the history of one. */
final class History {
    private final List<Event> events;
    private final List<Attachment> attachments;

    History(List<Event> events) {
        this.events = events;
        Map<String, Attachment> byKey = new LinkedHashMap<>();
        events.stream()
                .flatMap(History::contents)
                .forEach(content -> byKey.putIfAbsent(content.attachment().key(), content.attachment()));
        attachments = List.copyOf(byKey.values());
    }

    /** All that an event shows, in the order of time. */
    static Stream<Content> contents(Event event) {
        return switch (event) {
            case Event.Rendering rendering -> rendering.found().stream();
            case Event.Clear clear -> clear.cleared().stream();
            case Event.Draw draw ->
                draw.fragments().stream()
                        .flatMap(fragment -> fragment.writes().stream())
                        .map(Fragment.Write::after);
            case Event.Resolve resolve -> Stream.of(resolve.resolved());
            case Event.Present present -> Stream.of(present.shown());
            case Event.Cut _ -> Stream.empty();
        };
    }

    boolean isEmpty() {
        return attachments.isEmpty();
    }

    /** The image that is presented if a rendering writes it, and else the last colour attachment that one writes. */
    Attachment usual() {
        List<Attachment> rendered = events.stream()
                .filter(event -> event instanceof Event.Rendering || event instanceof Event.Resolve)
                .flatMap(event -> contents(event)
                        .map(Content::attachment)
                        .filter(each -> each.aspect() == Attachment.Aspect.COLOR)
                        .limit(1))
                .toList();
        Set<String> presented = events.stream()
                .filter(Event.Present.class::isInstance)
                .flatMap(History::contents)
                .map(content -> content.attachment().key())
                .collect(Collectors.toSet());
        return rendered.stream()
                .filter(each -> presented.contains(each.key()))
                .findFirst()
                .orElse(rendered.isEmpty() ? attachments.getFirst() : rendered.getLast());
    }

    /** Of several with one name, as for the levels or the aspects of an image, it is the first. */
    Attachment find(String wanted) {
        Stream<Attachment> numbered = IntStream.range(0, attachments.size())
                .filter(i -> wanted.equals(Integer.toString(i + 1)))
                .mapToObj(attachments::get);
        return Stream.concat(attachments.stream().filter(each -> each.name().equals(wanted)), numbered)
                .findFirst()
                .orElseThrow(() -> Failure.badInput("no rendering uses an attachment '" + wanted + "'; there are "
                        + IntStream.range(0, attachments.size())
                                .mapToObj(i -> TextReport.describe(i + 1, attachments.get(i)))
                                .collect(Collectors.joining("; "))));
    }

    Explanation of(Attachment chosen, TraceRequest pixel, List<String> given) {
        Set<String> shown = new HashSet<>(Set.of(chosen.key()));
        for (Event event : events) {
            if (event instanceof Event.Resolve resolve && is(resolve.resolved(), Set.of(chosen.key()))) {
                shown.add(resolve.from().key());
            }
        }
        List<Event> kept = new ArrayList<>();
        boolean inside = false;
        for (Event event : events) {
            if (event instanceof Event.Rendering) {
                inside = contents(event).anyMatch(content -> is(content, shown));
            }
            Event part = inside || event instanceof Event.Present ? narrow(event, shown) : null;
            if (part != null) {
                kept.add(part);
            }
        }
        Content result = kept.stream()
                .flatMap(History::contents)
                .filter(content -> is(content, Set.of(chosen.key())))
                .reduce((_, later) -> later)
                .orElseThrow();
        if (result.samples().isEmpty()) {
            throw Failure.badInput("pixel " + pixel.x() + "," + pixel.y()
                    + (pixel.layer() > 0 ? " of layer " + pixel.layer() : "") + " lies outside attachment "
                    + TextReport.describe(Explanation.number(attachments, chosen), chosen));
        }
        List<String> remarks = new ArrayList<>(given);
        if (events.contains(new Event.Cut())) {
            remarks.add("the trace reached its limit of " + (TraceRequest.MAX_BYTES >> 20)
                    + " MiB, so the rest of the frame is missing");
        }
        return new Explanation(pixel, attachments, chosen, kept, result, new SourceFiles(), remarks);
    }

    private static boolean is(Content content, Set<String> keys) {
        return keys.contains(content.attachment().key());
    }

    /** Depth and stencil always matter, as they decide which fragments pass. */
    private static boolean matters(Content content, Set<String> shown) {
        return content.attachment().aspect() != Attachment.Aspect.COLOR || is(content, shown);
    }

    private static @Nullable Event narrow(Event event, Set<String> shown) {
        List<Content> contents =
                contents(event).filter(each -> matters(each, shown)).toList();
        return switch (event) {
            case Event.Rendering rendering -> new Event.Rendering(rendering.number(), rendering.labels(), contents);
            case Event.Draw draw ->
                new Event.Draw(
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

    private static Fragment narrow(Fragment fragment, Set<String> shown) {
        return new Fragment(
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
