package org.bromo.tools.explain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.bromo.pipeline.host.RenderingVersion;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.PixelEvent;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.tools.cli.Json;
import org.jspecify.annotations.Nullable;

/** Writes an explanation as JSON, in the format that docs/explain.md describes. */
public final class ExplanationJson {
    /** The format's version grows when a field is removed or changes its meaning. */
    private static final int FORMAT_VERSION = 1;

    private final Explanation explanation;

    private ExplanationJson(Explanation explanation) {
        this.explanation = explanation;
    }

    public static String of(Explanation explanation) {
        return Json.of(new ExplanationJson(explanation).all().values);
    }

    private Fields all() {
        var pixel = explanation.pixel();
        return new Fields()
                .put("formatVersion", FORMAT_VERSION)
                .put("version", FORMAT_VERSION)
                .put("renderingVersion", RenderingVersion.CURRENT)
                .put("x", pixel.x())
                .put("y", pixel.y())
                .put("layer", pixel.layer())
                .put("frame", pixel.frame())
                .put("attachment", explanation.number(explanation.attachment()))
                .list("attachments", explanation.attachments(), this::attachment)
                .list("events", explanation.events(), this::event)
                .list("result", explanation.result().samples(), ExplanationJson::texel)
                .put("remarks", explanation.remarks());
    }

    private Fields attachment(TracedAttachment attachment) {
        return new Fields()
                .put("number", explanation.number(attachment))
                .put("name", attachment.name())
                .put("aspect", attachment.aspect())
                .put("format", attachment.format())
                .put("width", attachment.width())
                .put("height", attachment.height())
                .put("samples", attachment.samples());
    }

    private Fields event(PixelEvent event) {
        Fields fields =
                switch (event) {
                    case PixelEvent.Rendering it ->
                        type("rendering").put("number", it.number()).put("labels", it.labels());
                    case PixelEvent.Clear it -> type("clear").put("labels", it.labels());
                    case PixelEvent.Draw it ->
                        type("draw").put("number", it.number()).put("labels", it.labels());
                    case PixelEvent.Resolve it -> type("resolve").put("from", explanation.number(it.from()));
                    case PixelEvent.Present _ -> type("present");
                    case PixelEvent.Cut _ -> throw new IllegalArgumentException("a cut is a remark");
                };
        return event instanceof PixelEvent.Draw draw
                ? fields.put("call", draw.call())
                        .list("fragments", draw.fragments(), this::fragment)
                        .put("remarks", draw.remarks())
                : fields.list("contents", FrameHistory.contents(event).toList(), this::content);
    }

    private static Fields type(String type) {
        return new Fields().put("type", type);
    }

    private Fields content(PixelContent content) {
        return new Fields()
                .put("attachment", explanation.number(content.attachment()))
                .list("samples", content.samples(), ExplanationJson::texel);
    }

    private static Fields texel(PixelContent.Texel texel) {
        return new Fields()
                .put("value", texel.value())
                .put("stored", texel.stored().isEmpty() ? null : texel.stored());
    }

    private Fields fragment(FragmentTrace fragment) {
        return new Fields()
                .put("instance", Integer.toUnsignedLong(fragment.instance()))
                .put("primitive", Integer.toUnsignedLong(fragment.primitive()))
                .put("frontFacing", fragment.frontFacing())
                .list("samples", fragment.samples(), ExplanationJson::sample)
                .list("invocations", fragment.invocations(), this::invocation)
                .list("writes", fragment.writes(), this::write);
    }

    private static Fields sample(FragmentTrace.Sample sample) {
        return new Fields()
                .put("sample", sample.index())
                .put("depth", sample.depth())
                .put("fate", sample.fate())
                .list("tests", sample.tests(), ExplanationJson::test);
    }

    private static Fields test(FragmentTrace.Test test) {
        return new Fields()
                .put("test", test.kind())
                .put("given", test.given())
                .put("operation", test.operation())
                .put("stored", test.stored())
                .put("passed", test.passed());
    }

    private Fields write(FragmentTrace.Write write) {
        return new Fields()
                .put("attachment", explanation.number(write.after().attachment()))
                .put("blending", write.blending())
                .list("before", write.before().samples(), ExplanationJson::texel)
                .list("after", write.after().samples(), ExplanationJson::texel);
    }

    private Fields invocation(InvocationTrace invocation) {
        return new Fields()
                .put("coverage", invocation.coverage())
                .list("inputs", invocation.inputs(), ExplanationJson::note)
                .list("lines", invocation.lines(), this::line)
                .put("omitted", invocation.omitted())
                .list("outputs", invocation.outputs(), ExplanationJson::note);
    }

    private Fields line(InvocationTrace.Line line) {
        return new Fields()
                .put("file", line.place().file())
                .put("line", line.place().line())
                .put("text", explanation.sources().text(line.place()))
                .list("values", line.notes(), ExplanationJson::note);
    }

    private static Fields note(InvocationTrace.Note note) {
        Fields fields =
                new Fields().put("kind", note.kind()).put("name", note.name()).put("value", note.value());
        InvocationTrace.Lookup lookup = note.lookup();
        return lookup == null
                ? fields
                : fields.put("coordinates", lookup.coordinates())
                        .put("lod", lookup.lod())
                        .list("texels", lookup.taps(), ExplanationJson::tap);
    }

    private static Fields tap(InvocationTrace.Tap tap) {
        return new Fields()
                .put("level", tap.level())
                .put("x", tap.x())
                .put("y", tap.y())
                .put("layer", tap.layer())
                .put("weight", tap.weight())
                .put("value", tap.value());
    }

    /** One JSON object. A field whose value is null is left out. */
    private static final class Fields {
        final Map<String, Object> values = new LinkedHashMap<>();

        Fields put(String name, @Nullable Object value) {
            if (value != null) {
                values.put(name, plain(value));
            }
            return this;
        }

        <T> Fields list(String name, List<T> items, Function<T, Fields> each) {
            return put(name, items.stream().map(item -> each.apply(item).values).toList());
        }

        /** Spells the constants of enums in lower case, with hyphens. */
        private static Object plain(Object value) {
            return switch (value) {
                case List<?> list -> list.stream().map(Fields::plain).toList();
                case Enum<?> constant ->
                    constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
                default -> value;
            };
        }
    }
}
