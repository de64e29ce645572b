package org.bromo.tools.amber;

import static org.bromo.tools.amber.StateParser.words;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.tools.amber.ScriptCommand.Area;
import org.bromo.tools.amber.ScriptCommand.Relation;
import org.bromo.tools.amber.ScriptCommand.SetClearValues;
import org.bromo.tools.amber.ScriptCommand.Tolerance;
import org.bromo.tools.amber.ScriptPipeline.Attached;
import org.bromo.tools.amber.VkScriptTypes.Layout;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.StateField;
import org.bromo.tools.shaderc.SourceStage;
import org.jspecify.annotations.Nullable;

/**
 * Parses the commands of a VkScript's test section. They change one state as they go, so each draw or dispatch gets a
 * pipeline that is a copy of that state.
 */
final class VkScriptCommands {
    /** OpenGL's names for the topologies, in the order of {@code VkPrimitiveTopology}. */
    private static final List<String> GL_TOPOLOGIES = words("GL_POINTS GL_LINES GL_LINE_STRIP GL_TRIANGLES"
            + " GL_TRIANGLE_STRIP GL_TRIANGLE_FAN GL_LINES_ADJACENCY GL_LINE_STRIP_ADJACENCY GL_TRIANGLES_ADJACENCY"
            + " GL_TRIANGLE_STRIP_ADJACENCY GL_PATCHES");

    /** The comparisons, in the order of {@link Relation}. The last is equality within the tolerance. */
    private static final List<String> RELATIONS = words("== != < <= > >= ~=");

    private static final int MAX_PIPELINES = 4096;

    private final String file;
    private final ScriptPipeline graphics;
    private final ScriptPipeline compute;
    private final VkScriptBuffers buffers;
    private final List<ScriptCommand> commands = new ArrayList<>();
    private final List<ScriptPipeline> pipelines = new ArrayList<>();
    private final Map<String, Layout> layouts = new HashMap<>(
            Map.of("push", new Layout(false, false), "ubo", new Layout(true, false), "ssbo", new Layout(false, false)));
    private List<Tolerance> tolerances = List.of(new Tolerance(0.01, false));

    /** The pipeline through which the framebuffer is cleared. It has no shader of the script's, and no bindings. */
    private @Nullable ScriptPipeline clearing;

    /** The copy of each state that has not changed since its last use. */
    private final Map<ScriptPipeline, ScriptPipeline> copies = new HashMap<>();

    /** The depth of the next clear. Published scripts set one out of range, and then never clear. */
    private float clearDepth = 1;

    private int line;

    /** The two pipelines hold the state that the other sections have set. */
    VkScriptCommands(String file, ScriptPipeline graphics, ScriptPipeline compute, VkScriptBuffers buffers) {
        this.file = file;
        this.graphics = graphics;
        this.compute = compute;
        this.buffers = buffers;
        graphics.settings().set(StateField.DEPTH_COMPARE_OP, VK_COMPARE_OP_LESS);
    }

    /** Returns the stage with a name such as {@code tessellation control}, or null. */
    static @Nullable SourceStage stage(String name) {
        return Arrays.stream(SourceStage.values())
                .filter(each -> !each.shadesMeshes()
                        && each.name()
                                .toLowerCase(Locale.ROOT)
                                .replace('_', ' ')
                                .equals(name))
                .findFirst()
                .orElse(null);
    }

    List<ScriptCommand> all() {
        return commands;
    }

    /** Returns the pipelines, with the buffers that all commands together have made. */
    List<ScriptPipeline> finish() {
        buffers.settleTypes();
        pipelines.stream().filter(each -> !each.equals(clearing)).forEach(buffers::bind);
        return pipelines;
    }

    void parse(Tokens tokens) {
        line = tokens.line();
        String word = tokens.word("a command");
        String name = word.equals("tessellation") ? word + " " + tokens.word("control or evaluation") : word;
        SourceStage stage = stage(name);
        if (stage != null && tokens.accept("entrypoint")) {
            entryPoint(stage, tokens.word("an entry point"));
            return;
        }
        switch (name) {
            case "draw" -> draw(tokens);
            case "compute" -> {
                String what = "a number of workgroups";
                commands.add(new ScriptCommand.Dispatch(
                        line, current(compute), tokens.natural(what), tokens.natural(what), tokens.natural(what)));
            }
            case "clear" -> clear(tokens);
            case "relative" -> {
                tokens.expect("probe");
                probe(tokens, true);
            }
            case "probe" -> probe(tokens, false);
            case "tolerance" -> tolerance(tokens);
            case "uniform" -> uniform(tokens);
            case "push", "ubo", "ssbo" -> buffer(name, tokens);
            case "topology" -> tokens.word("a topology, which each draw gives anew");
            case "patch" -> {
                words("parameter vertices").forEach(tokens::expect);
                set("patchControlPoints", tokens);
            }
            default -> set(name, tokens);
        }
    }

