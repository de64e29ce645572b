package org.bromo.pipeline.rays;

import static org.bromo.pipeline.rays.StructureLayout.*;
import static org.lwjgl.util.spvc.Spv.*;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_INSTANCE_FORCE_NO_OPAQUE_BIT_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_INSTANCE_FORCE_OPAQUE_BIT_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_INSTANCE_TRIANGLE_FLIP_FACING_BIT_KHR;

import org.bromo.pipeline.jdk.Native;

/**
 * A ray's place in the top structure and in one instance. It trusts neither the ray nor the structures.
 *
 * <p>A cursor only saves time. A ray that has lost its own finds the same place again from its last candidate.
 */
final class RayCursor {
    private static final int FACE_FLAGS =
            SpvRayFlagsCullBackFacingTrianglesKHRMask | SpvRayFlagsCullFrontFacingTrianglesKHRMask;
    private static final int SKIP_FLAGS = SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask;
    private static final int OPACITY_FLAGS = SpvRayFlagsOpaqueKHRMask
            | SpvRayFlagsNoOpaqueKHRMask
            | SpvRayFlagsCullOpaqueKHRMask
            | SpvRayFlagsCullNoOpaqueKHRMask;

    private final TreeWalk top = new TreeWalk();
    private final TreeWalk bottom = new TreeWalk();
    private final TriangleTest triangles = new TriangleTest();

    /** The device addresses of the structures that the two walks have open, or zero. */
    private long topAddress;

    private long bottomAddress;

    /** The instance that the ray is in: its leaf, its word with the flags, and the ray's flags as they apply there. */
    private int instance;

    private int offsetAndFlags;
    private int flags;
    private float tMin;

    /** The reference of the leaf that holds the last candidate. */
    private int lastLeaf;

    // These tell the ray that has stopped here. The position is that of its candidate, or zero if there is no such ray.
    private int position;
    private int rayFlags;
    private int cullMask;
    private float directionX;
    private float directionY;
    private float directionZ;
    private float tMax;

    /** Forgets the structures, whose memory may change from now on. */
    void close() {
        topAddress = 0;
        bottomAddress = 0;
    }

    /** Takes any ray to its next candidate, and returns whether it has one. */
    boolean start(Traversal traversal, Ray ray) {
        top.vectors = bottom.vectors = traversal.vectors;
        boolean stopped = isSound(ray) && openTop(traversal, ray) && (begin(traversal, ray) || search(traversal, ray));
        if (!settle(ray, stopped)) {
            return false;
        }
        rayFlags = ray.flags;
        cullMask = ray.cullMask;
        directionX = ray.directionX;
        directionY = ray.directionY;
        directionZ = ray.directionZ;
        return true;
    }

    /** Whether a ray is the one that has stopped here. A lane's cursor may be that of another query, or of another command. */
    boolean standsAt(Traversal traversal, Ray ray) {
        return position != 0
                && ray.candidate.primitive == position
                && ray.candidate.instance == instance
                && ray.structure == topAddress
                && ray.flags == rayFlags
                && ray.cullMask == cullMask
                && ray.originX == top.originX
                && ray.originY == top.originY
                && ray.originZ == top.originZ
                && ray.directionX == directionX
                && ray.directionY == directionY
                && ray.directionZ == directionZ
                && ray.tMin == tMin
                && ray.tMax >= tMin
                && ray.tMax <= tMax
                && top.liesAt(traversal, topAddress)
                && bottom.liesAt(traversal, bottomAddress);
    }

    /** Does what {@link #start} does, for the ray that {@link #standsAt} this place. */
    boolean advance(Traversal traversal, Ray ray) {
        top.vectors = bottom.vectors = traversal.vectors;
        position = 0;
        return settle(ray, leaveCandidate(ray, lastLeaf) || search(traversal, ray));
    }

    /** Ends a step, and returns whether the ray waits at a candidate. */
    private boolean settle(Ray ray, boolean stopped) {
        if (top.damaged || bottom.damaged) {
            top.damaged = false;
            bottom.damaged = false;
            fail(ray, RayFault.DAMAGED);
        }
        ray.done |= !stopped;
        position = ray.done ? 0 : ray.candidate.primitive;
        tMax = ray.tMax;
        return !ray.done;
    }

    private static boolean fail(Ray ray, RayFault fault) {
        ray.fault = fault.ordinal();
        return false;
    }

    private static boolean isSound(Ray ray) {
        if (!areFinite(ray.originX, ray.originY, ray.originZ, ray.directionX, ray.directionY, ray.directionZ)) {
            return fail(ray, RayFault.NOT_FINITE);
        }
        if (!(ray.tMin <= ray.tMax)) {
            return fail(ray, RayFault.BAD_INTERVAL);
        }
        if (Integer.bitCount(ray.flags & OPACITY_FLAGS) > 1
                || Integer.bitCount(ray.flags & (FACE_FLAGS | SpvRayFlagsSkipTrianglesKHRMask)) > 1
                || (ray.flags & SKIP_FLAGS) == SKIP_FLAGS) {
            fail(ray, RayFault.CONFLICTING_FLAGS);
        }
        if (ray.tMin < 0) {
            fail(ray, RayFault.NEGATIVE_START);
        }
        return ray.tMax >= 0;
    }

