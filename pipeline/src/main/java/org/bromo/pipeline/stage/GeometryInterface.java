package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * The interface of a geometry shader (Vulkan, "Geometry Shading"). The shader loads its input vertices from memory, and
 * stores the vertices that it emits as its {@link GeometryLayout} describes.
 */
final class GeometryInterface extends PrimitiveInterface {
    /** The number of vertices in an input primitive, for each execution mode from {@code InputPoints} on. */
    private static final int[] INPUT_VERTICES = {1, 2, 4, 3, 6};

    private final VertexOutputs vertex;

    /** How many vertices the lane has emitted. */
    private final Variable count = new Variable(Type.I32);

    /** The streams whose next vertex begins a strip, one bit each. */
    private final Variable ended = new Variable(Type.I32);

    private int maxVertices;
    private int lanes;

    /** The streams to which the code emits, one bit each. */
    private int streams;

    GeometryInterface(Lowering l) {
        super(l);
        vertex = new VertexOutputs(l);
    }

    @Override
    Value inputCorners() {
        return b.i32(inputVertices(l));
    }

    /**
     * The layout of a vertex is fixed before the code is lowered, so it leaves out only the members that no code names.
     */
    @Override
    BitSet settable(Instruction variable, DataType type) {
        return InterfaceSlot.named(l, variable, type, false);
    }

    @Override
    public void begin() {
        int words = currentVertex(0).size();
        maxVertices = count(SpvExecutionModeOutputVertices, GeometryLayout.MAX_VERTICES, "vertices from an invocation");
        lanes = Math.min(l.storage().batch.lanes(), BatchLayout.lanesFor(l, 4L * maxVertices * (1 + words)));
        b.set(count, b.i32(0));
        b.set(ended, b.i32(-1));
    }

    /**
     * Returns the bits of each output word, always in the same order. Where streams share a word, the given one has it.
     */
    private Collection<Value> currentVertex(int stream) {
        for (OutputScalar output : outputs) {
            vertex.set(output);
        }
        for (OutputScalar output : outputs) {
            if (Math.max(l.decorations.get(output.declaration().result, SpvDecorationStream), 0) == stream) {
                vertex.set(output);
            }
        }
        return vertex.ports.values();
    }

    /** Returns how many vertices an input primitive has (Vulkan, "Geometry Shader Input Primitives"). */
    private static int inputVertices(Lowering l) {
        return INPUT_VERTICES[choice(l, SpvExecutionModeInputPoints, SpvExecutionModeInputTrianglesAdjacency, "input")];
    }

    /** Returns which of some consecutive execution modes the entry point has, counting from the first. */
    private static int choice(Lowering l, int first, int last, String what) {
        for (int kind = first; kind <= last; kind++) {
            if (l.analysis.entry().mode(kind) != null) {
                return kind - first;
            }
        }
        throw SpirvException.malformed("the geometry shader has no " + what + " primitive");
    }

    @Override
    public boolean writesOutputsAtEnd() {
        return false;
    }

    @Override
    public void emit(Instruction instruction) {
        int opcode = instruction.opcode;
        if (opcode == SpvOpSetMeshOutputsEXT || opcode == SpvOpEmitMeshTasksEXT) {
            super.emit(instruction);
        }
        boolean namesStream = opcode == SpvOpEmitStreamVertex || opcode == SpvOpEndStreamPrimitive;
        long stream = namesStream ? l.constant(instruction.stream()) : 0;
        ShaderLimits.check(
                stream < 0 ? Long.MAX_VALUE : stream, GeometryLayout.STREAMS - 1, "as the number of a stream");
        if (opcode == SpvOpEmitVertex || opcode == SpvOpEmitStreamVertex) {
            emitVertex((int) stream);
        } else {
            b.set(ended, b.or(b.get(ended), b.i32(1 << stream)));
        }
    }

    /** A vertex past the declared number lies outside the memory, so its stores are dropped. */
    private void emitVertex(int stream) {
        int words = vertex.ports.size();
        l.spend(words);
        int row = GeometryLayout.rowBytes(lanes);
        int vertexBytes = row * (1 + words);
        Memory memory = new Memory(Space.EMITTED, b.input(Ports.EMITTED), b.i32(maxVertices * vertexBytes));
        Value offset = b.add(b.shl(b.lane(), 2), b.mul(b.get(count), vertexBytes));
        Value begins = b.mul(b.and(b.shr(b.get(ended), stream), 1), GeometryLayout.BEGINS_STRIP);
        b.store(memory, offset, b.add(begins, stream));
        int rows = 0;
        for (Value bits : currentVertex(stream)) {
            b.store(memory, b.add(offset, ++rows * row), bits);
        }
        b.set(count, b.min(b.add(b.get(count), 1), b.i32(maxVertices)));
        b.set(ended, b.and(b.get(ended), ~(1 << stream)));
        streams |= 1 << stream;
    }

    @Override
    public StageResult finish() {
        b.output(Ports.EMITTED_COUNT, b.get(count));
        GeometryLayout layout = new GeometryLayout(
                inputVertices(l),
                inputWords.list(),
                Math.max(count(SpvExecutionModeInvocations, GeometryLayout.MAX_INVOCATIONS, "invocations"), 1),
                1 + choice(l, SpvExecutionModeOutputPoints, SpvExecutionModeOutputTriangleStrip, "output"),
                maxVertices,
                vertex.words(),
                streams,
                lanes);
        return new StageResult.Geometry(vertex, layout);
    }

    @Override
    public InvocationNames invocationNames() {
        return new InvocationNames(
                List.of(Ports.PRIMITIVE_ID, Ports.INVOCATION_ID),
                key -> "invocation " + (int) key + " of primitive " + (key >>> 32));
    }
}
