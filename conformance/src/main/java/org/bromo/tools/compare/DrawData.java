package org.bromo.tools.compare;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.bromo.pipeline.format.Format;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;
import org.bromo.tools.replay.Action;
import org.bromo.tools.replay.Bindings;
import org.bromo.tools.replay.Operands;
import org.bromo.tools.replay.Replayer;
import org.bromo.tools.replay.Resources;
import org.bromo.tools.replay.Structure;

/**
 * A draw's arguments, indices and vertex attributes, as it finds them in the program's buffers.
 *
 * @param arguments the members of {@code vkCmdDraw} or {@code vkCmdDrawIndexed}, also for an indirect draw
 * @param indices as 32-bit numbers, from the first that is drawn, and with the vertex offset added
 */
record DrawData(Structure arguments, Optional<Grid> indices, List<Attribute> attributes) {
    private static final int MOST_VERTICES = 1 << 24;

    /** The values go from element 0 to the last that the draw can reach. */
    record Attribute(int location, boolean isPerInstance, Grid values) {}

    /** Returns nothing for a command that is not exactly one draw of vertices. */
    static Optional<DrawData> of(Action action, Bindings bindings, Replayer replayer, Operands types) {
        Resources resources = replayer.resources();
        return direct(action.call(), resources).flatMap(call -> {
            Structure state = bindings.state();
            Optional<int[]> indices = Optional.of(call)
                    .filter(each -> each.declares("indexCount"))
                    .map(each -> indices(each, bindings.indexBuffer(), state.on("primitiveRestartEnable"), resources));
            long vertices = indices.map(all -> Arrays.stream(all).max().orElse(0) + 1L)
                    .orElse(call.number("firstVertex") + call.number("vertexCount"));
            long instances = call.number("firstInstance") + call.number("instanceCount");
            if (Math.max(vertices, instances) > MOST_VERTICES || Math.min(vertices, instances) <= 0) {
                return Optional.empty();
            }
            List<Attribute> attributes = new ArrayList<>();
            for (Structure attribute : state.list("pVertexAttributeDescriptions")) {
                Structure binding = ofBinding(state, "pVertexBindingDescriptions", attribute)
                        .orElseThrow();
                int count = (int) (binding.on("inputRate") ? instances : vertices);
                ElementType type = types.type(Objects.requireNonNull(Format.of(attribute.integer("format"))));
                byte[] values = new byte[count * type.size()];
                bindings.vertexBuffer(attribute.integer("binding"))
                        .ifPresent(bound -> fetch(
                                resources.read(resources.range(bound.buffer(), bound.offset(), bound.size())),
                                offsets(call, state, attribute, binding, bound.stride()),
                                type.size(),
                                values));
                attributes.add(new Attribute(
                        attribute.integer("location"),
                        binding.on("inputRate"),
                        new Grid(type, count, 1, false, values)));
            }
            return Optional.of(new DrawData(call, indices.map(all -> words(all, types)), attributes));
        });
    }

    /** Reads the arguments of an indirect call, which follow in the order of the direct one's. */
    static Optional<Structure> direct(Structure call, Resources resources) {
        Map<String, List<String>> parameters = Map.of(
                "vkCmdDraw", List.of("vertexCount", "instanceCount", "firstVertex", "firstInstance"),
                "vkCmdDrawIndexed",
                        List.of("indexCount", "instanceCount", "firstIndex", "vertexOffset", "firstInstance"),
                "vkCmdDispatch", List.of("groupCountX", "groupCountY", "groupCountZ"));
        String name =
                call.name().replaceFirst("(Multi|Indirect)(?!Count|Byte)", "").replaceFirst("EXT$", "");
        List<String> names = parameters.get(name);
        if (names == null || (call.declares("drawCount") && call.integer("drawCount") != 1)) {
            return Optional.empty();
        }
        if (name.equals(call.name())) {
            return Optional.of(call);
        }
        Structure direct = Structure.of(name);
        if (call.declares("buffer")) {
            IntBuffer words = littleEndian(resources.read(resources.range(
                            call.number("buffer"), call.number("offset"), (long) Integer.BYTES * names.size())))
                    .asIntBuffer();
            for (String each : names) {
                direct = direct.with(each, words.hasRemaining() ? words.get() : 0);
            }
            return Optional.of(direct);
        }
        int[] info = call.integers(call.declares("pIndexInfo") ? "pIndexInfo" : "pVertexInfo");
        int[] offset = call.integers("pVertexOffset");
        return Optional.of(direct.with(names.get(2), info[0])
                .with(names.get(0), info[1])
                .with("vertexOffset", offset.length > 0 ? offset[0] : call.declares("pIndexInfo") ? info[2] : 0)
                .with("instanceCount", call.number("instanceCount"))
                .with("firstInstance", call.number("firstInstance")));
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The index that restarts a primitive becomes -1. */
    private static int[] indices(Structure call, Structure bound, boolean restarts, Resources resources) {
        if (!bound.on("buffer")) {
            return new int[0];
        }
        int bits = Integer.parseInt(bound.constant("indexType").replaceAll("\\D", ""));
        int size = bits / Byte.SIZE;
        ByteBuffer bytes = littleEndian(resources.read(resources.range(
                bound.number("buffer"),
                bound.number("offset") + call.number("firstIndex") * size,
                call.number("indexCount") * size)));
        Field index = new Field('R', 0, bits, Field.Kind.UINT);
        return IntStream.range(0, bytes.limit() / size)
                .mapToLong(i -> index.read(bytes, i * size))
                .mapToInt(each -> restarts && each == (1L << bits) - 1 ? -1 : (int) each + call.integer("vertexOffset"))
                .toArray();
    }

    private static Grid words(int[] values, Operands types) {
        byte[] bytes = new byte[Integer.BYTES * values.length];
        littleEndian(bytes).asIntBuffer().put(values);
        return new Grid(types.type(Format.R32_UINT), values.length, 1, false, bytes);
    }

    private static Optional<Structure> ofBinding(Structure state, String list, Structure attribute) {
        return state.list(list).stream()
                .filter(each -> each.integer("binding") == attribute.integer("binding"))
                .findFirst();
    }

    /** Returns where each vertex or instance finds an attribute in its buffer. */
    private static LongUnaryOperator offsets(
            Structure call, Structure state, Structure attribute, Structure binding, long boundStride) {
        long stride = boundStride >= 0 ? boundStride : binding.number("stride");
        Structure rate = ofBinding(state, "pVertexBindingDivisors", attribute).orElse(binding);
        long divisor = binding.on("inputRate") && rate.declares("divisor") ? rate.number("divisor") : 1;
        long first = call.number("firstInstance");
        return element -> attribute.number("offset")
                + stride
                        * (divisor == 1
                                ? element
                                : first + (divisor == 0 ? 0 : Math.max(0, element - first) / divisor));
    }

    private static void fetch(byte[] buffer, LongUnaryOperator offsets, int size, byte[] values) {
        for (int i = 0; i < values.length / size; i++) {
            long from = offsets.applyAsLong(i);
            if (from + size <= buffer.length) {
                System.arraycopy(buffer, (int) from, values, i * size, size);
            }
        }
    }
}
