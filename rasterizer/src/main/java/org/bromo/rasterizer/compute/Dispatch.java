package org.bromo.rasterizer.compute;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;

import java.util.Arrays;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.workers.ShaderRunner;
import org.bromo.rasterizer.workers.Workers;
import org.jspecify.annotations.Nullable;

/** One dispatch. Which workgroups share a batch depends on the shader alone, never on the number of workers. */
public final class Dispatch implements Workers.Task {
    private static final int TASKS_A_WORKER = 32;

    private final Shader shader;
    private final long resources;
    private final int[] base;
    private final int[] count;
    private final long workgroups;
    private final int invocations;

    /** A workgroup's lanes, padded to whole subgroups. */
    private final int lanesAWorkgroup;

    private final int workgroupsABatch;
    private final long batchesATask;

    // What each lane of a full batch is, by its port.
    private final int[] active;
    private final int[] slots;
    private final int[] indices;
    private final int[][] localIds;

    private Dispatch(Shader shader, long resources, int[] base, int[] count) {
        this.shader = shader;
        this.resources = resources;
        this.base = base;
        this.count = count;
        workgroups =
                Integer.toUnsignedLong(count[0]) * Integer.toUnsignedLong(count[1]) * Integer.toUnsignedLong(count[2]);
        int width = shader.workgroupSize(0);
        int height = shader.workgroupSize(1);
        invocations = width * height * shader.workgroupSize(2);
        lanesAWorkgroup = Math.ceilDiv(invocations, shader.subgroupSize()) * shader.subgroupSize();
        // A workgroup that waits for another must not hold it up by sharing its batch.
        boolean spins = shader.properties().spins();
        workgroupsABatch = spins ? 1 : Math.clamp(workgroups, 1, Math.max(shader.maxLanes() / lanesAWorkgroup, 1));
        long tasks = spins ? Integer.MAX_VALUE : (long) TASKS_A_WORKER * Workers.count();
        batchesATask = Math.max(Math.ceilDiv(Math.ceilDiv(workgroups, workgroupsABatch), tasks), 1);

        int lanes = workgroupsABatch * lanesAWorkgroup;
        active = new int[lanes];
        slots = new int[lanes];
        indices = new int[lanes];
        localIds = new int[3][lanes];
        for (int lane = 0; lane < lanes; lane++) {
            int index = lane % lanesAWorkgroup;
            active[lane] = index < invocations ? -1 : 0;
            slots[lane] = lane / lanesAWorkgroup;
            indices[lane] = index;
            localIds[0][lane] = index % width;
            localIds[1][lane] = index / width % height;
            localIds[2][lane] = index / width / height;
        }
    }

    /**
     * Returns when all workgroups have run.
     *
     * @param resources the address of the bound {@link Resources}
     * @param base the first workgroup on each axis
     */
    public static void run(Shader shader, long resources, int[] base, int[] count, @Nullable Statistics statistics) {
        Dispatch dispatch = new Dispatch(shader, resources, base, count);
        if (statistics != null) {
            statistics.add(
                    VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT,
                    dispatch.workgroups * dispatch.invocations);
        }
        Workers.forEach(
                (int) Math.ceilDiv(dispatch.workgroups, dispatch.batchesATask * dispatch.workgroupsABatch), dispatch);
    }

    @Override
    public void run(Frame frame, int task) {
        ShaderRunner runner = ShaderRunner.of(frame);
        for (int axis = 0; axis < 3; axis++) {
            frame.set(Ports.WORKGROUP_COUNT.get(axis), count[axis]);
        }
        frame.set(Ports.VIEW_INDEX, 0);
        long start = task * batchesATask * workgroupsABatch;
        long end = Math.min(start + batchesATask * workgroupsABatch, workgroups);
        int placed = 0;
        for (long first = start; first < end; first += workgroupsABatch) {
            int batch = (int) Math.min(workgroupsABatch, end - first);
            int lanes = batch * lanesAWorkgroup;
            setWorkgroupIds(frame, first, batch);
            // Only a workgroup that is larger than a batch takes several turns.
            for (int lane = 0; lane < lanes; lane += shader.maxLanes()) {
                if (placed != lanes || lanes > shader.maxLanes()) {
                    placeLanes(frame, lane, Math.min(lanes - lane, shader.maxLanes()));
                    placed = lanes;
                }
                runner.run(shader, resources, batch);
            }
        }
    }

    private void placeLanes(Frame frame, int first, int lanes) {
        frame.activate(lanes, active, first);
        System.arraycopy(slots, first, frame.ints(Ports.WORKGROUP_SLOT), 0, lanes);
        System.arraycopy(indices, first, frame.ints(Ports.LOCAL_INDEX), 0, lanes);
        for (int axis = 0; axis < 3; axis++) {
            System.arraycopy(localIds[axis], first, frame.ints(Ports.LOCAL_ID.get(axis)), 0, lanes);
        }
    }

    private void setWorkgroupIds(Frame frame, long first, int batch) {
        for (int slot = 0; slot < batch; slot++) {
            long rest = first + slot;
            for (int axis = 0; axis < 3; axis++) {
                long size = Integer.toUnsignedLong(count[axis]);
                int[] ids = frame.ints(Ports.WORKGROUP_ID.get(axis));
                Arrays.fill(
                        ids, slot * lanesAWorkgroup, (slot + 1) * lanesAWorkgroup, base[axis] + (int) (rest % size));
                rest /= size;
            }
        }
    }
}
