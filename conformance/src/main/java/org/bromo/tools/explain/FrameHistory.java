package org.bromo.tools.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.pipeline.trace.TracedAttachment.Aspect;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.pipeline.trace.TracedResource;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;

/** Holds a frame's events for all attachments, and extracts the history of one attachment. */
final class FrameHistory {
    private final List<TraceEvent> events;
    private final List<TracedAttachment> attachments;

    FrameHistory(List<TraceEvent> all) {
        events = withoutUploads(all);
        Map<String, TracedAttachment> byKey = new LinkedHashMap<>();
        // The numbers do not depend on the image that a run watches.
        events.stream()
                .sorted(Comparator.comparing(FrameHistory::isOfWatch))
                .flatMap(FrameHistory::contents)
                .forEach(content -> byKey.putIfAbsent(content.attachment().key(), content.attachment()));
        attachments = List.copyOf(byKey.values());
    }

    private static boolean isOfWatch(TraceEvent event) {
        return event instanceof TraceEvent.Found || event instanceof TraceEvent.Store;
    }

    /** What the host writes before any command does counts as what the subject is found with. */
    static List<TraceEvent> withoutUploads(List<TraceEvent> events) {
        List<TraceEvent> kept = new ArrayList<>();
        int found = -1;
        for (TraceEvent event : events) {
            if (found >= 0
                    && event instanceof TraceEvent.Store store
                    && store.command().kind() == TracedCommand.Kind.HOST
                    && kept.get(found) instanceof TraceEvent.Found first) {
                kept.set(found, new TraceEvent.Found(first.location(), store.after()));
                continue;
            }
            if (event instanceof TraceEvent.Found) {
                found = kept.size();
            } else if (event instanceof TraceEvent.Store || (found >= 0 && shareAttachment(event, kept.get(found)))) {
                found = -1;
            }
            kept.add(event);
        }
        return kept;
    }

    private static boolean shareAttachment(TraceEvent one, TraceEvent other) {
        Set<String> keys = keys(contents(other).map(PixelContent::attachment));
        return contents(one).anyMatch(content -> is(content, keys));
    }

    private static Set<String> keys(Stream<TracedAttachment> attachments) {
        return attachments.map(TracedAttachment::key).collect(Collectors.toCollection(HashSet::new));
    }

    /** Returns all contents that an event shows, the earliest first. */
    static Stream<PixelContent> contents(TraceEvent event) {
        return switch (event) {
            case TraceEvent.Rendering rendering -> rendering.found().stream();
            case TraceEvent.Clear clear -> clear.cleared().stream();
            case TraceEvent.Draw draw ->
                draw.fragments().stream()
                        .flatMap(fragment -> fragment.writes().stream())
                        .map(FragmentTrace.Write::after);
            case TraceEvent.Resolve resolve -> Stream.of(resolve.resolved());
            case TraceEvent.Present present -> Stream.of(present.shown());
            case TraceEvent.Found found -> ofPixel(found.content());
            case TraceEvent.Store store -> ofPixel(store.after());
            case TraceEvent.Vertex _, TraceEvent.Resources _, TraceEvent.Cut _ -> Stream.empty();
        };
    }

    private static Stream<PixelContent> ofPixel(Content content) {
        return content instanceof PixelContent pixel ? Stream.of(pixel) : Stream.empty();
    }

    List<String> describeAll() {
        return IntStream.range(0, attachments.size())
                .mapToObj(i -> ExplanationText.describe(i + 1, attachments.get(i)))
                .toList();
    }

    boolean has(TracedResource image) {
        return attachments.stream()
                .map(TracedAttachment::texel)
                .anyMatch(texel -> texel != null && texel.resource().number() == image.number());
    }

    /**
     * Returns the attachment that a subject means, or none. Both aspects of a depth and stencil image have one name, so
     * that name means both unless the subject chooses.
     */
    List<TracedAttachment> find(Subject.Pixel pixel) {
        String wanted = pixel.image();
        if (wanted.isEmpty()) {
            return attachments.isEmpty() ? List.of() : List.of(defaultAttachment());
        }
        Stream<TracedAttachment> watched = events.reversed().stream()
                .filter(TraceEvent.Found.class::isInstance)
                .flatMap(FrameHistory::contents)
                .map(PixelContent::attachment);
        Stream<TracedAttachment> named = attachments.stream()
                .filter(each -> each.name().equals(wanted) && pixel.level() == 0)
                .filter(each -> pixel.aspect() == null || each.aspect() == pixel.aspect());
        Optional<TracedAttachment> first = Stream.concat(watched, named).findFirst();
        if (first.isEmpty()) {
            return IntStream.range(0, attachments.size())
                    .filter(i -> wanted.equals(Integer.toString(i + 1)))
                    .mapToObj(attachments::get)
                    .toList();
        }
        Stream<TracedAttachment> stencil = attachments.stream()
                .filter(each -> pixel.aspect() == null && isStencilOf(each, first.get()))
                .limit(1);
        return Stream.concat(first.stream(), stencil).toList();
    }

