package org.bromo.tools.amber;

import static org.bromo.tools.amber.StateParser.words;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
import static org.lwjgl.vulkan.VK13.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.bromo.tools.amber.ScriptPipeline.Attached;
import org.bromo.tools.amber.ScriptPipeline.Element;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.DescriptorSets;
import org.bromo.tools.client.OffscreenTarget.Role;
import org.bromo.tools.client.Pipelines;
import org.bromo.tools.client.StateField;
import org.bromo.tools.client.StateValues;
import org.bromo.tools.shaderc.SourceStage;

/** Parses the body of a PIPELINE or DERIVE_PIPELINE block. */
final class PipelineParser {
    /** The words that may follow AS. The first ten are in the order of {@code VkDescriptorType}. */
    private static final List<String> BUFFER_USES = words("sampler combined_image_sampler sampled_image storage_image"
            + " uniform_texel_buffer storage_texel_buffer uniform storage uniform_dynamic storage_dynamic"
            + " color resolve depth_stencil push_constant");

    private static final int MAX_SUBGROUP_SIZE = 128;
    private static final int MAX_LEVEL = 15;

    private final Tokens tokens;
    private final SymbolTable declared;
    private final ScriptPipeline pipeline;

    PipelineParser(Tokens tokens, SymbolTable declared, ScriptPipeline pipeline) {
        this.tokens = tokens;
        this.declared = declared;
        this.pipeline = pipeline;
    }

    void parse() {
        StateParser state = new StateParser(tokens, pipeline.settings());
        tokens.endLine();
        while (tokens.inBlock("PIPELINE", pipeline.line())) {
            String keyword = tokens.word("a statement");
            switch (keyword) {
                case "ATTACH" -> attach();
                case "SHADER_OPTIMIZATION" -> optimization();
                case "SUBGROUP" -> subgroup();
                case "BIND" -> bind();
                case "VERTEX_DATA" -> vertexData();
                case "INDEX_DATA" -> pipeline.indices = declared.buffers().next(tokens);
                case "FRAMEBUFFER_SIZE" -> {
                    pipeline.width = tokens.integer("a width", 1, ScriptLimits.IMAGE_SIDE);
                    pipeline.height = tokens.integer("a height", 1, ScriptLimits.IMAGE_SIDE);
                }
                case "PATCH_CONTROL_POINTS" ->
                    pipeline.settings().set(StateField.PATCH_CONTROL_POINTS, tokens.integer(keyword, 1, 32));
                case "POLYGON_MODE" -> state.polygonMode();
                case "VIEWPORT" -> state.viewport();
                case "DEPTH" -> state.depth();
                case "STENCIL" -> state.stencil();
                case "BLEND" -> state.blend();
                default -> {
                    if (!RayPipelineParser.KEYWORDS.contains(keyword)) {
                        throw Failure.badInput("unknown statement '" + keyword + "' in a pipeline");
                    }
                    new RayPipelineParser(tokens, declared, pipeline).statement(keyword);
                }
            }
            tokens.endLine();
        }
    }

    private void attach() {
        int line = tokens.line();
        ScriptShader shader = declared.shaders().next(tokens);
        SourceStage stage = tokens.accept("TYPE") ? ShaderParser.stage(tokens) : shader.stage();
        if (stage == null) {
            throw tokens.expected("TYPE for a multi shader");
        }
        String needed = stage.isRayTracing() ? "raytracing" : stage == SourceStage.COMPUTE ? "compute" : "graphics";
        if (!pipeline.kind().equals(needed)) {
            throw Failure.badInput("'" + shader.name() + "' is no stage of a " + pipeline.kind() + " pipeline");
        }
        String entryPoint = tokens.accept("ENTRY_POINT") ? tokens.word("an entry point") : "main";
        Map<Integer, Integer> constants = new TreeMap<>();
        while (tokens.accept("SPECIALIZE")) {
            int id = tokens.natural("a constant's id");
            tokens.expect("AS");
            Field.Kind kind = List.of(Field.Kind.UINT, Field.Kind.SINT, Field.Kind.SFLOAT)
                    .get(tokens.choice(words("uint32 int32 float")));
            Field field = new Field('R', 0, Integer.SIZE, kind);
            constants.put(id, (int) field.toBits(field.parse(tokens)));
            ScriptLimits.check(constants.size(), ScriptLimits.CONSTANTS, "specialisation constants");
        }
        pipeline.attach(new Attached(shader, stage, entryPoint, constants, List.of(), 0, 0, line));
    }

