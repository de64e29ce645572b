package org.bromo.tools.explain;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.FragmentTrace.Fate;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.Miss;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.PrimitiveTrace;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.tools.cli.Terminal;

/** Writes an explanation as text for people. */
public final class ExplanationText {
    private static final Map<Fate, String> STEPS = Map.of(
            Fate.CULLED, "face culling",
            Fate.DEPTH_CLIP, "the near or far plane",
            Fate.SCISSOR, "the scissor",
            Fate.SAMPLE_MASK, "the sample mask",
            Fate.DISCARD, "discard",
            Fate.ALPHA_TO_COVERAGE, "alpha to coverage",
            Fate.DEPTH_BOUNDS, "the depth bounds test",
            Fate.STENCIL, "the stencil test",
            Fate.DEPTH, "the depth test");

    /** Where more draws than this miss a pixel that others reach, each gets only its reasons. */
    private static final int FEW_MISSES = 8;

    private final Explanation explanation;
    private final StringBuilder text = new StringBuilder();
    private final InvocationText invocations = new InvocationText(this::line);
    private final boolean detailsMisses;

    /** What each attachment last held, by the attachment's key. */
    private final Map<String, PixelContent> lastSeen = new HashMap<>();

    /** The heading that will be printed before the next line, if one comes. */
    private String heading = "";

    private List<String> outerLabels = List.of();
    private int shownMisses;

    private ExplanationText(Explanation explanation) {
        this.explanation = explanation;
        Map<Boolean, Long> missing = explanation.events().stream()
                .filter(TraceEvent.Draw.class::isInstance)
                .collect(Collectors.partitioningBy(
                        each -> ((TraceEvent.Draw) each).fragments().isEmpty(), Collectors.counting()));
        detailsMisses = missing.getOrDefault(true, 0L) <= FEW_MISSES || missing.getOrDefault(false, 0L) == 0;
    }

    public static String of(Explanation explanation) {
        return new ExplanationText(explanation).write(true);
    }

    static String describe(int number, TracedAttachment attachment) {
        return number + (attachment.name().isEmpty() ? "" : " \"" + attachment.name() + "\"") + " ("
                + attachment.format() + ", " + attachment.width() + "x" + attachment.height()
                + (attachment.samples() > 1 ? ", " + attachment.samples() + " samples)" : ")");
    }

    static String describe(TracedCommand command) {
        return describe(command, List.of());
    }

    /** Labels that a heading has already given are left out. */
    private static String describe(TracedCommand command, List<String> known) {
        String labels = command.labels().equals(known) ? "" : labels(command.labels());
        if (command.call().isEmpty()) {
            return (command.kind() == TracedCommand.Kind.HOST ? "The host" : "A command that is not traced") + labels;
        }
        String kind = words(command.kind());
        return Character.toUpperCase(kind.charAt(0)) + kind.substring(1)
                + (command.number() == 0 ? "" : " " + command.number()) + ": " + command.call()
                + (command.pipeline().isEmpty() ? "" : " with pipeline \"" + command.pipeline() + "\"") + labels;
    }

    private String write(boolean listsAttachments) {
        line(0, title(listsAttachments) + " in frame " + explanation.request().frame());
        for (TraceEvent event : explanation.events()) {
            event(event);
            FrameHistory.contents(event)
                    .forEach(each -> lastSeen.put(each.attachment().key(), each));
        }
        heading = "";
        if (!explanation.results().isEmpty()) {
            line(0, "");
            results();
        }
        explanation.remarks().forEach(remark -> line(0, "Note: " + remark + "."));
        trail();
        if (listsAttachments && explanation.attachments().size() > 1) {
            heading = "Attachments, for --attachment:";
            explanation.attachments().forEach(each -> line(1, describe(explanation.number(each), each)));
        }
        return text.toString();
    }

