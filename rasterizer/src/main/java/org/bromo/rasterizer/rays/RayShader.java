package org.bromo.rasterizer.rays;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.bromo.pipeline.abi.RayInput;
import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.stage.StageResult;

/** A shader of a ray tracing pipeline, with what a call must know of it. */
final class RayShader {
    private static final Set<RayInput> LINE = EnumSet.range(RayInput.ORIGIN_X, RayInput.DIRECTION_Z);

    final Shader shader;
    final long id;

    /** The shader's place among those of its pipeline. */
    final int index;

    final StageResult.RayTracing sizes;

    /** Whether the optimised code reads all of the ray's origin and direction. */
    final boolean readsLine;

    /** The other inputs that it reads. */
    final RayInput[] inputs;

    final boolean givesVerdict;

    RayShader(Shader shader, long id, int index) {
        this.shader = shader;
        this.id = id;
        this.index = index;
        sizes = shader.rayTracing();
        givesVerdict = shader.routine().outputs().contains(RayPorts.VERDICT);
        List<RayInput> read = new ArrayList<>();
        for (RayInput input : RayInput.values()) {
            if (shader.routine().inputs().contains(input.port)) {
                read.add(input);
            }
        }
        readsLine = read.containsAll(LINE);
        if (readsLine) {
            read.removeAll(LINE);
        }
        inputs = read.toArray(new RayInput[0]);
    }
}
