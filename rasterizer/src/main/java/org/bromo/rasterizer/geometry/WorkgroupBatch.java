package org.bromo.rasterizer.geometry;

import java.util.Arrays;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.workers.ShaderRunner;

/** Collects the workgroups of a task or a mesh shader on one worker, and runs them whenever a batch is full. */
abstract class WorkgroupBatch {
    final VertexBatch batch;
    final RegisterFile registers;

    final ShaderRunner runner;
    private final int statistic;
    private final int[] counts = new int[3];
    private final long resources = Native.allocate(BindingBlock.BYTES);
    private int size;

    /** Makes a batch whose invocations count for a {@code VkQueryPipelineStatisticFlagBits}. */
    WorkgroupBatch(VertexBatch batch, int statistic) {
        this.batch = batch;
        this.statistic = statistic;
        registers = batch.registers;
        runner = ShaderRunner.of(registers);
    }

    /** Takes the results of so many workgroups, whose shared memory begins at an address. */
    abstract void finish(int workgroups, long sharedMemory);

    /** Prepares for the workgroups of the vertex batch. */
    final void begin(WorkgroupShader code) {
        code.constants.unpack(batch, resources);
        registers.set(Ports.VIEW_INDEX, batch.leader().view());
        registers.set(Ports.DRAW_INDEX, batch.leader().draw().drawIndex());
        size = 0;
    }

    /** Adds the workgroup with a number in a grid of x by y by z, and returns its slot in the batch. */
    final int add(WorkgroupShader code, int number, int x, int y, int z) {
        if ((size + 1) * code.lanes > code.shader.maxLanes()
                || (code.readsCounts && (x != counts[0] || y != counts[1] || z != counts[2]))) {
            flush(code);
        }
        counts[0] = x;
        counts[1] = y;
        counts[2] = z;
        fill(code, Ports.WORKGROUP_ID.get(0), size, number % x);
        fill(code, Ports.WORKGROUP_ID.get(1), size, number / x % y);
        fill(code, Ports.WORKGROUP_ID.get(2), size, number / x / y);
        return size++;
    }

    /** Sets a port in the lanes of the workgroup in a slot. */
    final void fill(WorkgroupShader code, Port port, int slot, int value) {
        Arrays.fill(registers.ints(port), slot * code.lanes, (slot + 1) * code.lanes, value);
    }

    /** Returns one of the {@link Ports#OUTPUT_COUNTS} of the workgroup in a slot. */
    final int outputCount(WorkgroupShader code, int slot, int index) {
        return registers.ints(Ports.OUTPUT_COUNTS.get(index))[slot * code.lanes];
    }

    /** Runs the workgroups so far. */
    final void flush(WorkgroupShader code) {
        if (size == 0) {
            return;
        }
        for (int axis = 0; axis < 3; axis++) {
            registers.set(Ports.WORKGROUP_COUNT.get(axis), counts[axis]);
        }
        code.layout.place(registers, 0, size * code.lanes);
        runner.run(code.shader, resources, size);
        Statistics statistics = batch.leader().statistics();
        if (statistics != null) {
            statistics.add(statistic, (long) size * code.invocations);
        }
        finish(size, runner.sharedMemory());
        size = 0;
    }
}
