package org.bromo.rasterizer.geometry;

import java.util.Collections;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.workers.WorkgroupLanes;
import org.jspecify.annotations.Nullable;

/** A task or a mesh shader, with what a worker needs to put its workgroups in batches. */
final class WorkgroupShader {
    final Shader shader;
    final StageConstants constants;
    final int invocations;

    /** A workgroup's lanes, padded to whole subgroups. */
    final int lanes;

    final WorkgroupLanes layout;
    final boolean readsCounts;

    private final boolean readsDrawIndex;

    WorkgroupShader(@Nullable StageConstants before, Shader shader) {
        constants = new StageConstants(before, shader);
        this.shader = shader;
        invocations = shader.workgroupSize(0) * shader.workgroupSize(1) * shader.workgroupSize(2);
        lanes = Math.ceilDiv(invocations, shader.subgroupSize()) * shader.subgroupSize();
        layout = WorkgroupLanes.of(
                shader.workgroupSize(0), shader.workgroupSize(1), invocations, lanes, shader.maxLanes());
        readsCounts = !Collections.disjoint(shader.routine().inputs(), Ports.WORKGROUP_COUNT);
        readsDrawIndex = shader.routine().inputs().contains(Ports.DRAW_INDEX);
    }

    /** Whether the shader cannot tell two slices apart. */
    boolean sharesBatch(DrawSlice a, DrawSlice b, long packed) {
        return (!readsDrawIndex || a.draw().drawIndex() == b.draw().drawIndex()) && constants.shareBatch(a, b, packed);
    }
}
