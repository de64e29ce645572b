package org.bromo.pipeline.rays;

import static org.lwjgl.util.spvc.Spv.*;

import org.jspecify.annotations.Nullable;

/** One ray, with all that its {@link Traversal} must remember between two candidates. */
public final class Ray {
    // These are the flags that a ray tracing pipeline must know.
    public static final int TERMINATE_ON_FIRST_HIT = SpvRayFlagsTerminateOnFirstHitKHRMask;
    public static final int SKIP_CLOSEST_HIT = SpvRayFlagsSkipClosestHitShaderKHRMask;
    public static final int SKIP_TRIANGLES = SpvRayFlagsSkipTrianglesKHRMask;
    public static final int SKIP_BOXES = SpvRayFlagsSkipAABBsKHRMask;

    /** The device address of the top structure, or zero for a null descriptor. */
    public long structure;

    public int flags;
    public int cullMask;
    public float originX;
    public float originY;
    public float originZ;
    public float directionX;
    public float directionY;
    public float directionZ;
    public float tMin;

    /** The end of the ray, which moves to each hit that is committed. */
    public float tMax;

    public final Hit candidate = new Hit();
    public final Hit committed = new Hit();

    /** The ordinal of the {@link RayFault} that the latest step of the traversal has met. */
    public int fault;

    boolean done;

    /** Where this ray or an earlier one has stopped. */
    @Nullable
    RayCursor cursor;

    /** Whether the cursor is known to be this ray's, because the ray has stopped there since it began. */
    boolean ownsCursor;

    /** Starts a traversal with the fields as they are. */
    public void begin() {
        candidate.clear();
        committed.clear();
        done = false;
        ownsCursor = false;
    }

    /** Commits the candidate, which is a triangle. */
    public void confirm() {
        commit(candidate.t);
    }

    /** Commits a hit in the candidate box, and returns true, if it lies on the ray. */
    public boolean generate(float t) {
        boolean onRay = t >= tMin && t <= tMax;
        if (onRay) {
            commit(t);
        }
        return onRay;
    }

    private void commit(float t) {
        committed.copy(candidate);
        committed.t = t;
        shorten(t);
    }

    void shorten(float t) {
        tMax = t;
        done |= (flags & SpvRayFlagsTerminateOnFirstHitKHRMask) != 0;
    }

    public void terminate() {
        done = true;
    }
}
