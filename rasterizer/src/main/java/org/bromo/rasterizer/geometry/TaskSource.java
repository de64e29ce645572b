package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.EXTMeshShader.VK_QUERY_PIPELINE_STATISTIC_TASK_SHADER_INVOCATIONS_BIT_EXT;

import java.util.Objects;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.abi.TaskRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.workers.PerWorker;

/** A draw's task shader (Vulkan, "Task Shader Output"). Each of its workgroups gets a {@link TaskRecord}. */
final class TaskSource implements Amplifier {
    /** So many bytes of a record weigh as much as a lane, which bounds the memory of large payloads. */
    private static final int BYTES_A_LANE = 256;

    private static final PerWorker<Tasks> BATCHES = new PerWorker<>() {
        @Override
        protected Tasks create(RegisterFile registers) {
            return new Tasks(FrontEnd.batchOf(registers));
        }
    };

    final WorkgroupShader code;

    private final int payloadBytes;
    private final boolean hasShadow;
    private final int recordBytes;

    /** The mesh shader may read so many bytes of a payload. Any that the task shader lacks are zero. */
    TaskSource(Shader shader, int readBytes) {
        code = new WorkgroupShader(null, shader);
        payloadBytes = TaskRecord.padded(readBytes);
        hasShadow = shader.checks().robustness() != null;
        recordBytes = TaskRecord.PAYLOAD + (hasShadow ? 2 : 1) * payloadBytes;
    }

    @Override
    public int recordBytes() {
        return recordBytes;
    }

    @Override
    public int weight(int assembledCorners) {
        return Math.max(code.lanes, recordBytes / BYTES_A_LANE);
    }

    @Override
    public void produce(VertexBatch batch) {
        Tasks tasks = BATCHES.get(batch.registers);
        tasks.begin(code);
        for (int index = batch.first; index < batch.end; index++) {
            DrawSlice slice = batch.chunk.slices.get(index);
            Draw draw = slice.draw();
            for (int i = 0; i < slice.primitives(); i++) {
                tasks.add(
                        code,
                        (int) slice.firstPrimitive() + i,
                        draw.workgroups(0),
                        draw.workgroups(1),
                        draw.workgroups(2));
            }
        }
        tasks.flush(code);
    }

    @Override
    public boolean sharesBatch(DrawSlice a, DrawSlice b, long packed, boolean manyDraws) {
        return code.sharesBatch(a, b, packed);
    }

    /** One worker's batch of tasks. */
    private static final class Tasks extends WorkgroupBatch {
        Tasks(VertexBatch batch) {
            super(batch, VK_QUERY_PIPELINE_STATISTIC_TASK_SHADER_INVOCATIONS_BIT_EXT);
        }

        @Override
        void finish(int workgroups, long sharedMemory) {
            TaskSource source =
                    (TaskSource) Objects.requireNonNull(batch.leader().plan().amplifier);
            Shader shader = source.code.shader;
            int offset = batch.chunk.records.take(workgroups * source.recordBytes);
            long record = batch.chunk.records.address() + offset;
            int bytes = Math.min(shader.task().payloadBytes, source.payloadBytes);
            Native.fill(record, (long) workgroups * source.recordBytes, (byte) 0);
            for (int slot = 0; slot < workgroups; slot++, record += source.recordBytes) {
                int x = outputCount(source.code, slot, 0);
                int y = outputCount(source.code, slot, 1);
                int z = outputCount(source.code, slot, 2);
                Native.putInt(record + TaskRecord.WORKGROUPS, MeshLayout.workgroups(x, y, z));
                Native.putInt(record + TaskRecord.COUNTS, x);
                Native.putInt(record + TaskRecord.COUNTS + 4, y);
                Native.putInt(record + TaskRecord.COUNTS + 8, z);
                long payload = (long) slot * shader.sharedBytes() + shader.task().payloadOffset;
                Native.copy(sharedMemory + payload, record + TaskRecord.PAYLOAD, bytes);
                if (source.hasShadow) {
                    long shadow = runner.sharedShadow(shader, shader.maxLanes() / source.code.lanes);
                    Native.copy(shadow + payload, record + TaskRecord.PAYLOAD + source.payloadBytes, bytes);
                }
            }
        }
    }
}
