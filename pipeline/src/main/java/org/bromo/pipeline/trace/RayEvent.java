package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of a ray, in a ray query or in a ray tracing pipeline. */
public sealed interface RayEvent extends Serializable {
    /** A ray begins. Its origin and its direction are in world space. */
    record Start(List<Object> origin, List<Object> direction, float tMin, float tMax, int flags, int cullMask)
            implements RayEvent {}

    /**
     * A ray meets a triangle or a box.
     *
     * @param t the distance, which a candidate box does not have yet
     * @param barycentrics the weights of a triangle's second and third vertex. A box has none.
     * @param frontFacing the side of a triangle, or null for a box
     * @param record the index into the table of hit groups, or null in a ray query
     */
    record Hit(
            State state,
            @Nullable Float t,
            int instance,
            int customIndex,
            int geometry,
            int primitive,
            List<Object> barycentrics,
            @Nullable Boolean frontFacing,
            @Nullable Integer record)
            implements RayEvent {
        public boolean isBox() {
            return frontFacing == null;
        }
    }

    /**
     * A ray ends without a hit.
     *
     * @param record the index into the miss table, or null in a ray query
     */
    record NoHit(@Nullable Integer record) implements RayEvent {}

    /** The ray or its structures are faulty, and the traversal has gone on without them. */
    record Fault(String message) implements RayEvent {}

    /** What a hit is to its ray. */
    enum State {
        /** The traversal has stopped, so that shader code can judge the hit. */
        CANDIDATE,
        /** A ray query has this hit as its closest so far. */
        COMMITTED,
        /** The ray has ended with this hit. */
        FINAL
    }
}
