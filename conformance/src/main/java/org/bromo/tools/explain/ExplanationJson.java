package org.bromo.tools.explain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.bromo.pipeline.host.RenderingVersion;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.Location;
import org.bromo.pipeline.trace.Miss;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.PrimitiveTrace;
import org.bromo.pipeline.trace.RayEvent;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.pipeline.trace.TracedResource;
import org.bromo.tools.cli.Json;
import org.jspecify.annotations.Nullable;

/** Writes an explanation as JSON, in the format that docs/explain.md describes. */
public final class ExplanationJson {
    /** The format's version grows when a field is removed or changes its meaning. */
    private static final int FORMAT_VERSION = 1;

    private final Explanation explanation;
    private final SourceFiles sources = new SourceFiles();

    private ExplanationJson(Explanation explanation) {
        this.explanation = explanation;
    }

    public static String of(Explanation explanation) {
        return Json.of(new ExplanationJson(explanation).all().values);
    }

    private Fields all() {
        Fields fields = new Fields()
                .put("formatVersion", FORMAT_VERSION)
                .put("version", FORMAT_VERSION)
                .put("renderingVersion", RenderingVersion.CURRENT);
        switch (explanation.request().subject()) {
            case Subject.Pixel it -> fields.put("x", it.x()).put("y", it.y()).put("layer", it.layer());
            case Subject.Vertex it -> fields.put("vertex", Integer.toUnsignedLong(it.index()));
            case Subject.Bytes _ -> {}
        }
        TracedAttachment chosen = explanation.attachment();
        fields.put("frame", explanation.request().frame())
                .object("location", explanation.location(), ExplanationJson::location)
                .put("attachment", chosen == null ? null : explanation.number(chosen))
                .list("attachments", explanation.attachments(), this::attachment)
                .list("events", explanation.events(), this::event);
        for (int i = 0; i < explanation.results().size(); i++) {
            put(
                    fields,
                    i == 0 ? "result" : "stencilResult",
                    explanation.results().get(i));
        }
        fields.put("remarks", explanation.remarks());
        return explanation.trail().isEmpty()
                ? fields
                : fields.list("trail", explanation.trail(), ExplanationJson::step);
    }

    private static Fields step(Explanation.Step step) {
        return new Fields()
                .put("depth", step.depth())
                .put("text", step.text())
                .object("report", step.history(), history -> new ExplanationJson(history).all());
    }

    /** Adds the texels of a pixel, or unsigned bytes. */
    private static Fields put(Fields fields, String name, Content content) {
        return switch (content) {
            case PixelContent pixel -> fields.list(name, pixel.samples(), ExplanationJson::texel);
            case Content.Bytes it ->
                fields.put(name, it.bytes().stream().map(Byte::toUnsignedInt).toList());
        };
    }

    private static Fields resource(TracedResource resource) {
        return new Fields()
                .put("type", resource.isImage() ? "image" : "buffer")
                .put("name", resource.name())
                .put("number", resource.number());
    }

