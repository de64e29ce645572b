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
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.format.Format;
import org.bromo.tools.amber.Field;
import org.bromo.tools.replay.Bindings;
import org.bromo.tools.replay.Catalogue;
import org.bromo.tools.replay.Descriptor;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Operands;
import org.bromo.tools.replay.Part;
import org.bromo.tools.replay.Replayer;
import org.bromo.tools.replay.Resources;
import org.bromo.tools.replay.Schema;
import org.bromo.tools.replay.ShaderVariables;
import org.bromo.tools.replay.ShaderVariables.Variable;
import org.bromo.tools.replay.Structure;

/** Gives a reproducer the descriptors and the push constants that its shaders use. */
final class ReproducerDescriptors {
    private final ReproducerText script;
    private final ReproducerBuffers buffers;
    private final Bindings bindings;
    private final Resources resources;
    private final Catalogue catalogue;
    private final Operands operands;
    private final List<String> pipeline = new ArrayList<>();
    private final Map<Long, String> samplers = new HashMap<>();

    ReproducerDescriptors(ReproducerText script, ReproducerBuffers buffers, Bindings bindings, Replayer replayer) {
        this.script = script;
        this.buffers = buffers;
        this.bindings = bindings;
        resources = replayer.resources();
        catalogue = replayer.catalogue();
        operands = replayer.operands();
    }

    /** Declares what is bound, and returns the lines that bind it to the pipeline. */
    List<String> bind() {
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
        return pipeline;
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
            script.declare(
                    "SAMPLER " + name + " " + new ReproducerState(script).sampler(catalogue.info(handle)) + "\n");
            return name;
        });
    }

    private String resource(Descriptor descriptor, List<Variable> variables) {
        if (Descriptor.isBuffer(descriptor.type())) {
            Part.Bytes bound = resources.range(descriptor.object(), descriptor.offset(), descriptor.range());
            Part.Bytes used = new Part.Bytes(
                    bound.resource(), bound.offset(), Math.min(bound.size(), extent(variables, bound.size())));
            if (!buffers.has(used)) {
                Grid words = words(resources.read(used), variables);
                String origin = variables.getFirst().name() + " in " + catalogue.name(used.resource());
                buffers.declare(used, origin, "BUFFER %s DATA_TYPE " + scalar(words), " SIZE " + words.width(), words);
            }
            return buffers.nameOf(used);
        }
        List<Operand> parts = operands.described(variables.getFirst(), descriptor);
        if (script.refuseIf(parts.isEmpty(), "views of destroyed images")) {
            return "";
        }
        Operand operand = parts.getFirst();
        if (!buffers.has(operand.part()) && buffers.hasFormat(operand.type())) {
            if (operand.isPicture()) {
                addImage(operand, catalogue.info(descriptor.object()));
            } else {
                buffers.declare(
                        operand.part(),
                        operand.name(),
                        "BUFFER %s FORMAT " + operand.type().name(),
                        " SIZE " + operand.width(),
                        buffers.read(operand));
            }
        }
        return buffers.nameOf(operand.part());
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
        Optional<Grid> swizzled = Swizzle.applied(view.get("components"), buffers.read(operand));
        script.omitIf(swizzled.isEmpty(), "a view's swizzle");
        StringBuilder size = new StringBuilder(" DIM_" + shape);
        Stream.of("width", "height", "depth")
                .limit(shape.matches("\\dD") ? shape.charAt(0) - '0' : 0)
                .forEach(side -> size.append(" " + side.toUpperCase(Locale.ROOT) + " " + part.extent(image, side)));
        buffers.declare(
                part,
                operand.name(),
                "IMAGE %s FORMAT " + operand.type().name(),
                size.toString(),
                swizzled.orElseGet(() -> buffers.read(operand)));
    }
}