    private String title(boolean numbered) {
        TracedAttachment chosen = explanation.attachment();
        if (explanation.request().subject() instanceof Subject.Vertex vertex) {
            return "Vertex " + Integer.toUnsignedString(vertex.index());
        }
        if (explanation.request().subject() instanceof Subject.Pixel pixel && chosen != null && numbered) {
            return "Pixel " + pixel.x() + "," + pixel.y() + (pixel.layer() > 0 ? ", layer " + pixel.layer() : "")
                    + (pixel.level() > 0 ? ", level " + pixel.level() : "") + " of attachment "
                    + describe(explanation.number(chosen), chosen)
                    + (explanation.results().size() > 1 ? " and of its stencil" : "");
        }
        return explanation.location() instanceof Location.Bytes bytes
                ? "Bytes " + bytes.offset() + " to " + (bytes.offset() + bytes.size() - 1) + " of " + bytes.resource()
                : "The " + explanation.location();
    }

    private void results() {
        if (explanation.events().stream()
                .noneMatch(each -> each instanceof TraceEvent.Store
                        || (each instanceof TraceEvent.Draw draw
                                && !draw.fragments().isEmpty()))) {
            line(0, explanation.attachment() == null ? "No command writes them." : "No primitive touches the pixel.");
        }
        for (Content result : explanation.results()) {
            boolean both = explanation.results().size() > 1;
            line(
                    0,
                    "Result: "
                            + (both ? words(((PixelContent) result).attachment().aspect()) + " " : "") + value(result));
        }
    }

    /** Writes the history of each read that was followed, and then the whole trail in short. */
    private void trail() {
        int number = 0;
        for (Explanation.Step step : explanation.trail()) {
            if (step.history() != null) {
                line(0, "");
                text.append("[").append(++number).append("] ");
                text.append(new ExplanationText(step.history()).write(false));
            }
        }
        heading = "Trail, from the value back:";
        number = 0;
        for (Explanation.Step step : explanation.trail()) {
            line(1 + step.depth(), step.text() + (step.history() == null ? "" : " [" + ++number + "]"));
        }
        heading = "";
    }

    private void event(TraceEvent event) {
        switch (event) {
            case TraceEvent.Rendering rendering -> {
                heading = "Rendering " + rendering.number() + labels(rendering.labels());
                outerLabels = rendering.labels();
                rendering.found().forEach(this::found);
            }
            case TraceEvent.Clear clear ->
                clear.cleared().forEach(each -> line(1, "clear " + name(each) + " to " + value(each)));
            case TraceEvent.Draw draw -> {
                line(
                        1,
                        describe(draw.command(), outerLabels)
                                + (draw.fragments().isEmpty() ? " misses the pixel" : ""));
                draw.fragments().forEach(this::fragment);
                draw.misses().forEach(this::miss);
                draw.remarks().forEach(remark -> line(2, "Note: " + remark + "."));
            }
            case TraceEvent.Resolve resolve ->
                line(1, "resolve to " + name(resolve.resolved()) + ": " + value(resolve.resolved()));
            case TraceEvent.Present present -> {
                heading = "Present";
                found(present.shown());
            }
            case TraceEvent.Found found -> {
                heading = "At first";
                line(1, found.location().resource() + " holds " + value(found.content()));
            }
            case TraceEvent.Store store -> store(store);
            case TraceEvent.Vertex vertex -> vertex(vertex);
            case TraceEvent.Resources _, TraceEvent.Cut _ -> {}
        }
    }

    private void store(TraceEvent.Store store) {
        heading = describe(store.command());
        line(1, "before: " + value(store.before()));
        List<TraceEvent.Writer> writers = store.writers();
        for (int i = 0; i < writers.size(); i++) {
            if (store.omitted() > 0 && i == writers.size() / 2) {
                line(1, "... and " + store.omitted() + " more invocations");
            }
            invocations.named(1, writers.get(i).invocation());
            // With many writers, the last one's feeders stand for those of all.
            if (i == writers.size() - 1 && !writers.get(i).feeders().isEmpty()) {
                line(1, "through shared memory, it reads from:");
                writers.get(i).feeders().forEach(each -> invocations.named(2, each));
            }
        }
        if (store.source() != null) {
            line(1, "from " + store.source());
        }
        store.remarks().forEach(remark -> line(1, "Note: " + remark + "."));
        line(1, "after:  " + value(store.after()));
    }