    private static Fields location(Location location) {
        Fields fields = new Fields().object("resource", location.resource(), ExplanationJson::resource);
        return switch (location) {
            case Location.Bytes it -> fields.put("offset", it.offset()).put("size", it.size());
            case Location.Texel it ->
                fields.put("aspect", it.aspect())
                        .put("level", it.level())
                        .put("x", it.x())
                        .put("y", it.y())
                        .put("layer", it.layer());
        };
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

    private Fields event(TraceEvent event) {
        return switch (event) {
            case TraceEvent.Rendering it ->
                contents(type("rendering").put("number", it.number()).put("labels", it.labels()), it);
            case TraceEvent.Clear it -> contents(type("clear").put("labels", it.labels()), it);
            case TraceEvent.Resolve it -> contents(type("resolve").put("from", explanation.number(it.from())), it);
            case TraceEvent.Present it -> contents(type("present"), it);
            case TraceEvent.Draw it ->
                command(it.fragments().isEmpty() ? "miss" : "draw", it.command())
                        .list("fragments", it.fragments(), this::fragment)
                        .list("misses", it.misses(), this::miss)
                        .put("remarks", it.remarks());
            case TraceEvent.Found it -> put(type("found"), "value", it.content());
            case TraceEvent.Store it ->
                put(put(command("store", it.command()), "before", it.before()), "after", it.after())
                        .list("invocations", it.writers(), this::writer)
                        .put("omitted", it.omitted())
                        .object("source", it.source(), ExplanationJson::location)
                        .put("remarks", it.remarks());
            case TraceEvent.Vertex it ->
                command("vertex", it.command())
                        .list("invocations", it.invocations(), this::invocation)
                        .list("primitives", it.primitives(), this::miss)
                        .put("remarks", it.remarks());
            case TraceEvent.Resources _, TraceEvent.Cut _ ->
                throw new IllegalArgumentException("no history holds " + event);
        };
    }

    private Fields contents(Fields fields, TraceEvent event) {
        return fields.list("contents", FrameHistory.contents(event).toList(), this::content);
    }

    private static Fields command(String type, TracedCommand command) {
        return type(type)
                .put("command", command.kind())
                .put("number", command.number())
                .put("labels", command.labels())
                .put("call", command.call())
                .text("pipeline", command.pipeline());
    }

    private Fields writer(TraceEvent.Writer writer) {
        return invocation(writer.invocation()).list("feeders", writer.feeders(), this::invocation);
    }

    private Fields miss(Miss miss) {
        return new Fields()
                .put("reason", miss.reason())
                .put("count", miss.count())
                .put("distance", miss.reason() == Miss.Reason.BESIDE ? miss.distance() : null)
                .object("example", miss.example(), this::primitive);
    }

    private Fields primitive(PrimitiveTrace primitive) {
        return new Fields()
                .put("instance", Integer.toUnsignedLong(primitive.instance()))
                .put("primitive", Integer.toUnsignedLong(primitive.primitive()))
                .put("generated", primitive.generated())
                .list(
                        "corners",
                        primitive.corners(),
                        each -> new Fields().put("position", each.position()).put("window", each.window()))
                .list(
                        "inputs",
                        primitive.inputs(),
                        each -> new Fields()
                                .put("index", Integer.toUnsignedLong(each.index()))
                                .object("invocation", each.shaded(), this::invocation));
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
                .object("vertices", fragment.vertices(), this::primitive)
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
                .put("stage", invocation.stage())
                .put("name", invocation.name())
                .text("shader", invocation.shader())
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
                .put("depth", line.depth() == 0 ? null : line.depth())
                .put("text", sources.text(line.place()))
                .list("values", line.notes(), ExplanationJson::note);
    }

    private static Fields note(InvocationTrace.Note note) {
        InvocationTrace.Storage storage = note.storage();
        Fields fields = new Fields()
                .put("kind", note.kind())
                .put("name", note.name())
                .put("value", note.value())
                .object("location", storage.location(0), ExplanationJson::location)
                .text("origin", storage.origin())
                .object("ray", note.ray(), ExplanationJson::ray)
                .put("watched", storage.watched() ? true : null);
        InvocationTrace.Lookup lookup = note.lookup();
        return lookup == null
                ? fields
                : fields.object("resource", lookup.image(), ExplanationJson::resource)
                        .put("coordinates", lookup.coordinates())
                        .put("lod", lookup.lod())
                        .list("texels", lookup.taps(), ExplanationJson::tap);
    }

    private static Fields ray(RayEvent event) {
        return switch (event) {
            case RayEvent.Start it ->
                type("start")
                        .put("origin", it.origin())
                        .put("direction", it.direction())
                        .put("tMin", it.tMin())
                        .put("tMax", it.tMax())
                        .put("flags", Integer.toUnsignedLong(it.flags()))
                        .put("cullMask", it.cullMask());
            case RayEvent.Hit it ->
                type(it.isBox() ? "box" : "triangle")
                        .put("state", it.state())
                        .put("t", it.t())
                        .put("instance", it.instance())
                        .put("customIndex", it.customIndex())
                        .put("geometry", it.geometry())
                        .put("primitive", it.primitive())
                        .put("barycentrics", it.isBox() ? null : it.barycentrics())
                        .put("frontFacing", it.frontFacing())
                        .put("record", it.record());
            case RayEvent.NoHit it -> type("miss").put("record", it.record());
            case RayEvent.Fault it -> type("fault").put("message", it.message());
        };
    }

    private static Fields tap(InvocationTrace.Tap tap) {
        return new Fields()
                .put("level", tap.level())
                .put("x", tap.x())
                .put("y", tap.y())
                .put("layer", tap.layer())
                .put("weight", tap.weight())
                .put("value", tap.value())
                .object("location", tap.location(), ExplanationJson::location);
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

        /** An empty text is left out too. */
        Fields text(String name, String value) {
            return put(name, value.isEmpty() ? null : value);
        }

        <T> Fields object(String name, @Nullable T item, Function<T, Fields> describe) {
            return item == null ? this : put(name, describe.apply(item).values);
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
