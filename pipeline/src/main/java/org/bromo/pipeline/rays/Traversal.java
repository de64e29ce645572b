package org.bromo.pipeline.rays;

import static org.bromo.pipeline.rays.StructureLayout.*;
import static org.lwjgl.util.spvc.Spv.*;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_INSTANCE_FORCE_NO_OPAQUE_BIT_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_INSTANCE_FORCE_OPAQUE_BIT_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_INSTANCE_TRIANGLE_FLIP_FACING_BIT_KHR;

import org.bromo.pipeline.abi.Allocations;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.pipeline.runtime.Watchdog;

/**
 * Takes rays to their next candidate, one ray at a time (Vulkan, "Ray Traversal"). This is one thread's scratch: all that
 * lasts from one candidate to the next is in the {@link Ray}. It trusts neither the ray nor the structures.
 */
public final class Traversal {
    private static final int FACE_FLAGS =
            SpvRayFlagsCullBackFacingTrianglesKHRMask | SpvRayFlagsCullFrontFacingTrianglesKHRMask;
    private static final int OPACITY_FLAGS = SpvRayFlagsOpaqueKHRMask
            | SpvRayFlagsNoOpaqueKHRMask
            | SpvRayFlagsCullOpaqueKHRMask
            | SpvRayFlagsCullNoOpaqueKHRMask;

    /** The scalar tests of one ray take about as long as the arithmetic of so many lanes. */
    private static final int LANES_A_RAY = 128;

    private static final SharedVectorCode SIMD = new SharedVectorCode() {
        private final TreeWalk walk = new TreeWalk();
        private final TriangleTest triangles = new TriangleTest();
        private final long zeros = Native.allocate(NODE_BYTES);

        @Override
        protected void exercise(Object register) {
            SimdRayTests.boxes(walk, zeros, 0);
            SimdRayTests.missedTriangles(triangles, zeros, 0);
        }
    };

    private static final ThreadLocal<Traversal> OF_THREAD = new ThreadLocal<>();

    private final TreeWalk top = new TreeWalk();
    private final TreeWalk bottom = new TreeWalk();
    private final TriangleTest triangles = new TriangleTest();
    private long table;
    private long tableBytes;
    private Watchdog watchdog = Watchdog.NONE;

    /** The device addresses of the structures that the two walks have open, or zero. */
    private long topAddress;

    private long bottomAddress;

    /** The instance that the ray is in: its leaf, its word with the flags, and the ray's flags as they apply there. */
    private int instance;

    private int offsetAndFlags;
    private int flags;
    private float tMin;

    public static Traversal ofThisThread() {
        Traversal traversal = OF_THREAD.get();
        if (traversal == null) {
            traversal = new Traversal();
            OF_THREAD.set(traversal);
        }
        return traversal;
    }

    /** Begins a series of about so many calls of {@link #proceed}, for the {@link BindingBlock} at an address. */
    public void prepare(long resources, Watchdog stopper, int rays) {
        long allocations = resources + BindingBlock.ALLOCATIONS;
        prepare(Range.address(allocations), Range.size(allocations), stopper, rays);
    }

    void prepare(long allocations, long allocationsBytes, Watchdog stopper, int rays) {
        table = allocations;
        tableBytes = allocations == 0 ? 0 : allocationsBytes;
        watchdog = stopper;
        topAddress = 0;
        bottomAddress = 0;
        useVectors(SIMD.isReady(LANES_A_RAY * rays));
    }

    /** Chooses the form of the tests until the next {@link #prepare}. No result depends on it. */
    public void useVectors(boolean vectors) {
        top.vectors = vectors;
        bottom.vectors = vectors;
    }

    /** Commits the opaque triangles on a ray's way, and returns whether it has stopped at a candidate for the shader. */
    public boolean proceed(Ray ray) {
        ray.fault = 0;
        ray.candidate.type = Hit.NONE;
        boolean found = !ray.done && isSound(ray) && openTop(ray) && search(ray) && !ray.done;
        if (top.damaged || bottom.damaged) {
            top.damaged = false;
            bottom.damaged = false;
            fail(ray, RayFault.DAMAGED);
        }
        ray.done = !found;
        return found;
    }

    /** Returns the host address of the instance that a ray has hit. */
    public long instanceAddress(Ray ray, Hit hit) {
        return Allocations.hostAddress(table, ray.structure) + hit.instance;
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
                || Integer.bitCount(ray.flags & (FACE_FLAGS | SpvRayFlagsSkipTrianglesKHRMask)) > 1) {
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

    private boolean openTop(Ray ray) {
        if (ray.structure != topAddress && ray.structure != 0) {
            topAddress = 0;
            long bytes = Allocations.bytesFrom(table, tableBytes, ray.structure);
            if (bytes == 0) {
                return fail(ray, RayFault.WILD_STRUCTURE);
            }
            if (!top.open(Allocations.hostAddress(table, ray.structure), bytes) || top.kind != INSTANCES) {
                return fail(ray, RayFault.NO_TOP_LEVEL);
            }
            topAddress = ray.structure;
        }
        return ray.structure != 0;
    }

    private boolean openBottom(Ray ray, long address) {
        bottomAddress = 0;
        long bytes = Allocations.bytesFrom(table, tableBytes, address);
        if (bytes == 0) {
            return fail(ray, RayFault.WILD_INSTANCE);
        }
        if (!bottom.open(Allocations.hostAddress(table, address), bytes) || bottom.kind == INSTANCES) {
            return fail(ray, RayFault.NO_BOTTOM_LEVEL);
        }
        bottomAddress = address;
        return true;
    }

    /** Returns whether the ray has stopped, at a candidate or at its first hit. */
    private boolean search(Ray ray) {
        tMin = ray.tMin > 0 ? ray.tMin : 0;
        top.begin(ray.originX, ray.originY, ray.originZ, ray.directionX, ray.directionY, ray.directionZ, tMin);
        if (ray.candidate.instance != 0 && resume(ray)) {
            return true;
        }
        for (int leaf = top.nextLeaf(end(ray)); leaf != 0; leaf = top.nextLeaf(end(ray))) {
            watchdog.pollIn("the traversal of a ray");
            if (enter(ray, leaf) && searchInstance(ray)) {
                return true;
            }
        }
        return false;
    }

    private boolean resume(Ray ray) {
        int position = ray.candidate.primitive;
        int instanceLeaf = top.resume(ray.candidate.instance);
        if (instanceLeaf == 0 || !enter(ray, instanceLeaf)) {
            return false;
        }
        int leaf = bottom.resume(position & OFFSET_BITS);
        return leaf != 0 && (visit(ray, leaf, -2 << (position & (WIDTH - 1))) || searchInstance(ray));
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
    private boolean enter(Ray ray, int leaf) {
        instance = leaf & OFFSET_BITS;
        long at = top.base + instance;
        long reference = Native.getLong(at + REFERENCE);
        if (((Native.getInt(at + CUSTOM_INDEX_AND_MASK) >>> FIELD_BITS) & ray.cullMask) == 0
                || reference == 0
                || (reference != bottomAddress && !openBottom(ray, reference))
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
        float directionX = dot(rowX, ray.directionX, ray.directionY, ray.directionZ);
        float directionY = dot(rowY, ray.directionX, ray.directionY, ray.directionZ);
        float directionZ = dot(rowZ, ray.directionX, ray.directionY, ray.directionZ);
        bottom.begin(x, y, z, directionX, directionY, directionZ, tMin);
        triangles.begin(x, y, z, directionX, directionY, directionZ);
        // A transform without an inverse hides its instance.
        return areFinite(x, y, z, directionX, directionY, directionZ);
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
