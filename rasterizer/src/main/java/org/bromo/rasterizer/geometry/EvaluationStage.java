package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.tessellation.Tessellator;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.PerWorker;
import org.bromo.rasterizer.workers.ShaderRunner;
import org.jspecify.annotations.Nullable;

/**
 * One worker's tessellation evaluation stage. It lists the primitives of a vertex batch's patches, and runs an evaluation
 * shader on their vertices. The vertices of many patches fill the lanes together.
 */
final class EvaluationStage {
    private static final PerWorker<EvaluationStage> ALL = new PerWorker<>() {
        @Override
        protected EvaluationStage create(RegisterFile registers) {
            return new EvaluationStage(FrontEnd.batchOf(registers));
        }
    };

    private final VertexBatch batch;
    private final RegisterFile registers;
    private final PrimitiveList list;
    private final ShaderRunner runner;
    private final Tessellator tessellator = new Tessellator();
    private final long resources = Native.allocate(BindingBlock.BYTES);

    // For each listed vertex these hold its place in the domain, and the record's offset and the ID of its patch.
    private final float[][] coordinates = new float[3][ShadedVertices.CAPACITY];
    private final int[] patches = new int[ShadedVertices.CAPACITY];
    private final int[] ids = new int[ShadedVertices.CAPACITY];

    private EvaluationStage(VertexBatch batch) {
        this.batch = batch;
        registers = batch.registers;
        list = batch.list;
        runner = ShaderRunner.of(registers);
    }

    static EvaluationStage of(RegisterFile registers) {
        return ALL.get(registers);
    }

    /**
     * Fills the batch's list, and shades its vertices.
     *
     * @param records the arena that takes the vertices' records
     * @param nextInputs the words that the next shader stage reads, or null if the vertices go to the rasterizer
     */
    void run(TessellationSource source, Arena records, @Nullable List<Integer> nextInputs) {
        list.clear();
        for (int index = batch.first; index < batch.end; index++) {
            tessellate(source.patches, batch.chunk.slices.get(index), batch.context(index));
        }
        DrawSlice leader = batch.leader();
        Shader shader = source.shader;
        if (nextInputs == null) {
            batch.vertices.takeRecords(leader.plan().linkage, list.vertices, records);
        }
        source.constants().unpack(batch, resources);
        registers.set(Ports.VIEW_INDEX, leader.view());
        registers.set(Ports.INPUTS, batch.constants.address());
        registers.set(Ports.INPUT_BYTES, batch.constants.used());
        registers.set(Ports.PATCH_VERTICES, source.patches.vertices);
        registers.set(Ports.FIRST_CONTROL_POINT, source.patches.firstControlPoint);
        registers.set(Ports.CONTROL_POINT_BYTES, source.patches.controlPointBytes);
        for (int first = 0; first < list.vertices; first += shader.maxLanes()) {
            int lanes = Math.min(shader.maxLanes(), list.vertices - first);
            bind(first, lanes);
            runner.run(shader, resources, 0);
            if (nextInputs == null) {
                source.outputs.keep(batch, first, lanes);
            } else {
                source.outputs.pass(batch, nextInputs, records, lanes);
            }
        }
        Statistics statistics = leader.statistics();
        if (statistics != null) {
            statistics.add(VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT, list.vertices);
        }
    }

    private void tessellate(PatchSource source, DrawSlice slice, int context) {
        boolean lowerLeft = slice.plan().state.rasterization().inputAssembly().lowerLeftDomain();
        int patch = slice.constants() + slice.plan().source.constants().end();
        int skipped = (int) slice.firstPrimitive();
        for (int left = slice.primitives(); left > 0; patch += source.recordBytes, skipped = 0) {
            long record = batch.constants.address() + patch;
            int all = tessellator.run(source.modes, lowerLeft, record + PatchRecord.LEVELS);
            int count = Math.min(all - skipped, left);
            if (count > 0) {
                int id = Native.getInt(record + PatchRecord.ID);
                int first = list.vertices;
                int added = list.add(tessellator, source.modes.corners(), skipped, count, count == all, id, context);
                copyCoordinates(first, added, count == all);
                Arrays.fill(patches, first, first + added, patch);
                Arrays.fill(ids, first, first + added, id);
                left -= count;
            }
        }
    }

    private void copyCoordinates(int first, int count, boolean whole) {
        for (int axis = 0; axis < 3; axis++) {
            float[] from = tessellator.coordinates[axis];
            float[] to = coordinates[axis];
            if (whole) {
                System.arraycopy(from, 0, to, first, count);
            } else {
                for (int i = first; i < first + count; i++) {
                    to[i] = from[list.vertexIndices[i]];
                }
            }
        }
    }

    private void bind(int first, int lanes) {
        for (int axis = 0; axis < 3; axis++) {
            System.arraycopy(coordinates[axis], first, registers.floats(Ports.TESS_COORD.get(axis)), 0, lanes);
        }
        System.arraycopy(patches, first, registers.ints(Ports.RECORD), 0, lanes);
        System.arraycopy(ids, first, registers.ints(Ports.PRIMITIVE_ID), 0, lanes);
        System.arraycopy(list.vertexIndices, first, registers.ints(Ports.VERTEX_INDEX), 0, lanes);
        registers.activate(lanes);
    }
}
