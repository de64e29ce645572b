package org.bromo.rasterizer.rays;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.RayInput;
import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.stage.StageResult;

/** A shader of a ray tracing pipeline, with what a call must know of it. */
final class RayShader {
    final Shader shader;
    final long id;

    /** The shader's place among those of its pipeline. */
    final int index;

    final StageResult.RayTracing sizes;

    /** The inputs that the optimised code reads. */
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
        inputs = read.toArray(new RayInput[0]);
    }
}
