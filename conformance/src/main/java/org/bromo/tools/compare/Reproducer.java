package org.bromo.tools.compare;

import static org.bromo.tools.compare.ReproducerText.word;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.format.Format;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;
import org.bromo.tools.compare.Difference.Degree;
import org.bromo.tools.replay.Action;
import org.bromo.tools.replay.Action.Kind;
import org.bromo.tools.replay.Bindings;
import org.bromo.tools.replay.Catalogue;
import org.bromo.tools.replay.Descriptor;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Operand.Role;
import org.bromo.tools.replay.Operands;
import org.bromo.tools.replay.Part;
import org.bromo.tools.replay.Pass;
import org.bromo.tools.replay.Player;
import org.bromo.tools.replay.Resources;
import org.bromo.tools.replay.Schema;
import org.bromo.tools.replay.ShaderVariables;
import org.bromo.tools.replay.ShaderVariables.Variable;
import org.bromo.tools.replay.Structure;
import org.bromo.tools.shaderc.SpirvTools;
import org.bromo.tools.shaderc.TargetEnvironment;

/**
 * Writes one draw or dispatch as an Amber script, with the inputs that it had, and Bromo's results as expectations. Bromo
 * must not have run the action yet.
 */
final class Reproducer {
    private static final int MOST_EXPECTATIONS = 8;

    private final Player player;
    private final Resources resources;
    private final Catalogue catalogue;
    private final Operands operands;
    private final Action action;
    private final Bindings bindings;
    private final ReproducerText script = new ReproducerText();
    private final ReproducerState state = new ReproducerState(script);
    private final List<String> pipeline = new ArrayList<>();
    private final List<String> commands = new ArrayList<>();
    private final Map<Part, Declared> declared = new LinkedHashMap<>();
    private final Map<Long, String> samplers = new HashMap<>();

    /** A buffer of the script, and the type that the script gives it. */
    private record Declared(String name, ElementType type) {}

    Reproducer(Player player, Operands operands, Action action) {
        this.player = player;
        this.operands = operands;
        this.action = action;
        resources = player.resources();
        catalogue = player.catalogue();
        bindings = new Bindings(action, catalogue);
    }

    /** What AmberScript lacks for this action, once {@link #write} has run. */
    List<String> missing() {
        return script.missing();
    }

    /** Returns the script, or nothing if AmberScript cannot express the action. */
    Optional<String> write(String title, List<Operand> used, Map<Operand, Difference> differences) {
        if (script.refuseIf(
                action.kind() == Kind.TRANSFER, "a command for " + action.text().replaceFirst("\\(.*", ""))) {
            return Optional.empty();
        }
        script.omitIf(
                action.after().stream().anyMatch(call -> call.name().contains("Conditional")), "conditional rendering");
        script.omitIf(used.stream().anyMatch(each -> each.role() == Role.INTERNAL), "transform feedback");
        script.refuseIf(operands.usesAddresses(action), "buffer device addresses");
        bindings.shaders().forEach(this::addShader);
        addDescriptors();
        if (action.kind() == Kind.DRAW) {
            addDraw(used.stream().filter(each -> each.role() == Role.ATTACHMENT).toList());
        } else {
            Optional<Structure> call = DrawInputs.direct(action.call(), resources);
            script.refuseIf(call.isEmpty(), "a first workgroup other than 0");
            call.ifPresent(each -> commands.add("RUN command " + each.number("groupCountX") + " "
                    + each.number("groupCountY") + " " + each.number("groupCountZ")));
        }
        if (script.isImpossible()) {
            return Optional.empty();
        }
        // Depths are the likeliest to change with what the script leaves out, so they serve only as a last resort.
        boolean hasOther = differences.entrySet().stream()
                .anyMatch(each -> !each.getKey().type().isDepthOrStencil()
                        && each.getValue().degree() == Degree.DIFFERENT);
        differences.forEach((operand, difference) -> {
            if (!hasOther || !operand.type().isDepthOrStencil()) {
                addExpectations(operand, difference);
            }
        });
        return Optional.of(ReproducerText.HEADER + ReproducerText.comment(title) + "\n"
                + "# The expectations are Bromo's results.\n"
                + missing().stream().map(each -> "# Left out: " + each + ".\n").collect(Collectors.joining())
                + "\n" + script.declarations()
                + "PIPELINE " + (action.kind() == Kind.DRAW ? "graphics" : "compute") + " command\n  "
                + String.join("\n  ", pipeline) + "\nEND\n\n" + String.join("\n", commands) + "\n");
    }