    private void set(String member, Tokens tokens) {
        VkScriptState.parse(member, tokens, graphics.settings());
        copies.remove(graphics);
    }

    private void entryPoint(SourceStage stage, String name) {
        ScriptPipeline state = stage == SourceStage.COMPUTE ? compute : graphics;
        Attached use = state.stages().get(stage);
        if (use == null) {
            throw Failure.badInput("the script has no shader of this stage");
        }
        state.stages()
                .put(stage, new Attached(use.shader(), stage, name, Map.of(), List.of(), 0, use.subgroupSize(), line));
        copies.remove(state);
    }

    private ScriptPipeline current(ScriptPipeline state) {
        return copies.computeIfAbsent(state, this::copy);
    }

    private ScriptPipeline copy(ScriptPipeline state) {
        pipelines.add(state.derive(state.name(), line));
        ScriptLimits.check(pipelines.size(), MAX_PIPELINES, "rectangles and changes of state");
        return pipelines.getLast();
    }

    private ScriptPipeline clearing() {
        if (clearing == null) {
            clearing = copy(graphics);
            SourceStage stage = SourceStage.VERTEX;
            ScriptShader shader = new ScriptShader("", line, stage, null, ShaderParser.passthrough(stage, file, line));
            clearing.stages().clear();
            clearing.stages().put(stage, new Attached(shader, stage, "main", Map.of(), List.of(), 0, 0, line));
        }
        return clearing;
    }

    private void draw(Tokens tokens) {
        boolean isRectangle = tokens.choice(words("rect arrays")) == 0;
        List<String> known = words(isRectangle ? "ortho patch" : "indexed instanced");
        Set<String> options = new HashSet<>();
        while (known.contains(tokens.peek())) {
            options.add(tokens.word("an option"));
        }
        if (isRectangle) {
            rectangle(tokens, options.contains("ortho"), options.contains("patch"));
            return;
        }
        int topology = Math.max(
                GL_TOPOLOGIES.indexOf(tokens.peek()),
                CommandParser.TOPOLOGIES.indexOf(tokens.peek().replace("VK_PRIMITIVE_TOPOLOGY_", "")));
        if (topology < 0) {
            throw tokens.expected("one of " + String.join(", ", CommandParser.TOPOLOGIES));
        }
        tokens.word("a topology");
        int first = tokens.natural("the first vertex");
        int count = tokens.natural("a number of vertices");
        int instances =
                options.contains("instanced") && !tokens.atLineEnd() ? tokens.natural("a number of instances") : 1;
        // An indexed draw begins at the first index, and adds the first vertex to each.
        boolean indexed = options.contains("indexed");
        if (count > 0) {
            commands.add(new ScriptCommand.DrawArray(
                    line,
                    current(graphics),
                    topology,
                    indexed,
                    indexed ? 0 : first,
                    count,
                    indexed ? first : 0,
                    0,
                    instances));
        }
    }

    /** Draws a strip whose vertices are in the order of Amber's own runner. */
    private void rectangle(Tokens tokens, boolean inPixels, boolean isPatch) {
        float[] box = new float[4];
        for (int i = 0; i < box.length; i++) {
            box[i] = (float) tokens.real(i < 2 ? "a coordinate" : "a size");
            if (inPixels) {
                box[i] = box[i] / (float) (i % 2 == 0 ? graphics.width : graphics.height) * 2 - (i < 2 ? 1 : 0);
            }
        }
        float right = box[0] + box[2];
        float bottom = box[1] + box[3];
        List<Long> corners = Stream.of(box[0], bottom, box[0], box[1], right, bottom, right, box[1])
                .map(each -> Double.doubleToLongBits(each))
                .toList();
        ScriptPipeline pipeline = copy(graphics);
        pipeline.vertexData().clear();
        pipeline.settings().set(StateField.PATCH_CONTROL_POINTS, 4);
        buffers.attribute(pipeline, "rect_" + line, line, 0, Types.format("R32G32_SFLOAT"), corners);
        int topology = isPatch ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
        commands.add(new ScriptCommand.DrawArray(line, pipeline, topology, false, 0, 4, 0, 0, 1));
    }

    private void clear(Tokens tokens) {
        if (tokens.atLineEnd()) {
            Failure.require(
                    clearDepth >= 0 && clearDepth <= 1, "the clear depth must be from 0 to 1, not " + clearDepth);
            commands.add(new ScriptCommand.Clear(line, clearing()));
            return;
        }
        commands.add(
                switch (tokens.choice(words("color depth stencil"))) {
                    case 0 ->
                        new SetClearValues(
                                line,
                                clearing(),
                                0,
                                color(tokens, 4).stream()
                                        .map(Double::floatValue)
                                        .toList());
                    case 1 -> {
                        clearDepth = (float) tokens.real("a depth");
                        yield new SetClearValues(line, clearing(), SetClearValues.DEPTH, List.of(clearDepth));
                    }
                    default ->
                        new SetClearValues(line, clearing(), SetClearValues.STENCIL, List.of((float)
                                tokens.integer("a stencil value", 0, 255)));
                });
    }

