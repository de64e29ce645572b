package org.bromo.rasterizer.geometry;

import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.ShaderRunner;
import org.jspecify.annotations.Nullable;

/**
 * One worker's vertex stage. It fetches and shades the vertices of a batch, and keeps what later stages read of them.
 */
final class VertexStage {
    private static final int[] ZEROS = new int[RegisterFile.BATCH];

    private final RegisterFile registers;
    private final ShaderRunner runner;
    private final PrimitiveList list;
    private final ShadedVertices vertices;
    private final long resources = Native.allocate(BindingBlock.BYTES);

    VertexStage(RegisterFile registers, PrimitiveList list, ShadedVertices vertices) {
        this.registers = registers;
        this.list = list;
        this.vertices = vertices;
        runner = ShaderRunner.of(registers);
    }

    /**
     * Shades the vertices in the batch's list.
     *
     * @param records the arena that takes the vertices' records
     * @param nextInputs the words that the next shader stage reads, or null if the vertices go to the rasterizer
     */
    void run(VertexSource source, VertexBatch batch, Arena records, @Nullable List<Integer> nextInputs) {
        DrawSlice leader = batch.leader();
        Arena constants = batch.constants;
        boolean many = batch.manyDraws;
        Shader shader = source.shader;
        if (many) {
            // The form for many draws may keep a load that the plain form lost, which must not find a stale address.
            Native.fill(resources, BindingBlock.BYTES, (byte) 0);
            registers.set(Ports.DRAW_CONSTANTS, constants.address());
            registers.set(Ports.DRAW_CONSTANT_BYTES, constants.used());
        }
        shader.bindingUsage().unpack(constants.address() + leader.constants(), resources);
        shader = many ? shader.forManyDraws() : shader;
        bind(source, leader);
        int count = list.vertices;
        if (nextInputs == null) {
            vertices.takeRecords(leader.plan().linkage, count, records);
        }
        int maxLanes = Math.min(shader.maxLanes(), RegisterFile.BATCH);
        for (int first = 0; first < count; first += maxLanes) {
            int lanes = Math.min(maxLanes, count - first);
            System.arraycopy(list.vertexIndices, first, registers.ints(Ports.VERTEX_INDEX), 0, lanes);
            System.arraycopy(list.instanceIndices, first, registers.ints(Ports.INSTANCE_INDEX), 0, lanes);
            if (many) {
                System.arraycopy(list.constants, first, registers.ints(Ports.DRAW), 0, lanes);
            }
            registers.activate(lanes);
            Routine fetch = source.fetch;
            if (fetch != null) {
                fetch.run(registers);
            }
            runner.run(shader, resources, 0);
            if (nextInputs == null) {
                keep(source, leader, records.address() + vertices.record(first), first, lanes);
            } else {
                pass(source, nextInputs, records, lanes);
            }
        }
    }

    private void bind(VertexSource source, DrawSlice slice) {
        Draw draw = slice.draw();
        registers.set(Ports.VIEW_INDEX, slice.view());
        registers.set(Ports.BASE_VERTEX, VertexSource.baseVertex(draw));
        registers.set(Ports.BASE_INSTANCE, draw.firstInstance());
        registers.set(Ports.DRAW_INDEX, draw.drawIndex());
        List<VertexAttribute> attributes = source.attributes;
        for (int i = 0; i < attributes.size(); i++) {
            VertexFetch.bind(registers, attributes.get(i), draw.buffers());
        }
    }

    /** Takes a batch's outputs from their ports. A word that the shader does not write is zero. */
    private void keep(VertexSource source, DrawSlice leader, long records, int first, int lanes) {
        StageLinkage linkage = leader.plan().linkage;
        for (int i = 0; leader.streams() != null && i < linkage.capturedWords.length; i++) {
            int word = linkage.capturedWords[i];
            System.arraycopy(output(source, word), 0, vertices.words(word), first, lanes);
        }
        for (int word : linkage.setupWords) {
            System.arraycopy(output(source, word), 0, vertices.words(word), first, lanes);
        }
        for (int word : linkage.recordWords) {
            spread(output(source, word), lanes, records + 4L * word, linkage.recordBytes);
        }
    }

    /** Appends a batch's vertices to the inputs of the next shader. */
    private void pass(VertexSource source, List<Integer> words, Arena inputs, int lanes) {
        int offset = inputs.take(4 * words.size() * lanes);
        for (int i = 0; i < words.size(); i++) {
            spread(output(source, words.get(i)), lanes, inputs.address() + offset + 4L * i, 4L * words.size());
        }
    }

    private static void spread(int[] values, int lanes, long first, long stride) {
        long address = first;
        for (int lane = 0; lane < lanes; lane++, address += stride) {
            Native.putInt(address, values[lane]);
        }
    }

    private int[] output(VertexSource source, int word) {
        Port port = source.outputs[word];
        return port == null ? ZEROS : registers.ints(port);
    }
}