    private void addShader(Bindings.Shader shader) {
        String stage = word(shader.stage().name());
        script.refuseIf(shader.stage().shadesMeshes(), "task and mesh shaders");
        script.refuseIf(!shader.entryPoint().matches("[\\w.$-]+"), "such a name for an entry point");
        String code = ReproducerText.withoutEnd(SpirvTools.disassemble(shader.words()));
        script.declare("SHADER " + stage + " " + stage + "_shader SPIRV-ASM TARGET_ENV "
                + TargetEnvironment.of(shader.words()).name() + "\n" + code + "END\n");
        StringBuilder attach = new StringBuilder("ATTACH " + stage + "_shader ENTRY_POINT " + shader.entryPoint());
        for (Structure constant : shader.specialisation().list("pMapEntries")) {
            if (!script.refuseIf(constant.number("size") != Integer.BYTES, "specialisation constants not of 32 bits")) {
                int bits = shader.specialisation().data("pData").getInt(constant.integer("offset"));
                attach.append(" SPECIALIZE " + constant.number("constantID") + " AS uint32 ")
                        .append(Integer.toUnsignedString(bits));
            }
        }
        pipeline.add(attach.toString());
    }

    private void addDescriptors() {
        Map<String, List<Variable>> slots = new LinkedHashMap<>();
        List<Variable> pushed = new ArrayList<>();
        for (Bindings.Shader shader : bindings.shaders()) {
            ShaderVariables variables = operands.variables(shader);
            variables.pushConstants().ifPresent(pushed::add);
            variables
                    .descriptors()
                    .forEach(each -> slots.computeIfAbsent(
                                    "DESCRIPTOR_SET " + each.set() + " BINDING " + each.binding(),
                                    _ -> new ArrayList<>())
                            .add(each));
        }
        slots.forEach(this::addBinding);
        if (!pushed.isEmpty()) {
            byte[] bytes = bindings.pushConstants();
            Grid words = words(Arrays.copyOf(bytes, Math.max(bytes.length, extent(pushed, 0))), pushed);
            script.declare(
                    "push constants", "BUFFER pushed DATA_TYPE " + scalar(words), " SIZE " + words.width(), words);
            pipeline.add("BIND BUFFER pushed AS push_constant");
        }
    }

    private void addBinding(String slot, List<Variable> variables) {
        Variable first = variables.getFirst();
        SortedMap<Integer, Descriptor> written = bindings.descriptors(first.set(), first.binding());
        written.values()
                .removeIf(each ->
                        !catalogue.has(each.type() == VK_DESCRIPTOR_TYPE_SAMPLER ? each.sampler() : each.object()));
        if (written.isEmpty()) {
            script.omitIf(true, "null descriptors and inline uniform blocks");
            return;
        }
        Descriptor any = written.firstEntry().getValue();
        List<Descriptor> all = IntStream.rangeClosed(0, written.lastKey())
                .mapToObj(i -> written.getOrDefault(i, any))
                .toList();
        String array = all.size() > 1 ? "_ARRAY " : " ";
        if (any.type() == VK_DESCRIPTOR_TYPE_SAMPLER) {
            pipeline.add("BIND SAMPLER" + array
                    + all.stream().map(this::sampler).collect(Collectors.joining(" ")) + " " + slot);
            return;
        }
        if (script.refuseIf(any.type() == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, "input attachments")) {
            return;
        }
        String type = word(Schema.constant("VkDescriptorType", any.type())).replaceFirst("(?<!texel)_buffer.*", "");
        boolean isCombined = any.type() == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        script.omitIf(
                all.stream().anyMatch(each -> each.sampler() != any.sampler()),
                "other samplers for each image of an array");
        pipeline.add("BIND BUFFER" + array
                + all.stream().map(each -> resource(each, variables)).collect(Collectors.joining(" ")) + " AS " + type
                + (isCombined ? " SAMPLER " + sampler(any) : "") + " " + slot);
    }

