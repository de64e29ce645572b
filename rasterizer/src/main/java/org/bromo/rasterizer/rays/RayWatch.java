package org.bromo.rasterizer.rays;

import org.bromo.pipeline.rays.Ray;
import org.bromo.pipeline.rays.Traversal;

/** Follows the rays of a {@link RayDispatch}, on the workers that trace them. */
public interface RayWatch {
    /**
     * A ray has gone on to its next candidate, or to its end. No shader has run for that yet.
     *
     * @param launch the lane of the ray's launch in the batch of the ray generation shader
     * @param stopped whether the ray has a candidate
     * @param record the index into the table of hit groups, or into the miss table if the ray has ended without a hit
     */
    void proceeded(int launch, Traversal traversal, Ray ray, boolean stopped, int record);
}
