package org.bromo.tools.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.pipeline.trace.TracedResource;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.Terminal;

/** Answers one request from a run of a script or a program, or says in one line why it has no answer. */
record Explainer(Tracee tracee) {
    /** A message lists at most so many names. */
    private static final int LISTED = 40;

    Explanation explain(TraceRequest request) {
        Tracee.Trace trace = tracee.run(request);
        List<String> remarks = new ArrayList<>(trace.remarks());
        if (trace.events().contains(new TraceEvent.Cut())) {
            remarks.add("the trace reached its limit of " + (TraceRequest.MAX_BYTES >> 20)
                    + " MiB, so the rest of the frame is missing");
        }
        return switch (request.subject()) {
            case Subject.Pixel pixel -> pixel(request, pixel, trace, remarks);
            case Subject.Bytes bytes -> bytes(request, bytes, trace, remarks);
            case Subject.Vertex vertex -> vertex(request, vertex, trace, remarks);
        };
    }

    private Explanation pixel(TraceRequest request, Subject.Pixel pixel, Tracee.Trace trace, List<String> remarks) {
        FrameHistory history = new FrameHistory(trace.events());
        List<TracedAttachment> chosen = history.find(pixel);
        if (chosen.isEmpty()) {
            throw noImage(pixel, trace, history);
        }
        Explanation explanation = history.of(chosen, request, remarks);
        Location texel = chosen.getFirst().texel();
        if (explanation.location() != null
                || !(texel instanceof Location.Texel at)
                || !history.hasGap(chosen.getFirst())) {
            return explanation;
        }
        // The device did not know which image to watch, so it missed the transfers and stores to this one.
        Subject.Pixel named =
                new Subject.Pixel(at.x(), at.y(), at.layer(), at.resource().id(), at.aspect(), at.level(), false);
        FrameHistory again = new FrameHistory(tracee.run(request.about(named, request.frame(), request.until()))
                .events());
        List<TracedAttachment> found = again.find(named);
        return found.isEmpty() ? explanation : again.of(found, request, remarks);
    }

    private static Failure noImage(Subject.Pixel pixel, Tracee.Trace trace, FrameHistory history) {
        List<TracedResource> images = resources(trace);
        String place = "pixel " + pixel.x() + "," + pixel.y() + (pixel.layer() > 0 ? " of layer " + pixel.layer() : "")
                + (pixel.level() > 0 ? " in level " + pixel.level() : "")
                + (pixel.aspect() == null ? "" : " in its " + ExplanationText.words(pixel.aspect()));
        requireOneWith(images, pixel.image(), place);
        List<String> known = new ArrayList<>(history.describeAll());
        images.stream().filter(each -> !history.has(each)).forEach(each -> known.add(describe(each)));
        if (pixel.image().isEmpty() || known.isEmpty()) {
            Failure nothing = trace.lacks("rendered nothing");
            return known.isEmpty()
                    ? nothing
                    : Failure.badInput(nothing.getMessage() + "; --attachment can choose among " + list(known));
        }
        return Failure.badInput("there is no attachment or image '" + pixel.image() + "'; there are " + list(known));
    }

    private static Explanation bytes(
            TraceRequest request, Subject.Bytes bytes, Tracee.Trace trace, List<String> remarks) {
        List<TraceEvent.Found> found = trace.all(TraceEvent.Found.class);
        if (found.isEmpty()) {
            List<TracedResource> buffers = resources(trace);
            if (buffers.isEmpty()) {
                throw trace.lacks("submitted no work with a buffer");
            }
            requireOneWith(buffers, bytes.buffer(), bytes.size() + " bytes at offset " + bytes.offset());
            throw Failure.badInput("there is no buffer '" + bytes.buffer() + "'; there are "
                    + list(buffers.stream().map(Explainer::describe).toList()));
        }
        List<TraceEvent> events = FrameHistory.withoutUploads(trace.events().stream()
                .filter(each -> each instanceof TraceEvent.Found || each instanceof TraceEvent.Store)
                .toList());
        Content result = events.getLast() instanceof TraceEvent.Store store
                ? store.after()
                : ((TraceEvent.Found) events.getLast()).content();
        return new Explanation(
                request, found.getLast().location(), List.of(), events, List.of(result), remarks, List.of());
    }

    /** Explains why a name that does exist gave no trace. */
    private static void requireOneWith(List<TracedResource> all, String name, String part) {
        List<TracedResource> meant =
                all.stream().filter(each -> each.isCalled(name)).toList();
        if (meant.size() > 1) {
            throw Failure.badInput("'" + name + "' has several meanings; choose one by its number: "
                    + list(meant.stream()
                            .map(each -> each.id() + " (" + each.shape() + ")")
                            .toList()));
        }
        if (meant.size() == 1) {
            throw Failure.badInput(describe(meant.getFirst()) + " has no " + part);
        }
    }

    private static Explanation vertex(
            TraceRequest request, Subject.Vertex vertex, Tracee.Trace trace, List<String> remarks) {
        List<TraceEvent.Vertex> draws = trace.all(TraceEvent.Vertex.class);
        if (draws.isEmpty()) {
            throw trace.lacks("drew nothing");
        }
        List<TraceEvent.Vertex> chosen =
                draws.stream().filter(TraceEvent.Vertex::chosen).toList();
        if (chosen.isEmpty() || (vertex.draw().isEmpty() && draws.size() > 1)) {
            throw Failure.badInput((chosen.isEmpty() ? "there is no draw '" + vertex.draw() + "'" : "choose a --draw")
                    + "; there are " + list(describeDraws(draws)));
        }
        List<TraceEvent> shading = chosen.stream()
                .filter(each -> !each.invocations().isEmpty() || !each.remarks().isEmpty())
                .<TraceEvent>map(each -> each)
                .toList();
        if (shading.isEmpty()) {
            throw Failure.badInput("vertex " + Integer.toUnsignedString(vertex.index())
                    + (vertex.instance() == null ? "" : " of instance " + vertex.instance())
                    + (vertex.view() == 0 ? "" : " in view " + vertex.view()) + " is in no primitive of "
                    + list(describeDraws(chosen)));
        }
        return new Explanation(request, null, List.of(), shading, List.of(), remarks, List.of());
    }

    private static List<String> describeDraws(List<TraceEvent.Vertex> draws) {
        return draws.stream()
                .map(each -> ExplanationText.describe(each.command()))
                .toList();
    }

    /** Returns the resources that the trace lists, those with names first. */
    private static List<TracedResource> resources(Tracee.Trace trace) {
        return trace.all(TraceEvent.Resources.class).stream()
                .flatMap(each -> each.all().stream())
                .sorted(Comparator.<TracedResource, Boolean>comparing(
                                each -> each.name().isEmpty())
                        .thenComparingInt(TracedResource::number))
                .toList();
    }

    private static String describe(TracedResource resource) {
        return resource + " (" + resource.shape() + ")";
    }

    /** Joins names in one line, which the program's own text must not break or turn into commands for a terminal. */
    static String list(List<String> names) {
        return Terminal.printable(names.stream().limit(LISTED).collect(Collectors.joining("; ")))
                + (names.size() > LISTED ? "; and " + (names.size() - LISTED) + " more" : "");
    }
}