    private String sampler(Descriptor descriptor) {
        return samplers.computeIfAbsent(descriptor.sampler(), handle -> {
            String name = "sampler" + samplers.size();
            script.declare("SAMPLER " + name + " " + state.sampler(catalogue.info(handle)) + "\n");
            return name;
        });
    }

    private String resource(Descriptor descriptor, List<Variable> variables) {
        if (Descriptor.isBuffer(descriptor.type())) {
            Part.Bytes bound = resources.range(descriptor.object(), descriptor.offset(), descriptor.range());
            Part.Bytes used = new Part.Bytes(
                    bound.resource(), bound.offset(), Math.min(bound.size(), extent(variables, bound.size())));
            if (!declared.containsKey(used)) {
                Grid words = words(resources.read(used), variables);
                String origin = variables.getFirst().name() + " in " + catalogue.name(used.resource());
                declare(used, origin, "BUFFER %s DATA_TYPE " + scalar(words), " SIZE " + words.width(), words);
            }
            return Objects.requireNonNull(declared.get(used)).name;
        }
        List<Operand> parts = operands.described(variables.getFirst(), descriptor);
        if (script.refuseIf(parts.isEmpty(), "views of destroyed images")) {
            return "";
        }
        Operand operand = parts.getFirst();
        if (!declared.containsKey(operand.part()) && hasFormat(operand.type())) {
            if (operand.isPicture()) {
                addImage(operand, catalogue.info(descriptor.object()));
            } else {
                declare(
                        operand.part(),
                        operand.name(),
                        "BUFFER %s FORMAT " + operand.type().name(),
                        " SIZE " + operand.width(),
                        read(operand));
            }
        }
        return declared.getOrDefault(operand.part(), new Declared("", operand.type())).name;
    }

    /** Returns the bytes that blocks take. A runtime array reaches the end of the bound range. */
    private static int extent(List<Variable> blocks, int bound) {
        return blocks.stream()
                .flatMap(block -> block.runs().stream())
                .mapToInt(run -> run.count() < 0
                        ? bound
                        : run.offset() + run.count() * run.type().size())
                .max()
                .orElse(bound);
    }

    /** A block is listed in floats if it has only those and no NaN, whose bits a script cannot give. */
    private Grid words(byte[] bytes, List<Variable> blocks) {
        int count = Math.max(1, Math.ceilDiv(bytes.length, Integer.BYTES));
        Grid floats = new Grid(
                operands.type(Format.R32_SFLOAT), count, 1, false, Arrays.copyOf(bytes, Integer.BYTES * count));
        Field value = floats.type().field(0);
        boolean isPlain = blocks.stream()
                        .flatMap(block -> block.runs().stream())
                        .allMatch(run -> run.type().name().startsWith("float32"))
                && IntStream.range(0, count).noneMatch(i -> Double.isNaN(value.toDouble(floats.value(i, value))));
        return isPlain ? floats : new Grid(operands.type(Format.R32_UINT), count, 1, false, floats.bytes());
    }

    private static String scalar(Grid words) {
        return words.type().field(0).isFloat() ? "float" : "uint32";
    }

    private boolean hasFormat(ElementType type) {
        return !script.refuseIf(!type.hasFormat(), "the format " + type.name());
    }

    private Grid read(Operand operand) {
        Part part = operand.part();
        int size = operand.width() * operand.height() * operand.type().size();
        return ProgramLockstep.grid(operand, resources.isReadable(part) ? resources.read(part) : new byte[size]);
    }

    private String name(Part part, ElementType type) {
        String name = (part instanceof Part.Texels ? "image" : "buffer") + declared.size();
        declared.put(part, new Declared(name, type));
        return name;
    }

    private void declare(Part part, String origin, String head, String size, Grid contents) {
        script.declare(origin, head.formatted(name(part, contents.type())), size, contents);
    }

