package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.EXTMeshShader.VK_QUERY_PIPELINE_STATISTIC_MESH_SHADER_INVOCATIONS_BIT_EXT;

import java.util.Arrays;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.abi.OutputPlace;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.TaskRecord;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.bromo.rasterizer.workers.PerWorker;

/** One worker's mesh stage. It runs a mesh shader, and lists the primitives that each batch leaves in shared memory. */
final class MeshStage extends WorkgroupBatch {
    private static final PerWorker<MeshStage> ALL = new PerWorker<>() {
        @Override
        protected MeshStage create(RegisterFile registers) {
            return new MeshStage(FrontEnd.batchOf(registers));
        }
    };

    private final PrimitiveList list;

    // For each workgroup of a batch, these hold its number and its primitives' context.
    private final int[] numbers = new int[RegisterFile.MAX_LANES];
    private final int[] contexts = new int[RegisterFile.MAX_LANES];

    // For each listed vertex, these hold the offset of its workgroup's memory, and its elements of the outputs there.
    private final int[] origins = new int[ShadedVertices.CAPACITY];
    private final int[] vertexElements = new int[ShadedVertices.CAPACITY];
    private final int[] primitiveElements = new int[ShadedVertices.CAPACITY];

    /** This holds one word of each listed vertex on its way to the records. */
    private final int[] gathered = new int[ShadedVertices.CAPACITY];

    private MeshStage(VertexBatch batch) {
        super(batch, VK_QUERY_PIPELINE_STATISTIC_MESH_SHADER_INVOCATIONS_BIT_EXT);
        list = batch.list;
    }

    static MeshStage of(RegisterFile registers) {
        return ALL.get(registers);
    }

    /** Runs the workgroups of the vertex batch, and draws their primitives. */
    void run(MeshSource source) {
        begin(source.code);
        // Without a task shader, a payload lies outside the inputs and reads as zero.
        registers.set(Ports.INPUTS, batch.constants.address());
        registers.set(Ports.INPUT_BYTES, source.task == null ? 0 : batch.constants.used());
        for (int index = batch.first; index < batch.end; index++) {
            DrawSlice slice = batch.chunk.slices.get(index);
            if (source.task == null) {
                addDrawn(source.code, slice, batch.context(index));
            } else {
                addStarted(source, source.task.recordBytes(), slice, batch.context(index));
            }
        }
        flush(source.code);
    }

    private void addDrawn(WorkgroupShader code, DrawSlice slice, int context) {
        Draw draw = slice.draw();
        for (int i = 0, number = (int) slice.firstPrimitive(); i < slice.primitives(); i++, number++) {
            int slot = add(code, number, draw.workgroups(0), draw.workgroups(1), draw.workgroups(2));
            numbers[slot] = number;
            contexts[slot] = context;
        }
    }

    private void addStarted(MeshSource source, int recordBytes, DrawSlice slice, int context) {
        int task = slice.constants() + source.constants().end();
        int number = (int) slice.firstPrimitive();
        for (int left = slice.primitives(); left > 0; task += recordBytes, number = 0) {
            long record = batch.constants.address() + task;
            long counts = record + TaskRecord.COUNTS;
            for (; left > 0 && number < Native.getInt(record + TaskRecord.WORKGROUPS); number++, left--) {
                int slot = add(
                        source.code,
                        number,
                        Native.getInt(counts),
                        Native.getInt(counts + 4),
                        Native.getInt(counts + 8));
                fill(source.code, Ports.RECORD, slot, task);
                numbers[slot] = number;
                contexts[slot] = context;
            }
        }
    }

    @Override
    void finish(int workgroups, long sharedMemory) {
        DrawSlice leader = batch.leader();
        VertexPlan plan = leader.plan();
        MeshSource source = (MeshSource) plan.source;
        list.clear();
        for (int slot = 0; slot < workgroups; slot++) {
            listWorkgroup(source, slot, sharedMemory, plan.state.rasterization().provokingLast());
        }
        Statistics statistics = leader.statistics();
        if (statistics != null) {
            statistics.addClipped(list.primitives);
        }
        batch.capture(Streams.MESH);
        if (plan.rasterizes && list.primitives > 0) {
            keep(source, plan.linkage, sharedMemory);
            batch.rasterize();
        }
    }

    /** Lists a workgroup's vertices and primitives. What lies past its declared numbers is dropped. */
    private void listWorkgroup(MeshSource source, int slot, long sharedMemory, boolean provokingLast) {
        MeshLayout layout = source.layout;
        OutputPlace indices = layout.indices();
        OutputPlace culled = layout.culled();
        OutputPlace id = source.ofPrimitive[VertexRecord.PRIMITIVE_ID];
        int vertices = (int) Math.min(Integer.toUnsignedLong(outputCount(source.code, slot, 0)), layout.maxVertices());
        int primitives =
                (int) Math.min(Integer.toUnsignedLong(outputCount(source.code, slot, 1)), layout.maxPrimitives());
        if (indices == null || primitives == 0) {
            return;
        }
        int origin = slot * source.code.shader.sharedBytes();
        long outputs = sharedMemory + origin;
        int first = list.vertices;
        for (int i = 0; i < vertices; i++) {
            addVertex(origin, i, 0);
        }
        int size = layout.corners();
        for (int primitive = 0; primitive < primitives; primitive++) {
            int at = size * list.primitives;
            boolean kept = culled == null || Native.getInt(outputs + culled.offset(primitive)) == 0;
            for (int corner = 0; corner < size; corner++) {
                int index = Native.getInt(outputs + indices.offset(primitive) + 4L * corner);
                kept &= index >= 0 && index < vertices;
                list.corners[at + corner] = first + index;
            }
            if (!kept) {
                continue;
            }
            if (source.copiesVertices) {
                int provoking = provokingLast ? at + size - 1 : at;
                addVertex(origin, list.corners[provoking] - first, primitive);
                list.corners[provoking] = list.vertices - 1;
            }
            list.ids[list.primitives] = id == null ? numbers[slot] : Native.getInt(outputs + id.offset(primitive));
            list.contexts[list.primitives++] = contexts[slot];
        }
    }

    private void addVertex(int origin, int vertex, int primitive) {
        origins[list.vertices] = origin;
        vertexElements[list.vertices] = vertex;
        primitiveElements[list.vertices++] = primitive;
    }

    /** Keeps what setup and the fragment stage read of the listed vertices. */
    private void keep(MeshSource source, StageLinkage linkage, long sharedMemory) {
        ShadedVertices vertices = batch.vertices;
        vertices.takeRecords(linkage, list.vertices, batch.chunk.records);
        for (int word : linkage.setupWords) {
            gather(source, word, sharedMemory, vertices.words(word));
        }
        long records = batch.chunk.records.address() + vertices.record(0);
        for (int word : linkage.recordWords) {
            gather(source, word, sharedMemory, gathered);
            OutputPorts.spread(gathered, list.vertices, records + 4L * word, linkage.recordBytes);
        }
    }

    private void gather(MeshSource source, int word, long sharedMemory, int[] values) {
        boolean perPrimitive = source.ofPrimitive[word] != null;
        OutputPlace place = perPrimitive ? source.ofPrimitive[word] : source.ofVertex[word];
        if (place == null) {
            Arrays.fill(values, 0, list.vertices, 0);
            return;
        }
        int[] elements = perPrimitive ? primitiveElements : vertexElements;
        for (int i = 0, count = list.vertices; i < count; i++) {
            values[i] = Native.getInt(sharedMemory + origins[i] + place.offset(elements[i]));
        }
    }
}
