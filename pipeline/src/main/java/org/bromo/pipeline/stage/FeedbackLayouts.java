package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;

/** Finds where transform feedback puts an entry point's outputs (Vulkan, "Transform Feedback"). */
final class FeedbackLayouts {
    /** The transform feedback decorations of a variable or a member, with -1 for one that is missing. */
    private record Destination(int buffer, int stride, int stream, int offset) {}

    private final Lowering l;
    private final int[] strides = new int[FeedbackLayout.BUFFERS];
    private final int[] streams = new int[FeedbackLayout.BUFFERS];

    /** The word of the vertex record that goes to each offset of each buffer. */
    private final Map<Integer, TreeMap<Integer, Integer>> words = new TreeMap<>();

    private FeedbackLayouts(Lowering l) {
        this.l = l;
    }

    /**
     * Returns a layout for each buffer that captures anything. An output that the code never names still takes its
     * room.
     */
    static List<FeedbackLayout> of(Lowering l) {
        FeedbackLayouts found = new FeedbackLayouts(l);
        for (int id : l.analysis.entry().variables()) {
            Instruction variable = l.module.definition(id);
            try {
                if (variable.opcode == SpvOpVariable && variable.storageClass() == SpvStorageClassOutput) {
                    found.variable(variable);
                }
            } catch (SpirvException e) {
                throw variable.locate(e);
            }
        }
        return found.layouts();
    }

    private List<FeedbackLayout> layouts() {
        List<FeedbackLayout> layouts = new ArrayList<>();
        for (Map.Entry<Integer, TreeMap<Integer, Integer>> buffer : words.entrySet()) {
            List<FeedbackLayout.Field> fields = new ArrayList<>();
            for (Map.Entry<Integer, Integer> field : buffer.getValue().entrySet()) {
                fields.add(new FeedbackLayout.Field(field.getValue(), field.getKey()));
            }
            int number = buffer.getKey();
            if (fields.getLast().offset() + Integer.BYTES > strides[number]) {
                throw SpirvException.malformed("an output lies outside the XfbStride of buffer " + number);
            }
            layouts.add(new FeedbackLayout(number, streams[number], strides[number], List.copyOf(fields)));
        }
        return List.copyOf(layouts);
    }

    private void variable(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, type);
        Destination whole = within(new Destination(-1, -1, 0, -1), variable.result, Decorations.SELF);
        DataType block = type;
        while (block.kind == Kind.ARRAY) {
            block = block.part(0);
        }
        boolean isBlock =
                block.kind == Kind.STRUCT && (whole.offset == -1 || l.decorations.has(block.id(), SpvDecorationBlock));
        if (!isBlock) {
            capture(type, whole, 0, slots);
            return;
        }
        // Each block of an array goes to a buffer of its own.
        for (int first = 0; first < slots.size(); first += block.size()) {
            for (int member = 0; member < block.length; member++) {
                List<InterfaceSlot> rest = slots.subList(first + (int) block.firstScalar(member), slots.size());
                capture(block.part(member), within(whole, block.id(), member), first / block.size(), rest);
            }
        }
    }

    private Destination within(Destination outer, int id, int member) {
        return new Destination(
                decoration(id, member, SpvDecorationXfbBuffer, outer.buffer),
                decoration(id, member, SpvDecorationXfbStride, outer.stride),
                decoration(id, member, SpvDecorationStream, outer.stream),
                decoration(id, member, SpvDecorationOffset, -1));
    }

    private int decoration(int id, int member, int kind, int otherwise) {
        return l.decorations.has(id, member, kind) ? l.decorations.get(id, member, kind) : otherwise;
    }

    private void capture(DataType type, Destination to, int element, List<InterfaceSlot> slots) {
        if (to.buffer == -1 || to.offset == -1) {
            return;
        }
        ShaderLimits.check(
                Integer.toUnsignedLong(to.buffer) + element + 1, strides.length, "transform feedback buffers");
        ShaderLimits.check(Integer.toUnsignedLong(to.stream) + 1, GeometryLayout.STREAMS, "vertex streams");
        long reach = Math.max(Integer.toUnsignedLong(to.offset) + type.bytes, to.stride);
        ShaderLimits.check(reach, FeedbackLayout.MAX_STRIDE, "bytes a vertex in a transform feedback buffer");
        int buffer = to.buffer + element;
        strides[buffer] = Math.max(strides[buffer], to.stride);
        streams[buffer] = to.stream;
        place(type, buffer, to.offset, slots);
    }

    /** Parts are packed tightly, but whatever holds a 64-bit number is aligned and padded to 8 bytes. */
    private void place(DataType type, int buffer, int offset, List<InterfaceSlot> slots) {
        if (type.isComposite()) {
            for (int i = 0; i < type.length && type.scalarCount > 0; i++) {
                List<InterfaceSlot> rest = slots.subList((int) type.firstScalar(i), slots.size());
                place(type.part(i), buffer, offset + (int) type.offset(i), rest);
            }
            return;
        }
        int word = slots.getFirst().vertexWord();
        boolean isWide = type.bytes > Integer.BYTES;
        if (word < 0
                || type.width() < Integer.SIZE
                || (isWide && slots.getFirst().builtIn() >= 0)) {
            throw SpirvException.malformed("transform feedback cannot capture this output");
        }
        TreeMap<Integer, Integer> fields = words.getOrDefault(buffer, new TreeMap<>());
        words.put(buffer, fields);
        fields.put(offset, word);
        if (isWide) {
            fields.put(offset + Integer.BYTES, word + 1);
        }
    }
}