    private void addImage(Operand operand, Structure view) {
        Part.Texels part = (Part.Texels) operand.part();
        Structure image = resources.info(part.resource());
        String shape = view.constant("viewType");
        script.refuseIf(!shape.matches("\\dD"), "cube maps and image arrays");
        script.refuseIf(resources.isMultisampled(part), "the contents of a multisampled texture");
        script.omitIf(
                image.integer("mipLevels") > part.level() + 1
                        && view.get("subresourceRange").integer("levelCount") != 1,
                "the contents of mip levels after the first");
        Optional<Grid> swizzled = Swizzle.applied(view.get("components"), read(operand));
        script.omitIf(swizzled.isEmpty(), "a view's swizzle");
        StringBuilder size = new StringBuilder(" DIM_" + shape);
        Stream.of("width", "height", "depth")
                .limit(shape.matches("\\dD") ? shape.charAt(0) - '0' : 0)
                .forEach(side -> size.append(" " + side.toUpperCase(Locale.ROOT) + " " + part.extent(image, side)));
        declare(
                part,
                operand.name(),
                "IMAGE %s FORMAT " + operand.type().name(),
                size.toString(),
                swizzled.orElseGet(() -> read(operand)));
    }

    private void addDraw(List<Operand> attachments) {
        Pass pass = Objects.requireNonNull(action.pass());
        Optional<DrawInputs> draw = DrawInputs.of(action, bindings, player, operands);
        script.refuseIf(draw.isEmpty(), "a command for " + action.call().name() + " as it is used");
        script.refuseIf(
                pass.isLayered() || attachments.stream().anyMatch(each -> each.height() != height(each)),
                "layered rendering and multiview");
        long sizes = attachments.stream()
                .map(each -> each.width() + "x" + each.height())
                .distinct()
                .count();
        script.refuseIf(sizes > 1, "attachments of different sizes");
        if (script.isImpossible() || !attachments.stream().allMatch(each -> hasFormat(each.type()))) {
            return;
        }
        addAttachments(attachments);
        Structure extent = pass.area().get("extent");
        Structure fixed = bindings.state();
        pipeline.addAll(state.lines(
                fixed,
                pass.area(),
                attachments.isEmpty()
                        ? extent.integer("width")
                        : attachments.getFirst().width(),
                attachments.isEmpty()
                        ? extent.integer("height")
                        : attachments.getFirst().height()));
        addVertices(draw.orElseThrow(), fixed.constant("topology"));
    }

    private int height(Operand attachment) {
        return ((Part.Texels) attachment.part())
                .extent(resources.info(attachment.part().resource()), "height");
    }

    private void addAttachments(List<Operand> attachments) {
        Map<Operand, Grid> contents = new LinkedHashMap<>();
        attachments.forEach(each -> contents.put(each, read(each)));
        List<Optional<String>> clears =
                contents.values().stream().map(Reproducer::clearValue).toList();
        boolean isCleared = clears.stream().allMatch(Optional::isPresent)
                && clears.stream()
                                .distinct()
                                .filter(each -> each.orElseThrow().contains("COLOR"))
                                .count()
                        <= 1;
        if (isCleared) {
            clears.stream().distinct().forEach(each -> commands.add(each.orElseThrow()));
            commands.add("CLEAR command");
        }
        List<Operand> depthStencil = attachments.stream()
                .filter(each -> each.type().isDepthOrStencil())
                .toList();
        contents.forEach((operand, grid) -> {
            boolean isColour = !operand.type().isDepthOrStencil();
            if (!isColour && !operand.equals(depthStencil.getFirst())) {
                return;
            }
            Grid whole =
                    isColour || depthStencil.size() == 1 ? grid : joined(operand, grid, read(depthStencil.getLast()));
            int samples = resources.info(operand.part().resource()).integer("samples");
            script.omitIf(
                    samples > 1 && !(resources.isReadable(operand.part()) && ReproducerText.isUniform(grid)),
                    "the earlier samples of a multisampled attachment");
            String name = name(operand.part(), whole.type());
            if (!isColour) {
                declared.put(depthStencil.getLast().part(), new Declared(name, whole.type()));
            }
            String head = "IMAGE " + name + " FORMAT " + whole.type().name();
            String size = " DIM_2D WIDTH " + grid.width() + " HEIGHT " + grid.height()
                    + (samples > 1 ? " SAMPLES " + samples : "");
            if (isCleared) {
                script.declare("# " + ReproducerText.comment(operand.name()) + "\n" + head + size + "\n");
            } else {
                script.declare(operand.name(), head, size, whole);
            }
            pipeline.add("BIND BUFFER " + name + " AS "
                    + (isColour ? "color " + operand.use().toUpperCase(Locale.ROOT) : "depth_stencil"));
        });
    }