    private static boolean isStencilOf(TracedAttachment stencil, TracedAttachment depth) {
        Location.Texel at = depth.texel();
        return depth.aspect() == Aspect.DEPTH
                && at != null
                && new Location.Texel(at.resource(), Aspect.STENCIL, at.level(), at.x(), at.y(), at.layer())
                        .equals(stencil.texel());
    }

    /**
     * Returns the presented image if a rendering writes it, or else the last colour attachment that was rendered to.
     */
    private TracedAttachment defaultAttachment() {
        List<TracedAttachment> rendered = events.stream()
                .filter(event -> event instanceof TraceEvent.Rendering || event instanceof TraceEvent.Resolve)
                .flatMap(event -> contents(event)
                        .map(PixelContent::attachment)
                        .filter(each -> each.aspect() == Aspect.COLOR)
                        .limit(1))
                .toList();
        Set<String> presented = keys(events.stream()
                .filter(TraceEvent.Present.class::isInstance)
                .flatMap(FrameHistory::contents)
                .map(PixelContent::attachment));
        return rendered.stream()
                .filter(each -> presented.contains(each.key()))
                .findFirst()
                .orElse(rendered.isEmpty() ? attachments.getFirst() : rendered.getLast());
    }

    /** Whether something other than a rendering has changed an attachment's pixel, or has made the presented one. */
    boolean hasGap(TracedAttachment attachment) {
        PixelContent last = null;
        for (TraceEvent event : events) {
            for (PixelContent content : contents(event)
                    .filter(each -> is(each, Set.of(attachment.key())))
                    .toList()) {
                boolean presents = event instanceof TraceEvent.Present;
                if (last == null
                        ? presents
                        : (presents || event instanceof TraceEvent.Rendering)
                                && !last.samples().equals(content.samples())) {
                    return true;
                }
                last = content;
            }
        }
        return false;
    }

    Explanation of(List<TracedAttachment> chosen, TraceRequest request, List<String> remarks) {
        Set<String> shown = keys(chosen.stream());
        for (TraceEvent event : events) {
            if (event instanceof TraceEvent.Resolve resolve && is(resolve.resolved(), keys(chosen.stream()))) {
                shown.add(resolve.from().key());
            }
        }
        List<TraceEvent> kept = new ArrayList<>();
        Location location = null;
        boolean inside = false;
        for (TraceEvent event : events) {
            if (event instanceof TraceEvent.Rendering) {
                inside = contents(event).anyMatch(content -> is(content, shown));
                // A rendering tells by itself what it finds.
                if (inside && kept.size() == 1 && kept.getFirst() instanceof TraceEvent.Found) {
                    kept.clear();
                }
            }
            location = event instanceof TraceEvent.Found found ? found.location() : location;
            TraceEvent part =
                    inside || isOfWatch(event) || event instanceof TraceEvent.Present ? narrow(event, shown) : null;
            if (part != null) {
                kept.add(part);
            }
        }
        List<Content> results = new ArrayList<>();
        for (TracedAttachment each : chosen) {
            results.add(result(each, kept, (Subject.Pixel) request.subject()));
        }
        return new Explanation(request, location, attachments, kept, results, remarks, List.of());
    }

    private PixelContent result(TracedAttachment chosen, List<TraceEvent> kept, Subject.Pixel pixel) {
        PixelContent result = kept.stream()
                .flatMap(FrameHistory::contents)
                .filter(content -> is(content, Set.of(chosen.key())))
                .reduce((_, later) -> later)
                .orElseThrow();
        if (result.samples().isEmpty()) {
            throw Failure.badInput("pixel " + pixel.x() + "," + pixel.y()
                    + (pixel.layer() > 0 ? " of layer " + pixel.layer() : "") + " lies outside attachment "
                    + Explainer.list(List.of(ExplanationText.describe(attachments.indexOf(chosen) + 1, chosen))));
        }
        return result;
    }

    private static boolean is(PixelContent content, Set<String> keys) {
        return keys.contains(content.attachment().key());
    }

    /** Depth and stencil always matter, as they decide which fragments pass. */
    private static boolean matters(PixelContent content, Set<String> shown) {
        return content.attachment().aspect() != Aspect.COLOR || is(content, shown);
    }

    private static @Nullable TraceEvent narrow(TraceEvent event, Set<String> shown) {
        List<PixelContent> contents =
                contents(event).filter(each -> matters(each, shown)).toList();
        return switch (event) {
            case TraceEvent.Rendering rendering ->
                new TraceEvent.Rendering(rendering.number(), rendering.labels(), contents);
            case TraceEvent.Draw draw ->
                new TraceEvent.Draw(
                        draw.command(),
                        draw.fragments().stream()
                                .map(each -> each.withWrites(each.writes().stream()
                                        .filter(write -> matters(write.after(), shown))
                                        .toList()))
                                .toList(),
                        draw.misses(),
                        draw.remarks());
            default -> contents.isEmpty() ? null : event;
        };
    }
}
