package org.bromo.tools.amber;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.amber.ScriptPipeline.Slot;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Pipelines;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of a VkScript. It declares none: a buffer exists from the first command that names its binding, and is as
 * large as all commands need it.
 */
final class VkScriptBuffers {
    private static final Pattern SLOT = Pattern.compile("(?:(\\d{1,2}):)?(\\d{1,4})");
    private static final Pattern COLUMN = Pattern.compile("(\\d{1,2})/(.+)");

    private final Map<Slot, ScriptPipeline.Bound> bindings = new LinkedHashMap<>();
    private final List<ScriptBuffer> all = new ArrayList<>();

    /** The formats of the scalars that commands take each buffer for. */
    private final Map<ScriptBuffer, Set<String>> scalars = new HashMap<>();

    private @Nullable ScriptBuffer pushConstants;

    List<ScriptBuffer> all() {
        return all;
    }

    /** Gives a pipeline every binding, since a script has one set of them. */
    void bind(ScriptPipeline pipeline) {
        pipeline.bindings().putAll(bindings);
        pipeline.pushConstants = pushConstants;
    }

    /** Takes a binding, with or without its set. */
    static Slot slot(Tokens tokens) {
        Matcher parts = SLOT.matcher(tokens.peek());
        if (!parts.matches()) {
            throw tokens.expected("a binding, such as 1 or 0:1");
        }
        tokens.word("a binding");
        return new Slot(
                parts.group(1) == null ? 0 : Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** Returns the buffer of a binding, which is made at its first use. */
    ScriptBuffer at(Slot slot, boolean isStorage, int line) {
        int type = isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        String name = slot.set() + ":" + slot.binding();
        ScriptPipeline.Bound bound = bindings.computeIfAbsent(
                slot,
                _ -> new ScriptPipeline.Bound(
                        type, List.of(new ScriptPipeline.Element(untyped(name, line), null, 0, 0, 0, -1)), line));
        ScriptLimits.check(bindings.size(), ScriptLimits.BINDINGS, "bindings");
        Failure.require(
                bound.type() == type,
                "binding " + name + " is " + (isStorage ? "a ubo" : "an ssbo") + " since line " + bound.line());
        return Objects.requireNonNull(bound.elements().getFirst().buffer());
    }

    ScriptBuffer pushConstants(int line) {
        if (pushConstants == null) {
            pushConstants = untyped("push_constants", line);
        }
        return pushConstants;
    }

    private ScriptBuffer untyped(String name, int line) {
        ScriptBuffer buffer = new ScriptBuffer(name, line, new Types().dataType("uint8", false));
        all.add(buffer);
        return buffer;
    }

    /** Makes a buffer hold at least so many bytes. */
    static void grow(ScriptBuffer buffer, long bytes) {
        ScriptLimits.check(bytes, ScriptLimits.BUFFER_BYTES, "bytes in '" + buffer.name() + "'");
        buffer.resize(Math.max(buffer.elements(), (int) bytes), 1, 1);
    }

    /** Notes that a command takes a buffer's bytes as values of a type. */
    void use(ScriptBuffer buffer, ElementType type) {
        scalars.computeIfAbsent(buffer, _ -> new HashSet<>())
                .add("R" + type.field(0).bits() + "_" + type.field(0).kind());
    }

    /** Gives each buffer whose values are all of one kind that type, by which {@code bromo compare} judges them. */
    void settleTypes() {
        scalars.forEach((buffer, formats) -> {
            ElementType type = Types.format(formats.iterator().next());
            if (formats.size() == 1 && buffer.size() % type.size() == 0) {
                buffer.retype(type);
            }
        });
    }

    /** Adds a buffer that never changes. */
    ScriptBuffer constant(String name, int line, ElementType type, List<Long> values) {
        ScriptBuffer buffer = new ScriptBuffer(name, line, type);
        buffer.resize(values.size() / type.fields().size(), 1, 1);
        buffer.initializer = bytes -> type.write(bytes, 0, values);
        all.add(buffer);
        return buffer;
    }

    /** Gives a pipeline an attribute with a buffer of its own. */
    void attribute(ScriptPipeline pipeline, String name, int line, int location, ElementType type, List<Long> values) {
        var attribute = new Pipelines.Attribute(location, type.format(), 0, type.size(), false);
        var data = new ScriptPipeline.VertexData(constant(name, line, type, values), attribute, line);
        Failure.require(pipeline.vertexData().put(location, data) == null, "location " + location + " has data twice");
    }

    /** Parses a header with a location and a format for each column, and then a row for each vertex. */
    void parseVertices(Tokens tokens, ScriptPipeline pipeline) {
        record Column(int location, ElementType type, List<Long> values) {}
        List<Column> columns = new ArrayList<>();
        if (!tokens.nextLine()) {
            return;
        }
        int line = tokens.line();
        while (!tokens.atLineEnd()) {
            Matcher parts = COLUMN.matcher(tokens.peek());
            if (!parts.matches()) {
                throw tokens.expected("a location and a format, such as 0/R32G32_SFLOAT");
            }
            tokens.word("a column");
            columns.add(new Column(
                    Integer.parseInt(parts.group(1)), VkScriptTypes.attribute(parts.group(2)), new ArrayList<>()));
        }
        while (tokens.nextLine()) {
            for (Column column : columns) {
                column.type.fields().forEach(field -> column.values.add(VkScriptTypes.value(tokens, field)));
            }
            tokens.endLine();
        }
        for (Column each : columns) {
            if (!each.values.isEmpty()) {
                attribute(pipeline, "vertices_" + each.location, line, each.location, each.type, each.values);
            }
        }
    }

    void parseIndices(Tokens tokens, ScriptPipeline pipeline) {
        int line = tokens.line();
        ElementType type = new Types().dataType("uint16", false);
        List<Long> values = new ArrayList<>();
        while (tokens.nextLine()) {
            values.add((long) tokens.integer("an index", 0, 0xffff));
        }
        pipeline.indices = values.isEmpty() ? null : constant("indices", line, type, values);
    }
}
