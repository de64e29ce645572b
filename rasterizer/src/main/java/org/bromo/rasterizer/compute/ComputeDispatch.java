package org.bromo.rasterizer.compute;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.workers.ShaderRunner;
import org.bromo.rasterizer.workers.Workers;
import org.bromo.rasterizer.workers.WorkgroupLanes;
import org.jspecify.annotations.Nullable;

/** One compute dispatch. Which workgroups share a batch depends on the shader alone, never on the number of workers. */
public final class ComputeDispatch implements Workers.Task {
    private static final int TASKS_A_WORKER = 32;

    /** A row with fewer lanes than this makes too small a batch. */
    private static final int SHORT_ROW = 192;

    /** With fewer batches than this, short ones cost less than compiling the shader's other form. */
    private static final int MANY_ROWS = 128;

    private static final AtomicLong SERIALS = new AtomicLong();

    private final Shader shader;
    private final long resources;
    private final int[] base;
    private final int[] count;
    private final long workgroups;
    private final int invocations;

    /** A workgroup's lanes, padded to whole subgroups. */
    private final int lanesAWorkgroup;

    private final int workgroupsABatch;

    /** The consecutive workgroups beyond which no batch reaches. They are a row or the whole dispatch. */
    private final long stretch;

    private final long batchesAStretch;
    private final long batches;
    private final long batchesATask;

    /** The number by which a routine knows that a batch has the same steady ports as the one before. */
    private final long series;

    private final WorkgroupLanes layout;

    /** For each axis, whether the shader reads the workgroup's ID. */
    private final boolean[] readsId = new boolean[3];

    private ComputeDispatch(Shader shader, long resources, int[] base, int[] count) {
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
        boolean spins = shader.properties().has(ShaderProperty.SPINS);
        stretch = Math.max(shader.keepsToRows() ? Integer.toUnsignedLong(count[0]) : workgroups, 1);
        int most = spins ? 1 : Math.clamp(stretch, 1, Math.max(shader.maxLanes() / lanesAWorkgroup, 1));
        batchesAStretch = Math.ceilDiv(stretch, most);
        workgroupsABatch = shader.keepsToRows() ? (int) Math.ceilDiv(stretch, batchesAStretch) : most;
        batches = workgroups / stretch * batchesAStretch;
        long tasks = spins ? Integer.MAX_VALUE : (long) TASKS_A_WORKER * Workers.count();
        batchesATask = Math.max(Math.ceilDiv(batches, tasks), 1);
        series = lanesAWorkgroup > shader.maxLanes() ? Routine.NO_SERIES : SERIALS.incrementAndGet();
        layout = WorkgroupLanes.of(width, height, invocations, lanesAWorkgroup, workgroupsABatch * lanesAWorkgroup);
        for (int axis = 0; axis < 3; axis++) {
            readsId[axis] = shader.routine().inputs().contains(Ports.WORKGROUP_ID.get(axis));
        }
    }

    /**
     * Runs a dispatch, and returns when all its workgroups have ended.
     *
     * @param resources the address of the bound {@link BindingBlock}
     * @param base the first workgroup on each axis
     */
    public static void run(Shader shader, long resources, int[] base, int[] count, @Nullable Statistics statistics) {
        ComputeDispatch dispatch = new ComputeDispatch(shader, resources, base, count);
        if (dispatch.hasManyShortRows()) {
            dispatch = new ComputeDispatch(shader.acrossRows(), resources, base, count);
        }
        if (statistics != null) {
            statistics.add(
                    VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT,
                    dispatch.workgroups * dispatch.invocations);
        }
        Workers.forEach((int) Math.ceilDiv(dispatch.batches, dispatch.batchesATask), dispatch);
    }

    private boolean hasManyShortRows() {
        long lanes = stretch * lanesAWorkgroup;
        return shader.keepsToRows() && lanes < SHORT_ROW && 2 * lanes <= shader.maxLanes() && batches >= MANY_ROWS;
    }

    @Override
    public void run(RegisterFile registers, int task) {
        ShaderRunner runner = ShaderRunner.of(registers);
        for (int axis = 0; axis < 3; axis++) {
            registers.set(Ports.WORKGROUP_COUNT.get(axis), count[axis]);
        }
        registers.set(Ports.VIEW_INDEX, 0);
        long firstBatch = task * batchesATask;
        long start = firstBatch / batchesAStretch * stretch + firstBatch % batchesAStretch * workgroupsABatch;
        int placed = 0;
        long width = Integer.toUnsignedLong(count[0]);
        long height = Integer.toUnsignedLong(count[1]);
        int[] next = {(int) (start % width), (int) (start / width % height), (int) (start / width / height)};
        for (long number = firstBatch; number < Math.min(firstBatch + batchesATask, batches); number++) {
            int batch = (int) Math.min(workgroupsABatch, stretch - number % batchesAStretch * workgroupsABatch);
            int lanes = batch * lanesAWorkgroup;
            setWorkgroupIds(registers, next, batch);
            // Only a workgroup that is larger than a batch takes several turns.
            for (int lane = 0; lane < lanes; lane += shader.maxLanes()) {
                if (placed != lanes || lanes > shader.maxLanes()) {
                    layout.place(registers, lane, Math.min(lanes - lane, shader.maxLanes()));
                    placed = lanes;
                }
                runner.run(shader, resources, batch, series);
            }
        }
    }

    /** Gives a batch's lanes their workgroup IDs, and advances {@code next} past those workgroups. */
    private void setWorkgroupIds(RegisterFile registers, int[] next, int batch) {
        for (int slot = 0; slot < batch; slot++) {
            for (int axis = 0; axis < 3; axis++) {
                if (readsId[axis]) {
                    int[] ids = registers.ints(Ports.WORKGROUP_ID.get(axis));
                    Arrays.fill(ids, slot * lanesAWorkgroup, (slot + 1) * lanesAWorkgroup, base[axis] + next[axis]);
                }
            }
            for (int axis = 0; axis < 3 && ++next[axis] == count[axis]; axis++) {
                next[axis] = 0;
            }
        }
    }
}
