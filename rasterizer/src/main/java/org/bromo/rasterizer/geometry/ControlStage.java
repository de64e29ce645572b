package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT;

import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.tessellation.Levels;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.PerWorker;
import org.bromo.rasterizer.workers.ShaderRunner;

/**
 * One worker's tessellation control stage. It runs a control shader on the patches of a vertex batch, each of which takes
 * whole subgroups, and turns their outputs into records.
 */
final class ControlStage {
    private static final PerWorker<ControlStage> ALL = new PerWorker<>() {
        @Override
        protected ControlStage create(RegisterFile registers) {
            return new ControlStage(FrontEnd.batchOf(registers));
        }
    };

    /** The shader's input vertices, followed by the list of each patch's corners. */
    final Arena inputs = new Arena();

    private final VertexBatch batch;
    private final RegisterFile registers;
    private final ShaderRunner runner;
    private final Levels levels = new Levels();
    private final int[] active = new int[RegisterFile.MAX_LANES];
    private final long resources = Native.allocate(BindingBlock.BYTES);

    private ControlStage(VertexBatch batch) {
        this.batch = batch;
        registers = batch.registers;
        runner = ShaderRunner.of(registers);
    }

    static ControlStage of(RegisterFile registers) {
        return ALL.get(registers);
    }

    /**
     * Shades the patches in the batch's list, and appends their records to the chunk's.
     *
     * @param size how many control points each listed patch has
     */
    void run(PatchSource source, int size) {
        Shader shader = source.shader;
        PrimitiveList list = batch.list;
        int firstList =
                list.appendCorners(inputs, size, size, 4 * source.inputWords().size());
        int offset = batch.chunk.records.take(list.primitives * source.recordBytes);
        long record = batch.chunk.records.address() + offset;
        int lanesAPatch = Math.ceilDiv(shader.workgroupSize(0), shader.subgroupSize()) * shader.subgroupSize();
        int patchesABatch = shader.maxLanes() / lanesAPatch;
        source.constants.unpack(batch, resources);
        registers.set(Ports.VIEW_INDEX, batch.leader().view());
        registers.set(Ports.PATCH_VERTICES, size);
        registers.set(Ports.INPUTS, inputs.address());
        registers.set(Ports.INPUT_BYTES, inputs.used());
        for (int first = 0; first < list.primitives; first += patchesABatch) {
            int patches = Math.min(patchesABatch, list.primitives - first);
            for (int slot = 0; slot < patches; slot++) {
                bind(slot, lanesAPatch, source.vertices, firstList + 4 * size * (first + slot), list.ids[first + slot]);
            }
            registers.activate(patches * lanesAPatch, active, 0);
            runner.run(shader, resources, patches);
            for (int slot = 0; slot < patches; slot++, record += source.recordBytes) {
                write(
                        source,
                        runner.sharedMemory() + (long) slot * shader.sharedBytes(),
                        record,
                        list.ids[first + slot]);
            }
        }
        Statistics statistics = batch.leader().statistics();
        if (statistics != null) {
            statistics.add(VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT, list.primitives);
        }
    }

    private void bind(int slot, int lanes, int invocations, int cornerList, int id) {
        int[] slots = registers.ints(Ports.WORKGROUP_SLOT);
        int[] corners = registers.ints(Ports.CORNERS);
        int[] primitiveIds = registers.ints(Ports.PRIMITIVE_ID);
        int[] invocationIds = registers.ints(Ports.INVOCATION_ID);
        for (int i = 0, lane = slot * lanes; i < lanes; i++, lane++) {
            active[lane] = i < invocations ? -1 : 0;
            slots[lane] = slot;
            corners[lane] = cornerList;
            primitiveIds[lane] = id;
            invocationIds[lane] = i;
        }
    }

    private void write(PatchSource source, long outputs, long record, int id) {
        int[] sources = source.sources;
        for (int i = 0; i < sources.length; i++) {
            Native.putInt(
                    record + PatchRecord.LEVELS + 4L * i, sources[i] < 0 ? 0 : Native.getInt(outputs + sources[i]));
        }
        Native.putInt(record + PatchRecord.ID, id);
        Native.putInt(record + PatchRecord.PRIMITIVES, levels.read(source.modes, record + PatchRecord.LEVELS));
    }
}
