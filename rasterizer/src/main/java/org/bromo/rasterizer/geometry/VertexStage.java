package org.bromo.rasterizer.geometry;

import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Ports;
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
                source.outputs.keep(batch, first, lanes);
            } else {
                source.outputs.pass(batch, nextInputs, records, lanes);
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
}
