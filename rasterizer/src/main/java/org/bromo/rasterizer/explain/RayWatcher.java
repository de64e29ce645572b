package org.bromo.rasterizer.explain;

import static org.bromo.pipeline.rays.StructureLayout.CUSTOM_INDEX_AND_MASK;
import static org.bromo.pipeline.rays.StructureLayout.FIELD_BITS;
import static org.bromo.pipeline.rays.StructureLayout.INDEX_ROW;
import static org.bromo.pipeline.rays.StructureLayout.ROWS;

import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.Hit;
import org.bromo.pipeline.rays.Ray;
import org.bromo.pipeline.rays.Traversal;
import org.bromo.pipeline.trace.RayEvent.State;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.tracer.HitSite;
import org.bromo.pipeline.tracer.RayProbes;
import org.bromo.rasterizer.rays.RayWatch;

/** Logs the hits of a ray tracing pipeline's rays. No probe can see them, since the traversal runs between the shaders. */
public final class RayWatcher implements RayWatch {
    private static final HitSite CANDIDATE = new HitSite(State.CANDIDATE, true);
    private static final HitSite FINAL = new HitSite(State.FINAL, true);

    @Override
    public void proceeded(int launch, Traversal traversal, Ray ray, boolean stopped, int record) {
        if (ray.fault != 0) {
            TraceRecorder.log(launch, RayProbes.FAULT, ray.fault);
        }
        Hit hit = stopped ? ray.candidate : ray.committed;
        long instance = hit.type == Hit.NONE ? 0 : traversal.instanceAddress(ray, hit);
        TraceRecorder.log(
                launch,
                stopped ? CANDIDATE : FINAL,
                hit.type,
                Float.floatToRawIntBits(hit.t),
                instance == 0 ? 0 : Native.getInt(instance + ROWS + 4 * INDEX_ROW),
                instance == 0 ? 0 : Native.getInt(instance + CUSTOM_INDEX_AND_MASK) & ((1 << FIELD_BITS) - 1),
                hit.geometryIndex,
                hit.primitiveIndex,
                Float.floatToRawIntBits(hit.u),
                Float.floatToRawIntBits(hit.v),
                hit.front ? 1 : 0,
                record);
    }
}
