package org.bromo.tools.explain;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TracedAttachment.Aspect;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code bromo explain} that say which value is to be explained. */
final class SubjectOptions {
    private static final int MAX_SIZE = 256;
    private static final long MAX_UNSIGNED = 0xffffffffL;

    @Option(names = "--pixel", paramLabel = "X,Y", description = "Explain a pixel, from 0,0 at the top left.")
    @Nullable
    String pixel;

    @Option(
            names = "--attachment",
            paramLabel = "NAME",
            description = "The pixel's attachment or storage image: a script's buffer, a debug name, an @number, or a"
                    + " plain number from the list that ends a report. The default is a script's first colour attachment, or"
                    + " the image that a program presents.")
    String attachment = "";

    @Option(names = "--aspect", paramLabel = "ASPECT", description = "Only 'depth' or 'stencil' of an image with both.")
    @Nullable
    Aspect aspect;

    @Option(names = "--layer", paramLabel = "N", description = "The layer, slice or view, from 0 (the default).")
    int layer;

    @Option(names = "--level", paramLabel = "N", description = "The mip level of a named image, from 0 (the default).")
    int level;

    @Option(
            names = "--buffer",
            paramLabel = "NAME",
            description = "Explain bytes of a buffer: one of a script, a debug name, or an @number from a report.")
    @Nullable
    String buffer;

    @Option(names = "--offset", paramLabel = "BYTES", description = "The first of those bytes. The default is 0.")
    @Nullable
    String offset;

    @Option(names = "--size", paramLabel = "BYTES", description = "How many they are, up to 256. The default is 4.")
    @Nullable
    String size;

    @Option(names = "--vertex", paramLabel = "N", description = "Trace the vertex whose gl_VertexIndex is N.")
    @Nullable
    String vertex;

    @Option(
            names = "--draw",
            paramLabel = "NAME",
            description = "The vertex's draw: its number in the frame, or the debug name of its pipeline, or a label.")
    String draw = "";

    @Option(
            names = "--instance",
            paramLabel = "N",
            description = "The vertex's gl_InstanceIndex. The default is the draw's first.")
    @Nullable
    String instance;

    @Option(
            names = "--workgroup",
            paramLabel = "X,Y,Z",
            description = "The mesh shader's workgroup that makes the vertex. The default is 0,0,0.")
    @Nullable
    String workgroup;

    /** Returns the subject. A pixel is one of the given image unless the options name another. */
    Subject parse(String image) {
        Failure.require(
                Stream.of(pixel, buffer, vertex).filter(Objects::nonNull).count() == 1,
                "explain needs one of --pixel, --buffer and --vertex");
        Failure.require(layer >= 0, "--layer is " + layer + "; layers count from 0");
        Failure.require(level >= 0, "--level is " + level + "; levels count from 0");
        Failure.require(
                pixel != null || (attachment.isEmpty() && aspect == null && level == 0),
                "--attachment, --aspect and --level go with --pixel");
        Failure.require(buffer != null || (offset == null && size == null), "--offset and --size go with --buffer");
        Failure.require(buffer == null || layer == 0, "--layer goes with --pixel or --vertex");
        Failure.require(
                vertex != null || (draw.isEmpty() && instance == null && workgroup == null),
                "--draw, --instance and --workgroup go with --vertex");
        if (pixel != null) {
            Failure.require(
                    !attachment.isEmpty() || (aspect == null && level == 0), "--aspect and --level need --attachment");
            List<Integer> at = numbers("--pixel", pixel, 2, "two whole numbers, as in --pixel 10,20");
            return new Subject.Pixel(
                    at.get(0), at.get(1), layer, attachment.isEmpty() ? image : attachment, aspect, level, false);
        }
        if (buffer != null) {
            return new Subject.Bytes(
                    buffer,
                    offset == null ? 0 : number("--offset", offset, 0, Long.MAX_VALUE),
                    size == null ? Integer.BYTES : (int) number("--size", size, 1, MAX_SIZE));
        }
        return new Subject.Vertex(
                draw,
                (int) number("--vertex", Objects.requireNonNull(vertex), 0, MAX_UNSIGNED),
                instance == null ? null : (int) number("--instance", instance, 0, MAX_UNSIGNED),
                layer,
                workgroup == null
                        ? List.of(0, 0, 0)
                        : numbers("--workgroup", workgroup, 3, "three whole numbers, as in --workgroup 2,0,0"));
    }

    private static List<Integer> numbers(String option, String text, int count, String form) {
        List<String> parts = Stream.of(text.split(",", -1)).map(String::strip).toList();
        Failure.require(
                parts.size() == count && parts.stream().allMatch(part -> part.matches("\\d{1,5}")),
                option + " is '" + text + "'; it must be " + form);
        return parts.stream().map(Integer::valueOf).toList();
    }

    /** Parses a decimal or a hexadecimal number. A leading zero does not make it octal. */
    private static long number(String option, String text, long min, long max) {
        String word = text.strip();
        long value = word.matches("0[xX]\\p{XDigit}{1,15}")
                ? Long.parseLong(word.substring(2), 16)
                : word.matches("\\d{1,18}") ? Long.parseLong(word) : -1;
        Failure.require(
                value >= min && value <= max,
                option + " is '" + text + "'; it must be a whole number from " + min
                        + (max == Long.MAX_VALUE ? " on" : " to " + max));
        return value;
    }
}