    /** Zero times a number is NaN unless the number is finite. */
    private static boolean areFinite(float a, float b, float c, float d, float e, float f) {
        return (0 * a + 0 * b + 0 * c) + (0 * d + 0 * e + 0 * f) == 0;
    }

    private boolean openTop(Traversal traversal, Ray ray) {
        if (ray.structure != topAddress && ray.structure != 0) {
            topAddress = 0;
            long bytes = traversal.bytesFrom(ray.structure);
            if (bytes == 0) {
                return fail(ray, RayFault.WILD_STRUCTURE);
            }
            if (!top.open(traversal.hostAddress(ray.structure), bytes) || top.kind != INSTANCES) {
                return fail(ray, RayFault.NO_TOP_LEVEL);
            }
            topAddress = ray.structure;
        }
        return ray.structure != 0;
    }

    private boolean openBottom(Traversal traversal, Ray ray, long address) {
        bottomAddress = 0;
        long bytes = traversal.bytesFrom(address);
        if (bytes == 0) {
            return fail(ray, RayFault.WILD_INSTANCE);
        }
        if (!bottom.open(traversal.hostAddress(address), bytes) || bottom.kind == INSTANCES) {
            return fail(ray, RayFault.NO_BOTTOM_LEVEL);
        }
        bottomAddress = address;
        return true;
    }

    /** Starts at the root, or else after the ray's last candidate. Returns whether the ray has stopped. */
    private boolean begin(Traversal traversal, Ray ray) {
        tMin = ray.tMin > 0 ? ray.tMin : 0;
        top.begin(ray.originX, ray.originY, ray.originZ, ray.directionX, ray.directionY, ray.directionZ, tMin);
        if (ray.candidate.instance == 0) {
            return false;
        }
        int instanceLeaf = top.resume(ray.candidate.instance);
        if (instanceLeaf == 0 || !enter(traversal, ray, instanceLeaf)) {
            return false;
        }
        int leaf = bottom.resume(ray.candidate.primitive & OFFSET_BITS);
        return leaf != 0 && leaveCandidate(ray, leaf);
    }

    /** Searches what follows the ray's last candidate in its leaf and its instance. */
    private boolean leaveCandidate(Ray ray, int leaf) {
        int later = (-2 << (ray.candidate.primitive & (WIDTH - 1))) & ((1 << count(leaf)) - 1);
        return (later != 0 && visit(ray, leaf, later)) || searchInstance(ray);
    }

    /** Searches the instances that are still to come, and returns whether the ray has stopped. */
    private boolean search(Traversal traversal, Ray ray) {
        for (int leaf = top.nextLeaf(end(ray)); leaf != 0; leaf = top.nextLeaf(end(ray))) {
            traversal.watchdog.pollIn("the traversal of a ray");
            if (enter(traversal, ray, leaf) && searchInstance(ray)) {
                return true;
            }
        }
        return false;
    }

    private boolean searchInstance(Ray ray) {
        for (int leaf = bottom.nextLeaf(end(ray)); leaf != 0; leaf = bottom.nextLeaf(end(ray))) {
            if (visit(ray, leaf, -1)) {
                return true;
            }
        }
        return false;
    }

    private static int end(Ray ray) {
        return Float.floatToRawIntBits(ray.tMax) & Integer.MAX_VALUE;
    }

    /** Takes the ray into an instance's space, unless it can hit nothing there. */
    private boolean enter(Traversal traversal, Ray ray, int leaf) {
        instance = leaf & OFFSET_BITS;
        long at = top.base + instance;
        long reference = Native.getLong(at + REFERENCE);
        if (((Native.getInt(at + CUSTOM_INDEX_AND_MASK) >>> FIELD_BITS) & ray.cullMask) == 0
                || reference == 0
                || (reference != bottomAddress && !openBottom(traversal, ray, reference))
                || (ray.flags & (bottom.kind == BOXES ? SpvRayFlagsSkipAABBsKHRMask : SpvRayFlagsSkipTrianglesKHRMask))
                        != 0) {
            return false;
        }
        offsetAndFlags = Native.getInt(at + TABLE_OFFSET_AND_FLAGS);
        flags = flagsWithin(ray.flags, offsetAndFlags >>> FIELD_BITS);
        long rowX = at + INVERSE;
        long rowY = rowX + 16;
        long rowZ = rowX + 32;
        float x = dot(rowX, ray.originX, ray.originY, ray.originZ) + Native.getFloat(rowX + 12);
        float y = dot(rowY, ray.originX, ray.originY, ray.originZ) + Native.getFloat(rowY + 12);
        float z = dot(rowZ, ray.originX, ray.originY, ray.originZ) + Native.getFloat(rowZ + 12);
        float dx = dot(rowX, ray.directionX, ray.directionY, ray.directionZ);
        float dy = dot(rowY, ray.directionX, ray.directionY, ray.directionZ);
        float dz = dot(rowZ, ray.directionX, ray.directionY, ray.directionZ);
        bottom.begin(x, y, z, dx, dy, dz, tMin);
        if (bottom.kind == TRIANGLES) {
            triangles.begin(x, y, z, dx, dy, dz);
        }
        // A transform without an inverse hides its instance.
        return areFinite(x, y, z, dx, dy, dz);
    }

