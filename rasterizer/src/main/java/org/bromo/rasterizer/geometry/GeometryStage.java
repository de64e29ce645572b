package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT;

import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.PerWorker;
import org.bromo.rasterizer.workers.ShaderRunner;

/**
 * One worker's geometry stage. It runs a geometry shader on the primitives of a vertex batch, with one invocation in
 * each lane.
 */
final class GeometryStage {
    private static final PerWorker<GeometryStage> ALL = new PerWorker<>() {
        @Override
        protected GeometryStage create(RegisterFile registers) {
            return new GeometryStage(FrontEnd.batchOf(registers));
        }
    };

    /** The shader's input vertices, followed by the list of each primitive's corners. */
    final Arena inputs = new Arena();

    private final VertexBatch batch;
    private final RegisterFile registers;
    private final ShaderRunner runner;
    private final PrimitiveList list;
    private final StripAssembly strips;
    private final Arena emitted = new Arena();
    private final long resources = Native.allocate(BindingBlock.BYTES);

    // These copy the input primitives' IDs and contexts, because the emitted primitives overwrite the list.
    private final int[] ids = new int[Chunk.MAX_PRIMITIVES];
    private final int[] contexts = new int[Chunk.MAX_PRIMITIVES];

    private GeometryStage(VertexBatch batch) {
        this.batch = batch;
        registers = batch.registers;
        list = batch.list;
        strips = new StripAssembly(batch);
        runner = ShaderRunner.of(registers);
    }

    static GeometryStage of(RegisterFile registers) {
        return ALL.get(registers);
    }

    /**
     * Shades the primitives in the batch's list, and passes on what the shader emits.
     *
     * @param corners how many corners each listed primitive has
     */
    void run(Shader shader, GeometryLayout layout, int corners, StageConstants constants) {
        DrawSlice leader = batch.leader();
        int firstList = list.appendCorners(
                inputs, corners, layout.inputVertices(), 4 * layout.inputWords().size());
        int invocations = list.primitives * layout.invocations();
        System.arraycopy(list.ids, 0, ids, 0, list.primitives);
        System.arraycopy(list.contexts, 0, contexts, 0, list.primitives);
        constants.unpack(batch, resources);
        emitted.reset();
        emitted.take(layout.maxVertices() * layout.vertexBytes());
        strips.begin(layout, emitted.address());
        for (int first = 0; first < invocations; first += layout.lanes()) {
            int lanes = Math.min(layout.lanes(), invocations - first);
            bind(layout, firstList, first, lanes);
            registers.set(Ports.VIEW_INDEX, leader.view());
            runner.run(shader, resources, 0);
            int[] counts = registers.ints(Ports.EMITTED_COUNT);
            for (int lane = 0; lane < lanes; lane++) {
                int primitive = (first + lane) / layout.invocations();
                if (!strips.hasRoom(counts[lane])) {
                    strips.flush();
                }
                strips.add(lane, counts[lane], ids[primitive], contexts[primitive]);
            }
            strips.flush();
        }
        Statistics statistics = leader.statistics();
        if (statistics != null) {
            statistics.add(VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT, invocations);
        }
    }

    private void bind(GeometryLayout layout, int firstList, int firstInvocation, int lanes) {
        int[] corners = registers.ints(Ports.CORNERS);
        int[] primitiveIds = registers.ints(Ports.PRIMITIVE_ID);
        int[] invocationIds = registers.ints(Ports.INVOCATION_ID);
        for (int lane = 0; lane < lanes; lane++) {
            int primitive = (firstInvocation + lane) / layout.invocations();
            corners[lane] = firstList + 4 * layout.inputVertices() * primitive;
            primitiveIds[lane] = ids[primitive];
            invocationIds[lane] = firstInvocation + lane - primitive * layout.invocations();
        }
        registers.set(Ports.INPUTS, inputs.address());
        registers.set(Ports.INPUT_BYTES, inputs.used());
        registers.set(Ports.EMITTED, emitted.address());
        registers.activate(lanes);
    }
}
