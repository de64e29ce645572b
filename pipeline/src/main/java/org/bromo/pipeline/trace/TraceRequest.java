package org.bromo.pipeline.trace;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.TracedAttachment.Aspect;

/**
 * What {@code bromo explain} asks of each new device. The device writes the frame's {@link TraceEvent}s to a new file
 * in the folder, as serialised objects: the tool and the driver are always of one build.
 *
 * @param frame the frame's number, counted from 1
 * @param until the {@link TracedCommand#step} before which the trace ends, or 0 for the frame's end
 * @param weighs whether each result gets its {@link InvocationTrace.Lead}s
 */
public record TraceRequest(Subject subject, int frame, FrameEnd frameEnd, int until, boolean weighs, Path folder) {
    /** The environment variable that carries a request to another process. */
    public static final String VARIABLE = "BROMO_EXPLAIN";

    public static final String SUFFIX = ".trace";

    /** A device writes no more than about this much. */
    public static final int MAX_BYTES = 64 << 20;

    /** What ends a frame. */
    public enum FrameEnd {
        PRESENTATION,
        SUBMISSION_THAT_RENDERS,
        SUBMISSION_THAT_RENDERS_OR_DISPATCHES
    }

    /** Asks for a pixel's history through a whole frame. */
    public TraceRequest(int x, int y, int layer, int frame, boolean offscreen, Path folder) {
        this(
                new Subject.Pixel(x, y, layer),
                frame,
                offscreen ? FrameEnd.SUBMISSION_THAT_RENDERS : FrameEnd.PRESENTATION,
                0,
                false,
                folder);
    }

    public TraceRequest in(Path newFolder) {
        return new TraceRequest(subject, frame, frameEnd, until, weighs, newFolder);
    }

    /** Returns the request for another subject, in a frame that is counted in the same way. */
    public TraceRequest about(Subject newSubject, int newFrame, int newUntil) {
        return new TraceRequest(newSubject, newFrame, frameEnd, newUntil, weighs, folder);
    }

    /** Parses the result of {@link #text}, or throws {@link IllegalArgumentException}. */
    public static TraceRequest parse(String text) {
        Words words = new Words(text);
        return new TraceRequest(
                subject(words),
                words.number(),
                FrameEnd.valueOf(words.next()),
                words.number(),
                words.flag(),
                Path.of(words.next()));
    }

    private static Subject subject(Words words) {
        return switch (words.next()) {
            case "pixel" ->
                new Subject.Pixel(
                        words.number(),
                        words.number(),
                        words.number(),
                        words.next(),
                        words.optional().map(Aspect::valueOf).orElse(null),
                        words.number(),
                        words.flag());
            case "bytes" -> new Subject.Bytes(words.next(), Long.parseLong(words.next()), words.number());
            case "vertex" ->
                new Subject.Vertex(
                        words.next(),
                        words.number(),
                        words.optional().map(Integer::valueOf).orElse(null),
                        words.number(),
                        List.of(words.number(), words.number(), words.number()));
            default -> throw new IllegalArgumentException("no subject");
        };
    }

    /** The value of the {@link #VARIABLE}, or of a tag that is chained to a device's description. */
    public String text() {
        Stream<Object> words =
                switch (subject) {
                    case Subject.Pixel it ->
                        Stream.of(
                                "pixel",
                                it.x(),
                                it.y(),
                                it.layer(),
                                it.image(),
                                Objects.toString(it.aspect(), ""),
                                it.level(),
                                it.alone());
                    case Subject.Bytes it -> Stream.of("bytes", it.buffer(), it.offset(), it.size());
                    case Subject.Vertex it ->
                        Stream.concat(
                                Stream.of(
                                        "vertex",
                                        it.draw(),
                                        it.index(),
                                        Objects.toString(it.instance(), ""),
                                        it.view()),
                                it.workgroup().stream());
                };
        return Stream.concat(words, Stream.of(frame, frameEnd, until, weighs, folder))
                .map(word -> URLEncoder.encode(word.toString(), StandardCharsets.UTF_8))
                .collect(Collectors.joining(","));
    }

    /** A device writes its host's process ID to this file when its trace has ended. */
    public Path endMark() {
        return folder.resolve("end");
    }

    private static final class Words {
        private final Iterator<String> rest;

        Words(String text) {
            rest = List.of(text.split(",", -1)).iterator();
        }

        String next() {
            if (!rest.hasNext()) {
                throw new IllegalArgumentException("too few words");
            }
            return URLDecoder.decode(rest.next(), StandardCharsets.UTF_8);
        }

        Optional<String> optional() {
            return Optional.of(next()).filter(word -> !word.isEmpty());
        }

        int number() {
            return Integer.parseInt(next());
        }

        boolean flag() {
            return Boolean.parseBoolean(next());
        }
    }
}