    private void vertex(TraceEvent.Vertex vertex) {
        heading = describe(vertex.command());
        vertex.invocations().forEach(each -> invocations.named(1, each));
        for (Miss fate : vertex.primitives()) {
            PrimitiveTrace primitive = fate.example();
            if (primitive == null) {
                line(1, "the draw " + fate.reason().words);
            } else {
                line(1, primitive(primitive.instance(), primitive.primitive()) + ": " + fate.reason().words);
                invocations.vertices(2, primitive);
            }
        }
        vertex.remarks().forEach(remark -> line(1, "Note: " + remark + "."));
    }

    private void miss(Miss miss) {
        PrimitiveTrace example = miss.example();
        if (example == null) {
            line(2, "it " + miss.reason().words);
            return;
        }
        boolean isBeside = miss.reason() == Miss.Reason.BESIDE;
        String name = primitive(example.instance(), example.primitive());
        String distance = String.format(Locale.ROOT, ", %.2f pixels from its centre", miss.distance());
        line(
                2,
                (miss.count() == 1
                                ? name + ": " + miss.reason().words
                                : miss.count() + " primitives " + miss.reason().words
                                        + (isBeside ? "; the nearest is " : ", such as ") + name)
                        + (isBeside ? distance : ""));
        if (detailsMisses || miss.reason() == Miss.Reason.NOT_FINITE) {
            invocations.vertices(3, example);
            // One vertex's lines show the constants that placed them all.
            example.inputs().stream()
                    .map(PrimitiveTrace.Vertex::shaded)
                    .filter(Objects::nonNull)
                    .max(Comparator.comparing(each ->
                            each.outputs().stream().anyMatch(note -> !Double.isFinite(Cause.size(note.value())))))
                    .filter(_ -> shownMisses++ < FEW_MISSES)
                    .ifPresent(each -> invocations.named(3, each));
        }
    }

    private static String primitive(int instance, int primitive) {
        return "primitive " + Integer.toUnsignedString(primitive) + " of instance "
                + Integer.toUnsignedString(instance);
    }

    private void found(PixelContent content) {
        PixelContent earlier = lastSeen.get(content.attachment().key());
        if (earlier == null) {
            line(1, name(content) + " holds " + value(content));
        } else if (!earlier.samples().equals(content.samples())
                && earlier.attachment().format().equals(content.attachment().format())) {
            line(1, name(content) + " was changed to " + value(content) + " by a transfer, a store or the host");
        }
    }

    private void fragment(FragmentTrace fragment) {
        boolean several = explanation.attachments().stream().anyMatch(each -> each.samples() > 1);
        line(
                2,
                primitive(fragment.instance(), fragment.primitive()) + ", "
                        + (fragment.frontFacing() ? "front" : "back")
                        + "-facing: "
                        + bySample(fragment.samples(), FragmentTrace.Sample::index, ExplanationText::fate, several));
        if (fragment.vertices() != null) {
            invocations.vertices(3, fragment.vertices());
        }
        for (InvocationTrace invocation : fragment.invocations()) {
            if (fragment.invocations().size() > 1) {
                line(3, "invocation for sample " + Integer.numberOfTrailingZeros(invocation.coverage()));
            }
            invocations.write(3, invocation);
        }
        for (FragmentTrace.Sample sample : fragment.samples()) {
            for (FragmentTrace.Test test : sample.tests()) {
                line(
                        3,
                        (several ? "sample " + sample.index() + ": " : "") + words(test.kind()) + " test: "
                                + test.given() + " " + test.operation() + " stored " + test.stored()
                                + (test.passed() ? " passes" : " fails"));
            }
        }
        for (FragmentTrace.Write write : fragment.writes()) {
            if (!write.blending().isEmpty()) {
                line(3, "blend: " + write.blending());
            }
            line(3, name(write.after()) + " before: " + value(write.before()));
            line(3, name(write.after()) + " after:  " + value(write.after()));
        }
    }