    private static float dot(long row, float x, float y, float z) {
        return Native.getFloat(row) * x + Native.getFloat(row + 4) * y + Native.getFloat(row + 8) * z;
    }

    /** A ray's own choice of opacity overrides that of an instance. */
    private static int flagsWithin(int rayFlags, int instanceFlags) {
        int result = rayFlags;
        if ((instanceFlags & VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR) != 0) {
            result &= ~FACE_FLAGS;
        }
        if ((rayFlags & (SpvRayFlagsOpaqueKHRMask | SpvRayFlagsNoOpaqueKHRMask)) == 0) {
            result |= (instanceFlags & VK_GEOMETRY_INSTANCE_FORCE_OPAQUE_BIT_KHR) != 0 ? SpvRayFlagsOpaqueKHRMask : 0;
            result |= (instanceFlags & VK_GEOMETRY_INSTANCE_FORCE_NO_OPAQUE_BIT_KHR) != 0
                    ? SpvRayFlagsNoOpaqueKHRMask
                    : 0;
        }
        return result;
    }

    /** Tests those of a leaf's primitives that have a bit in a mask, and returns whether the ray has stopped. */
    private boolean visit(Ray ray, int leaf, int mask) {
        long rows = bottom.base + (leaf & OFFSET_BITS) + ROWS;
        long pitch = 4L * count(leaf);
        int left = mask & ((1 << count(leaf)) - 1);
        boolean isBox = bottom.kind == BOXES;
        if (bottom.vectors && !isBox) {
            left &= ~SimdRayTests.missedTriangles(triangles, rows, pitch);
        }
        for (; left != 0; left &= left - 1) {
            int index = Integer.numberOfTrailingZeros(left);
            long column = rows + 4L * index;
            if ((isBox || triangles.hits(column, pitch, tMin, ray.tMax))
                    && offer(ray, (leaf & OFFSET_BITS) | index, column, pitch)) {
                lastLeaf = leaf;
                return true;
            }
        }
        return false;
    }

    /** Culls an intersection, commits it or makes it the candidate, and returns whether the ray has stopped. */
    private boolean offer(Ray ray, int position, long column, long pitch) {
        boolean isBox = bottom.kind == BOXES;
        int geometry = Native.getInt(column + GEOMETRY_ROW * pitch);
        boolean opaque =
                (flags & SpvRayFlagsOpaqueKHRMask) != 0 || (geometry < 0 && (flags & SpvRayFlagsNoOpaqueKHRMask) == 0);
        boolean flipped = ((offsetAndFlags >>> FIELD_BITS) & VK_GEOMETRY_INSTANCE_TRIANGLE_FLIP_FACING_BIT_KHR) != 0;
        boolean front = triangles.front != flipped;
        int face = front ? SpvRayFlagsCullFrontFacingTrianglesKHRMask : SpvRayFlagsCullBackFacingTrianglesKHRMask;
        int opacity = opaque ? SpvRayFlagsCullOpaqueKHRMask : SpvRayFlagsCullNoOpaqueKHRMask;
        if ((flags & (isBox ? opacity : opacity | face)) != 0) {
            return false;
        }
        boolean commits = opaque && !isBox;
        Hit hit = commits ? ray.committed : ray.candidate;
        hit.type = isBox ? Hit.BOX : Hit.TRIANGLE;
        hit.t = isBox ? ray.tMax : triangles.t;
        hit.u = isBox ? 0 : triangles.u;
        hit.v = isBox ? 0 : triangles.v;
        hit.front = !isBox && front;
        hit.opaque = opaque;
        hit.primitiveIndex = Native.getInt(column + INDEX_ROW * pitch);
        hit.geometryIndex = geometry & Integer.MAX_VALUE;
        hit.bindingTableOffset = offsetAndFlags & ((1 << FIELD_BITS) - 1);
        hit.instance = instance;
        hit.primitive = position;
        if (commits) {
            ray.shorten(hit.t);
        }
        return !commits || ray.done;
    }
}
