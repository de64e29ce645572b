package org.bromo.tools.explain;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.FragmentTrace.Fate;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.PixelEvent;
import org.bromo.pipeline.trace.TracedAttachment;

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

    private final Explanation explanation;
    private final StringBuilder text = new StringBuilder();

    /** What each attachment last held, by the attachment's key. */
    private final Map<String, PixelContent> lastSeen = new HashMap<>();

    /** The heading that will be printed before the next line, if one comes. */
    private String heading = "";

    private List<String> outerLabels = List.of();

    private ExplanationText(Explanation explanation) {
        this.explanation = explanation;
    }

    public static String of(Explanation explanation) {
        return new ExplanationText(explanation).write();
    }

    static String describe(int number, TracedAttachment attachment) {
        return number + (attachment.name().isEmpty() ? "" : " \"" + attachment.name() + "\"") + " ("
                + attachment.format() + ", " + attachment.width() + "x" + attachment.height()
                + (attachment.samples() > 1 ? ", " + attachment.samples() + " samples)" : ")");
    }

    private String write() {
        var pixel = explanation.pixel();
        TracedAttachment chosen = explanation.attachment();
        line(
                0,
                "Pixel " + pixel.x() + "," + pixel.y() + (pixel.layer() > 0 ? ", layer " + pixel.layer() : "")
                        + " of attachment " + describe(explanation.number(chosen), chosen) + " in frame "
                        + pixel.frame());
        for (PixelEvent event : explanation.events()) {
            event(event);
            FrameHistory.contents(event)
                    .forEach(each -> lastSeen.put(each.attachment().key(), each));
        }
        heading = "";
        line(0, "");
        if (explanation.events().stream().noneMatch(PixelEvent.Draw.class::isInstance)) {
            line(0, "No primitive touches the pixel.");
        }
        line(0, "Result: " + value(explanation.result()));
        explanation.remarks().forEach(remark -> line(0, "Note: " + remark + "."));
        if (explanation.attachments().size() > 1) {
            line(0, "");
            line(0, "Attachments, for --attachment:");
            explanation.attachments().forEach(each -> line(1, describe(explanation.number(each), each)));
        }
        return text.toString();
    }

    private void event(PixelEvent event) {
        switch (event) {
            case PixelEvent.Rendering rendering -> {
                heading = "Rendering " + rendering.number() + labels(rendering.labels());
                outerLabels = rendering.labels();
                rendering.found().forEach(this::found);
            }
            case PixelEvent.Clear clear ->
                clear.cleared().forEach(each -> line(1, "clear " + name(each) + " to " + value(each)));
            case PixelEvent.Draw draw -> {
                line(
                        1,
                        "Draw " + draw.number() + ": " + draw.call()
                                + (draw.labels().equals(outerLabels) ? "" : labels(draw.labels())));
                draw.fragments().forEach(this::fragment);
                draw.remarks().forEach(remark -> line(2, "Note: " + remark + "."));
            }
            case PixelEvent.Resolve resolve ->
                line(1, "resolve to " + name(resolve.resolved()) + ": " + value(resolve.resolved()));
            case PixelEvent.Present present -> {
                heading = "Present";
                found(present.shown());
            }
            case PixelEvent.Cut _ -> {}
        }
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
                "primitive " + Integer.toUnsignedString(fragment.primitive()) + " of instance "
                        + Integer.toUnsignedString(fragment.instance()) + ", "
                        + (fragment.frontFacing() ? "front" : "back")
                        + "-facing: "
                        + bySample(fragment.samples(), FragmentTrace.Sample::index, ExplanationText::fate, several));
        for (InvocationTrace invocation : fragment.invocations()) {
            if (fragment.invocations().size() > 1) {
                line(3, "invocation for sample " + Integer.numberOfTrailingZeros(invocation.coverage()));
            }
            InvocationText.write(invocation, explanation.sources(), (depth, each) -> line(3 + depth, each));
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

    private static String value(PixelContent content) {
        List<PixelContent.Texel> samples = content.samples();
        return samples.isEmpty()
                ? "nothing at this pixel"
                : bySample(
                        IntStream.range(0, samples.size()).boxed().toList(), i -> i, i -> texel(samples.get(i)), false);
    }

    private static String texel(PixelContent.Texel texel) {
        return InvocationText.numbers(texel.value()) + (texel.stored().isEmpty() ? "" : " " + texel.stored());
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static String labels(List<String> labels) {
        return labels.isEmpty() ? "" : " (" + String.join(" > ", labels) + ")";
    }

    /**
     * Appends a line without its control characters, because the program's names and text must not steer a terminal.
     */
    private void line(int depth, String line) {
        if (!heading.isEmpty()) {
            String waiting = heading;
            heading = "";
            line(0, "");
            line(0, waiting);
        }
        text.append("  ".repeat(depth))
                .append(line.replaceAll("\\p{Cc}", " ").stripTrailing())
                .append('\n');
    }
}