    private static String fate(FragmentTrace.Sample sample) {
        return switch (sample.fate()) {
            case PASSED -> "passed";
            case UNKNOWN -> "not known to pass";
            case DEPTH_CLIP -> "dropped by " + STEPS.get(sample.fate()) + ", at depth " + sample.depth();
            default -> "dropped by " + STEPS.get(sample.fate());
        };
    }

    /** Describes the samples. Those that are alike share one description. */
    private static <T> String bySample(
            List<T> samples, Function<T, Integer> index, Function<T, String> describe, boolean numbered) {
        Map<String, String> alike = new LinkedHashMap<>();
        samples.forEach(
                each -> alike.merge(describe.apply(each), index.apply(each).toString(), (a, b) -> a + "," + b));
        if (alike.size() == 1 && !numbered) {
            return alike.keySet().iterator().next();
        }
        return alike.entrySet().stream()
                .map(each -> (each.getValue().contains(",") ? "samples " : "sample ") + each.getValue() + " "
                        + each.getKey())
                .collect(joining("; "));
    }

    private String name(PixelContent content) {
        TracedAttachment attachment = content.attachment();
        return words(attachment.aspect()) + " "
                + (attachment.name().isEmpty() ? explanation.number(attachment) : "\"" + attachment.name() + "\"");
    }

    private static String value(Content content) {
        return content instanceof PixelContent pixel ? value(pixel.samples()) : value((Content.Bytes) content);
    }

    /** Memory has no type, so whole words are also shown as the integers or the floats that they are likely to be. */
    private static String value(Content.Bytes content) {
        List<Byte> bytes = content.bytes();
        String raw = bytes.stream().map(HexFormat.of()::toHexDigits).collect(joining(" "));
        if (bytes.size() % Integer.BYTES != 0) {
            return raw;
        }
        List<Object> numbers = IntStream.range(0, bytes.size() / Integer.BYTES)
                .map(i -> word(content, i))
                .<Object>mapToObj(word -> word >> 23 == 0 || word >> 21 == -1
                        ? Integer.toString(word)
                        : Float.toString(Float.intBitsToFloat(word)))
                .toList();
        return InvocationText.numbers(numbers) + " [" + raw + "]";
    }

    static int word(Content.Bytes content, int index) {
        int word = 0;
        for (byte next : content.bytes()
                .subList(Integer.BYTES * index, Integer.BYTES * (index + 1))
                .reversed()) {
            word = word << Byte.SIZE | Byte.toUnsignedInt(next);
        }
        return word;
    }

    private static String value(List<PixelContent.Texel> samples) {
        return samples.isEmpty()
                ? "nothing at this pixel"
                : bySample(
                        IntStream.range(0, samples.size()).boxed().toList(), i -> i, i -> texel(samples.get(i)), false);
    }

    private static String texel(PixelContent.Texel texel) {
        return InvocationText.numbers(texel.value()) + (texel.stored().isEmpty() ? "" : " " + texel.stored());
    }

    static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static String labels(List<String> labels) {
        return labels.isEmpty() ? "" : " (" + String.join(" > ", labels) + ")";
    }

    private void line(int depth, String line) {
        if (!heading.isEmpty()) {
            String waiting = heading;
            heading = "";
            line(0, "");
            line(0, waiting);
        }
        text.append("  ".repeat(depth))
                .append(Terminal.printable(line).stripTrailing())
                .append('\n');
    }
}