    /** Returns the command that sets a picture's one value for {@code CLEAR}, if there is such a command. */
    private static Optional<String> clearValue(Grid grid) {
        if (!ReproducerText.isUniform(grid)) {
            return Optional.empty();
        }
        ElementType type = grid.type();
        Function<Field, Double> value = field -> field.normalized(grid.value(0, field));
        return type.channel('D')
                .filter(depth -> value.apply(depth) >= 0 && value.apply(depth) <= 1)
                .map(depth -> "CLEAR_DEPTH command " + value.apply(depth))
                .or(() -> type.channel('S').map(stencil -> "CLEAR_STENCIL command " + grid.value(0, stencil)))
                .or(() -> Optional.of("RGBA"
                                .chars()
                                .mapToObj(letter -> type.channel((char) letter)
                                        .map(field -> " " + grid.value(0, field))
                                        .orElse(" 0"))
                                .collect(Collectors.joining("", "CLEAR_COLOR command", "")))
                        .filter(_ -> grid.fields().stream()
                                .allMatch(field -> field.kind() == Field.Kind.UNORM && field.bits() == Byte.SIZE)));
    }

    /** A script's element holds the depth and then the stencil value. */
    private Grid joined(Operand operand, Grid depths, Grid stencils) {
        ElementType type = ElementType.ofFormat(
                        resources.info(operand.part().resource()).constant("format"))
                .orElseThrow();
        int depthBytes = type.field(0).bits() / Byte.SIZE;
        byte[] bytes = new byte[depths.elements() * type.size()];
        for (int i = 0; i < depths.elements(); i++) {
            System.arraycopy(depths.bytes(), i * depths.type().size(), bytes, i * type.size(), depthBytes);
            bytes[i * type.size() + depthBytes] = stencils.bytes()[i];
        }
        return new Grid(type, depths.width(), depths.height(), true, bytes);
    }

    private void addVertices(DrawInputs draw, String topology) {
        for (DrawInputs.Attribute attribute : draw.attributes()) {
            Grid values = attribute.values();
            String name = "attribute" + attribute.location();
            if (hasFormat(values.type())) {
                script.declare(
                        "vertex attribute " + attribute.location(),
                        "BUFFER " + name + " FORMAT " + values.type().name(),
                        " SIZE " + values.width(),
                        values);
                pipeline.add("VERTEX_DATA " + name + " LOCATION " + attribute.location()
                        + (attribute.isPerInstance() ? " RATE instance" : ""));
            }
        }
        Structure call = draw.arguments();
        String range = " START_IDX " + call.number("firstVertex") + " COUNT " + call.number("vertexCount");
        if (draw.indices().isPresent()) {
            Grid indices = draw.indices().get();
            script.refuseIf(
                    IntStream.range(0, indices.width())
                            .anyMatch(i -> (int) indices.value(i, indices.type().field(0)) < 0),
                    "primitive restart");
            script.declare("indices", "BUFFER indices DATA_TYPE uint32", " SIZE " + indices.width(), indices);
            pipeline.add("INDEX_DATA indices");
            range = " INDEXED START_IDX 0 COUNT " + indices.width();
        }
        commands.add("RUN command DRAW_ARRAY AS " + topology + range + " START_INSTANCE " + call.number("firstInstance")
                + " INSTANCE_COUNT " + call.number("instanceCount"));
    }

    private void addExpectations(Operand operand, Difference difference) {
        IntStream.concat(IntStream.of(difference.worst()), difference.faulty())
                .filter(_ -> difference.degree() == Degree.DIFFERENT)
                .distinct()
                .limit(MOST_EXPECTATIONS)
                .forEach(element -> declared.forEach((part, buffer) -> {
                    Expectation expectation = new Expectation(buffer.name, buffer.type, difference, element);
                    if (part.equals(operand.part()) && !isBlock(operand)) {
                        expectation.ofTexel().ifPresent(commands::add);
                    } else if (part instanceof Part.Bytes whole && operand.part() instanceof Part.Bytes member) {
                        long offset = member.offset()
                                + (long) element * operand.type().size()
                                - whole.offset();
                        if (whole.resource() == member.resource()
                                && offset >= 0
                                && offset + operand.type().size() <= whole.size()) {
                            commands.addAll(expectation.ofWords((int) offset));
                        }
                    }
                }));
    }

    private static boolean isBlock(Operand operand) {
        return !operand.type().hasFormat();
    }
}