    /** Takes a shader's name, and returns the stages of this pipeline that use it. */
    private List<Attached> uses() {
        String name = declared.shaders().next(tokens).name();
        List<Attached> uses = pipeline.attached().stream()
                .filter(each -> each.shader().name().equals(name))
                .toList();
        if (uses.isEmpty()) {
            throw Failure.badInput("'" + name + "' is not attached to this pipeline");
        }
        return uses;
    }

    private void optimization() {
        List<Attached> uses = uses();
        List<String> flags = new ArrayList<>();
        for (int line = tokens.line(); tokens.inBlock("SHADER_OPTIMIZATION", line); ) {
            flags.add(tokens.word("a flag"));
        }
        uses.forEach(use -> pipeline.attach(use.with(flags, use.flags(), use.subgroupSize())));
    }

    private void subgroup() {
        List<Attached> uses = uses();
        int flags = uses.getFirst().flags();
        int size = uses.getFirst().subgroupSize();
        for (int line = tokens.line(); tokens.inBlock("SUBGROUP", line); ) {
            // The first two options are in the order of their flag bits.
            int option = tokens.choice(words("VARYING_SIZE FULLY_POPULATED REQUIRED_SIZE"));
            if (option < 2) {
                flags = (flags & ~(1 << option)) | tokens.choice(StateParser.SWITCH) << option;
            } else if (tokens.atNumber()) {
                size = tokens.integer("REQUIRED_SIZE", 1, MAX_SUBGROUP_SIZE);
            } else {
                size = tokens.choice(words("MIN MAX")) == 0 ? Attached.SMALLEST_SUBGROUP : Attached.LARGEST_SUBGROUP;
            }
        }
        if (size > 0 && Integer.bitCount(size) != 1) {
            throw Failure.badInput("REQUIRED_SIZE must be a power of two");
        }
        for (Attached use : uses) {
            pipeline.attach(use.with(use.optimizations(), flags, size));
        }
    }

    private void bind() {
        int line = tokens.line();
        int form = tokens.choice(words("BUFFER BUFFER_ARRAY SAMPLER SAMPLER_ARRAY ACCELERATION_STRUCTURE"));
        if (form == 4) {
            Element structure =
                    new Element(null, null, 0, 0, 0, 0, declared.topLevels().next(tokens));
            bind(
                    slot(),
                    new ScriptPipeline.Bound(VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, List.of(structure), line));
            return;
        }
        boolean array = form % 2 == 1;
        if (form >= 2) {
            List<Element> samplers = names(declared.samplers(), array, "DESCRIPTOR_SET").stream()
                    .map(sampler -> new Element(null, sampler, 0, 0, 0, 0))
                    .toList();
            bind(slot(), new ScriptPipeline.Bound(VK_DESCRIPTOR_TYPE_SAMPLER, samplers, line));
            return;
        }
        List<ScriptBuffer> buffers = names(declared.buffers(), array, "AS");
        tokens.expect("AS");
        int use = 1 + tokens.choice(BUFFER_USES.subList(1, BUFFER_USES.size()));
        ScriptBuffer first = buffers.getFirst();
        switch (BUFFER_USES.get(use)) {
            case "color" ->
                target(Role.COLOR, tokens.after("LOCATION", 0, ScriptLimits.LOCATION), first, level(), line);
            case "resolve" ->
                target(Role.RESOLVE, pipeline.targets(Role.RESOLVE).size(), first, 0, line);
            case "depth_stencil" -> target(Role.DEPTH_STENCIL, 0, first, 0, line);
            case "push_constant" -> pipeline.pushConstants = first;
            default -> descriptors(use, buffers, line);
        }
    }