    private static List<Double> color(Tokens tokens, int channels) {
        return IntStream.range(0, channels)
                .mapToObj(_ -> tokens.real("a colour channel"))
                .toList();
    }

    private void probe(Tokens tokens, boolean relative) {
        if (!relative && tokens.accept("ssbo")) {
            probeBuffer(tokens);
            return;
        }
        boolean all = tokens.accept("all");
        boolean isRectangle = !all && tokens.accept("rect");
        int channels = 3 + tokens.choice(words("rgb rgba"));
        int[] box = {0, 0, all ? graphics.width : 1, all ? graphics.height : 1};
        for (int i = 0; i < (all ? 0 : isRectangle ? 4 : 2); i++) {
            float scale = relative ? (float) (i % 2 == 0 ? graphics.width : graphics.height) : 1;
            box[i] = (int) ((float) tokens.real(i < 2 ? "a coordinate" : "a size", 0, ScriptLimits.IMAGE_SIDE) * scale);
        }
        Failure.require(box[2] > 0 && box[3] > 0, "the rectangle holds no pixel");
        commands.add(new ScriptCommand.ExpectColor(
                line,
                clearing().targets().getFirst().buffer(),
                new Area(box[0], box[1], box[2], box[3]),
                color(tokens, channels).stream().map(each -> each * 255).toList(),
                tolerances));
    }

    private void probeBuffer(Tokens tokens) {
        ElementType type = VkScriptTypes.parse(tokens, layout("ssbo"), true);
        ScriptBuffer buffer = buffers.at(VkScriptBuffers.slot(tokens), true, line);
        int offset = tokens.natural("an offset");
        int relation = tokens.choice(RELATIONS);
        boolean fuzzy = relation == Relation.values().length;
        buffers.use(buffer, type);
        commands.add(new ScriptCommand.ExpectValues(
                line,
                buffer,
                type,
                offset,
                fuzzy ? Relation.EQ : Relation.values()[relation],
                VkScriptTypes.values(tokens, type),
                fuzzy ? tolerances : List.of()));
    }

    private void tolerance(Tokens tokens) {
        List<Tolerance> given = new ArrayList<>();
        do {
            given.add(new Tolerance(tokens.real("a tolerance", 0, Double.MAX_VALUE), tokens.accept("%")));
        } while (!tokens.atLineEnd());
        Failure.require(given.size() == 1 || given.size() == 4, "give one tolerance, or four");
        tolerances = given;
    }

    private Layout layout(String kind) {
        return Objects.requireNonNull(layouts.get(kind));
    }

    /** Several values after {@code uniform} are neighbouring members, and not an array. */
    private void uniform(Tokens tokens) {
        if (tokens.accept("ubo")) {
            write(buffers.at(VkScriptBuffers.slot(tokens), false, line), tokens, layout("ubo"), false);
        } else {
            write(buffers.pushConstants(line), tokens, layout("push"), false);
        }
    }

    private void buffer(String kind, Tokens tokens) {
        if (tokens.accept("layout")) {
            Set<String> given = new HashSet<>();
            while (!tokens.atLineEnd()) {
                List<String> known = words("std140 std430 row_major column_major");
                given.add(known.get(tokens.choice(known)));
            }
            boolean std140 = given.contains("std140") || (kind.equals("ubo") && !given.contains("std430"));
            layouts.put(kind, new Layout(std140, given.contains("row_major")));
        } else if (kind.equals("push")) {
            write(buffers.pushConstants(line), tokens, layout(kind), true);
        } else {
            ScriptBuffer buffer = buffers.at(VkScriptBuffers.slot(tokens), kind.equals("ssbo"), line);
            if (tokens.accept("subdata")) {
                write(buffer, tokens, layout(kind), true);
            } else {
                VkScriptBuffers.grow(buffer, tokens.natural("subdata or a size"));
            }
        }
    }

    private void write(ScriptBuffer buffer, Tokens tokens, Layout layout, boolean inArray) {
        ElementType type = VkScriptTypes.parse(tokens, layout, inArray);
        int offset = tokens.natural("an offset");
        List<Long> values = VkScriptTypes.values(tokens, type);
        VkScriptBuffers.grow(buffer, offset + (long) type.elementOf(values.size()));
        buffers.use(buffer, type);
        commands.add(new ScriptCommand.Write(line, buffer, type, offset, values));
    }
}
