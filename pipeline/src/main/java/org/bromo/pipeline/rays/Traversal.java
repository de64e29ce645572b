package org.bromo.pipeline.rays;

import static org.bromo.pipeline.rays.StructureLayout.NODE_BYTES;

import org.bromo.pipeline.abi.Allocations;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.pipeline.runtime.Watchdog;
import org.jspecify.annotations.Nullable;

/**
 * Takes one thread's rays to their next candidate, one ray at a time (Vulkan, "Ray Traversal"). All rays start on one
 * {@link RayCursor}, which thus stays in the cache. A ray that stops at a candidate takes that cursor with it.
 */
public final class Traversal {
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

    /** The cursor that the latest query of each lane has stopped with. */
    final @Nullable RayCursor[] ofLanes = new RayCursor[RegisterFile.MAX_LANES];

    Watchdog watchdog = Watchdog.NONE;
    boolean vectors;

    private RayCursor spare = new RayCursor();
    private long table;
    private long tableBytes;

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
        spare.close();
        useVectors(SIMD.isReady(LANES_A_RAY * rays));
    }

    /** Chooses the form of the tests until the next {@link #prepare}. No result depends on it. */
    public void useVectors(boolean chosen) {
        vectors = chosen;
    }

    /** Commits the opaque triangles on a ray's way, and returns whether it has stopped at a candidate for the shader. */
    public boolean proceed(Ray ray) {
        ray.fault = 0;
        ray.candidate.type = Hit.NONE;
        if (ray.done) {
            return false;
        }
        RayCursor own = ray.cursor;
        if (ray.candidate.instance != 0
                && own != null
                && ray.tMax >= 0
                && (ray.ownsCursor || own.standsAt(this, ray))) {
            return own.advance(this, ray);
        }
        if (!spare.start(this, ray)) {
            return false;
        }
        ray.cursor = spare;
        ray.ownsCursor = true;
        spare = own == null ? new RayCursor() : own;
        spare.close();
        return true;
    }

    /** Returns the host address of the instance that a ray has hit. */
    public long instanceAddress(Ray ray, Hit hit) {
        return hostAddress(ray.structure) + hit.instance;
    }

    /** Returns how many bytes its allocation has from a device address on. That is zero for a wild address. */
    long bytesFrom(long address) {
        return Allocations.bytesFrom(table, tableBytes, address);
    }

    long hostAddress(long address) {
        return Allocations.hostAddress(table, address);
    }
}
