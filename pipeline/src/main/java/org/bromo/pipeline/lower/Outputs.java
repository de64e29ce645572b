package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.analysis.MemberUses;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;

/**
 * A stage's outputs: variables while the code runs, and ports at its end. One that is never set gets no port. A geometry
 * shader's go to its {@link GeometryOutputs} instead.
 */
final class Outputs {
    /** @param secondSource whether it is the second colour of dual-source blending */
    private record Output(Instruction declaration, InterfaceSlot slot, Variable variable, boolean secondSource) {}

    private final Lowering l;
    private final Builder b;
    private final List<Output> outputs = new ArrayList<>();
    private final Map<Port, Value> ports = new LinkedHashMap<>();

    Outputs(Lowering l) {
        this.l = l;
        this.b = l.b;
    }

    Pointer declare(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, type);
        Variable[] variables = RegisterPointer.variables(type);
        BitSet settable = settable(variable, type);
        for (int i = settable.nextSetBit(0); i >= 0; i = settable.nextSetBit(i + 1)) {
            InterfaceSlot slot = slots.get(i);
            outputs.add(new Output(
                    variable, slot, variables[i], l.decorations.get(variable.result, SpvDecorationIndex) == 1));
            // On a path that does not write them, these keep what the rasterizer found.
            if (slot.builtIn() == SpvBuiltInFragDepth && variables[i].type == Type.F32) {
                b.set(variables[i], b.input(Ports.FRAG_COORD.get(2)));
            } else if (slot.builtIn() == SpvBuiltInSampleMask && variables[i].type == Type.I32) {
                b.set(variables[i], b.i32(-1));
            }
        }
        Pointer pointer = RegisterPointer.of(l, type, variables);
        if (variable.length > 4) {
            pointer.store(variable.word(4));
        }
        return pointer;
    }

    /** The scalars that the code may set. A geometry shader must know them before it emits its first vertex. */
    private BitSet settable(Instruction variable, DataType type) {
        BitSet scalars = new BitSet();
        scalars.set(0, type.size());
        if (l.stage == Stage.GEOMETRY && type.kind == DataType.Kind.STRUCT) {
            BitSet named = MemberUses.of(l.analysis, variable, type.length);
            for (int member = named.nextClearBit(0); member < type.length; member = named.nextClearBit(member + 1)) {
                int first = (int) type.firstScalar(member);
                scalars.clear(first, first + type.part(member).size());
            }
        }
        return scalars;
    }

    /** Its word in a vertex's record, or -1. */
    static int vertexWord(InterfaceSlot slot) {
        boolean distance = slot.builtIn() == SpvBuiltInClipDistance || slot.builtIn() == SpvBuiltInCullDistance;
        ShaderLimits.check(distance ? slot.index() + 1 : 0, VertexRecord.MAX_DISTANCES, "clip or cull distances");
        return switch (slot.builtIn()) {
            case -1 -> VertexRecord.LOCATIONS + slot.index();
            case SpvBuiltInPosition -> VertexRecord.POSITION + slot.index() % 4;
            case SpvBuiltInPointSize -> VertexRecord.POINT_SIZE;
            case SpvBuiltInLayer -> VertexRecord.LAYER;
            case SpvBuiltInViewportIndex -> VertexRecord.VIEWPORT;
            case SpvBuiltInClipDistance -> VertexRecord.CLIP_DISTANCES + slot.index();
            case SpvBuiltInCullDistance -> VertexRecord.CULL_DISTANCES + slot.index();
            case SpvBuiltInPrimitiveId -> VertexRecord.PRIMITIVE_ID;
            default -> -1;
        };
    }

    /** The bits that each port would get now, always in the same order. Where streams share a word, this one has it. */
    Map<Port, Value> vertex(int stream) {
        for (Output output : outputs) {
            write(output);
        }
        for (Output output : outputs) {
            if (Math.max(l.decorations.get(output.declaration.result, SpvDecorationStream), 0) == stream) {
                write(output);
            }
        }
        return ports;
    }

    void write() {
        for (Output output : outputs) {
            if (b.get(output.variable).op != Op.UNDEFINED) {
                write(output);
            }
        }
        if (l.analysis.properties().has(ShaderProperty.DISCARDS) && l.stage == Stage.FRAGMENT) {
            Value mask = ports.getOrDefault(Ports.SAMPLE_MASK, b.i32(-1));
            ports.put(Ports.SAMPLE_MASK, b.select(b.get(l.fragment.discarded), b.i32(0), mask));
        }
        fillDistances(VertexRecord.CLIP_DISTANCES);
        fillDistances(VertexRecord.CULL_DISTANCES);
        for (Map.Entry<Port, Value> port : ports.entrySet()) {
            b.output(port.getKey(), port.getValue());
        }
    }

    /** How many of the distances from this word on a vertex has, up to the last that it sets. */
    int distances(int firstWord) {
        int count = l.stage == Stage.FRAGMENT ? 0 : VertexRecord.MAX_DISTANCES;
        while (count > 0 && !ports.containsKey(Ports.vertexOutput(firstWord + count - 1))) {
            count--;
        }
        return count;
    }

    private void fillDistances(int firstWord) {
        for (int i = distances(firstWord) - 1; i >= 0; i--) {
            ports.putIfAbsent(Ports.vertexOutput(firstWord + i), b.i32(0));
        }
    }

    private void write(Output output) {
        try {
            write(output, b.get(output.variable));
        } catch (SpirvException e) {
            throw output.declaration.locate(e);
        }
    }

    private void write(Output output, Value value) {
        InterfaceSlot slot = output.slot;
        int word = vertexWord(slot);
        if (l.stage == Stage.FRAGMENT) {
            fragment(output, value);
        } else if (word < 0 || l.stage == Stage.COMPUTE) {
            throw unsupported(slot);
        } else if (value.type.isWide() && slot.builtIn() < 0) {
            put(Ports.vertexOutput(word), Numbers.low(b, b.bits(value)));
            put(Ports.vertexOutput(word + 1), Numbers.high(b, b.bits(value)));
        } else {
            put(
                    Ports.vertexOutput(word),
                    value.type == Type.BOOL ? Numbers.bits(b, slot.type(), value) : b.bits(value));
        }
    }

    private void fragment(Output output, Value value) {
        InterfaceSlot slot = output.slot;
        switch (slot.builtIn()) {
            case SpvBuiltInFragDepth -> put(Ports.FRAG_DEPTH, value);
            case SpvBuiltInFragStencilRefEXT -> put(Ports.FRAG_STENCIL, value);
            case SpvBuiltInSampleMask -> {
                if (slot.index() == 0) {
                    put(Ports.SAMPLE_MASK, value);
                }
            }
            case -1 -> {
                ShaderLimits.check(slot.location() + 1, Ports.MAX_COLORS, "colour outputs");
                int location = output.secondSource ? Ports.MAX_COLORS : slot.location();
                put(
                        Ports.color(location, slot.index() % 4, value.type.isFloat() ? Type.F32 : Type.I32),
                        slot.type().isSigned() ? Numbers.signed(b, slot.type().width(), value) : value);
            }
            default -> throw unsupported(slot);
        }
    }

    private void put(Port port, Value value) {
        if (port.type() != value.type) {
            throw SpirvException.malformed("the output has a type that it cannot have");
        }
        ports.put(port, value);
    }

    private SpirvException unsupported(InterfaceSlot slot) {
        String what = slot.builtIn() < 0 ? "a location" : "built-in " + slot.builtIn();
        return SpirvException.unsupported(what + " as an output of a " + l.stage + " shader");
    }
}
