package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;

/** The vertices that a geometry shader emits, which it stores as its {@link GeometryLayout} describes. */
final class GeometryOutputs {
    /** The vertices of a primitive, for the execution modes from {@code InputPoints} on. */
    private static final int[] INPUT_VERTICES = {1, 2, 4, 3, 6};

    private final Lowering l;
    private final Builder b;
    private final Outputs outputs;
    private final List<Integer> words = new ArrayList<>();
    private final int maxVertices;
    private final int lanes;
    private final Variable count;

    /** A bit for each stream whose next vertex begins a strip. */
    private final Variable ended;

    private int streams;

    /** All outputs must have been declared. */
    GeometryOutputs(Lowering l, Outputs outputs, BatchLayout batch) {
        this.l = l;
        this.outputs = outputs;
        b = l.b;
        for (Port port : outputs.vertex(0).keySet()) {
            words.add(Ports.vertexWord(port));
        }
        maxVertices =
                number(SpvExecutionModeOutputVertices, GeometryLayout.MAX_VERTICES, "vertices from an invocation");
        lanes = Math.min(batch.lanes(), BatchLayout.lanesFor(l, 4L * maxVertices * (1 + words.size())));
        count = b.variable(b.i32(0));
        ended = b.variable(b.i32(-1));
    }

    private int number(int kind, int limit, String what) {
        Instruction mode = l.analysis.entry().mode(kind);
        long number = mode == null ? 1 : Integer.toUnsignedLong(mode.word(3));
        ShaderLimits.check(number, limit, what);
        return (int) number;
    }

    static int inputVertices(Lowering l) {
        return INPUT_VERTICES[choice(l, SpvExecutionModeInputPoints, SpvExecutionModeInputTrianglesAdjacency, "input")];
    }

    /** Which of some neighbouring execution modes the entry point has. */
    private static int choice(Lowering l, int first, int last, String what) {
        for (int kind = first; kind <= last; kind++) {
            if (l.analysis.entry().mode(kind) != null) {
                return kind - first;
            }
        }
        throw SpirvException.malformed("the geometry shader has no " + what + " primitive");
    }

    void lower(Instruction instruction) {
        int opcode = instruction.opcode;
        boolean namesStream = opcode == SpvOpEmitStreamVertex || opcode == SpvOpEndStreamPrimitive;
        long stream = namesStream ? l.constant(instruction.word(1)) : 0;
        ShaderLimits.check(
                stream < 0 ? Long.MAX_VALUE : stream, GeometryLayout.STREAMS - 1, "as the number of a stream");
        if (opcode == SpvOpEmitVertex || opcode == SpvOpEmitStreamVertex) {
            emit((int) stream);
        } else {
            b.set(ended, b.or(b.get(ended), b.i32(1 << stream)));
        }
    }

    /** A vertex past the declared number lies outside the memory, and is dropped. */
    private void emit(int stream) {
        l.spend(words.size());
        int row = GeometryLayout.rowBytes(lanes);
        int vertexBytes = row * (1 + words.size());
        Memory memory = new Memory(Space.EMITTED, b.input(Ports.EMITTED), b.i32(maxVertices * vertexBytes));
        Value offset = b.add(b.shl(b.lane(), 2), b.mul(b.get(count), vertexBytes));
        Value begins = b.mul(b.and(b.shr(b.get(ended), stream), 1), GeometryLayout.BEGINS_STRIP);
        b.store(memory, offset, b.add(begins, stream));
        int rows = 0;
        for (Value bits : outputs.vertex(stream).values()) {
            b.store(memory, b.add(offset, ++rows * row), bits);
        }
        b.set(count, b.min(b.add(b.get(count), 1), b.i32(maxVertices)));
        b.set(ended, b.and(b.get(ended), ~(1 << stream)));
        streams |= 1 << stream;
    }

    /** Ends the shader. */
    GeometryLayout finish(List<Integer> inputWords) {
        b.output(Ports.EMITTED_COUNT, b.get(count));
        return new GeometryLayout(
                inputVertices(l),
                inputWords,
                Math.max(number(SpvExecutionModeInvocations, GeometryLayout.MAX_INVOCATIONS, "invocations"), 1),
                1 + choice(l, SpvExecutionModeOutputPoints, SpvExecutionModeOutputTriangleStrip, "output"),
                maxVertices,
                List.copyOf(words),
                streams,
                lanes);
    }
}