    private <T> List<T> names(Names<T> names, boolean array, String end) {
        List<T> found = new ArrayList<>();
        do {
            found.add(names.next(tokens));
        } while (array && !tokens.peek().equals(end));
        return found;
    }

    private void target(Role role, int location, ScriptBuffer buffer, int level, int line) {
        ScriptLimits.check(location, ScriptLimits.LOCATION, "attachments");
        pipeline.targets().removeIf(each -> each.role() == role && each.location() == location);
        pipeline.targets().add(new ScriptPipeline.Target(role, location, buffer, level, line));
    }

    private int level() {
        return tokens.accept("BASE_MIP_LEVEL") ? tokens.integer("BASE_MIP_LEVEL", 0, MAX_LEVEL) : 0;
    }

    private ScriptPipeline.Slot slot() {
        return new ScriptPipeline.Slot(tokens.after("DESCRIPTOR_SET", 0, 255), tokens.after("BINDING", 0, 65_535));
    }

    private void bind(ScriptPipeline.Slot slot, ScriptPipeline.Bound bound) {
        pipeline.bindings().put(slot, bound);
        ScriptLimits.check(pipeline.bindings().size(), ScriptLimits.BINDINGS, "bindings");
    }

    private void descriptors(int type, List<ScriptBuffer> buffers, int line) {
        StateValues sampler = null;
        if (type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
            tokens.expect("SAMPLER");
            sampler = declared.samplers().next(tokens);
        }
        ScriptPipeline.Slot slot = slot();
        boolean ranged = type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        int level = type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? level() : 0;
        int[] dynamicOffsets = numbers(DescriptorSets.isDynamic(type), "OFFSET", buffers.size(), 0);
        int[] offsets = numbers(ranged, "DESCRIPTOR_OFFSET", buffers.size(), 0);
        int[] ranges = numbers(ranged, "DESCRIPTOR_RANGE", buffers.size(), -1);
        List<Element> elements = new ArrayList<>();
        for (int i = 0; i < buffers.size(); i++) {
            elements.add(new Element(buffers.get(i), sampler, level, dynamicOffsets[i], offsets[i], ranges[i]));
        }
        bind(slot, new ScriptPipeline.Bound(type, elements, line));
    }

    /** Takes one number for each buffer after the keyword. The default, {@code absent}, is also the least allowed. */
    private int[] numbers(boolean allowed, String keyword, int count, int absent) {
        boolean given = allowed && tokens.accept(keyword);
        return IntStream.range(0, count)
                .map(_ -> given ? tokens.integer(keyword, absent, ScriptLimits.BUFFER_BYTES) : absent)
                .toArray();
    }

    private void vertexData() {
        int line = tokens.line();
        ScriptBuffer buffer = declared.buffers().next(tokens);
        int location = tokens.after("LOCATION", 0, ScriptLimits.LOCATION);
        ElementType type = buffer.type();
        boolean perInstance = false;
        int offset = 0;
        int stride = 0;
        while (!tokens.atLineEnd()) {
            switch (tokens.choice(words("RATE FORMAT OFFSET STRIDE"))) {
                case 0 -> perInstance = tokens.choice(words("vertex instance")) == 1;
                case 1 -> type = Types.format(tokens.word("a format"));
                case 2 -> offset = tokens.natural("OFFSET");
                default -> stride = tokens.integer("STRIDE", 1, ScriptLimits.STRUCT_BYTES);
            }
        }
        if (!type.hasFormat()) {
            throw Failure.badInput("vertex data of type " + type.name() + " needs a FORMAT");
        }
        var attribute = new Pipelines.Attribute(
                location, type.format(), offset, stride == 0 ? type.size() : stride, perInstance);
        pipeline.vertexData().put(location, new ScriptPipeline.VertexData(buffer, attribute, line));
    }
}
