package org.bromo.rasterizer.acceleration;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.Hit;
import org.bromo.pipeline.rays.Ray;
import org.bromo.pipeline.rays.StructureLayout;
import org.bromo.pipeline.rays.Traversal;
import org.bromo.pipeline.runtime.Watchdog;

/** A device's memory, as far as structures and rays need it. */
final class World implements AutoCloseable {
    static final float[] IDENTITY = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

    private static final int ALLOCATIONS = 256;

    final long bindings = Native.allocate(BindingBlock.BYTES);
    private final long table = Native.allocate(ALLOCATIONS * Range.BYTES);
    private int used;

    World() {
        Range.write(bindings + BindingBlock.ALLOCATIONS, table, ALLOCATIONS * Range.BYTES);
    }

    /** Returns a device address. */
    long allocate(long size) {
        Range.write(table + (long) ++used * Range.BYTES, Native.allocate(size), size);
        return (long) used << 32;
    }

    DeviceBytes bytes(long address) {
        return DeviceBytes.at(bindings, address);
    }

    DeviceBytes floats(float... values) {
        DeviceBytes bytes = bytes(allocate(4L * values.length));
        for (int i = 0; i < values.length; i++) {
            Native.putFloat(bytes.address() + 4L * i, values[i]);
        }
        return bytes;
    }

    Geometry triangles(boolean opaque, float... coordinates) {
        var vertices = new TriangleGeometry.Vertices(floats(coordinates), Format.R32G32B32_SFLOAT, 12, 0, 0);
        return new TriangleGeometry(coordinates.length / 9, opaque, vertices, null, null);
    }

    long build(Geometry... geometries) {
        int kind = geometries[0].kind();
        long room = StructureBuilder.mostBytes(
                kind, List.of(geometries).stream().mapToLong(each -> each.count).sum());
        long address = allocate(room);
        assertTrue(StructureBuilder.build(kind, List.of(geometries), bytes(address), Watchdog.NONE) <= room);
        return address;
    }

    /** Builds a top structure with an instance for each transform. */
    long instances(long bottom, float[]... transforms) {
        DeviceBytes all = bytes(allocate(64L * transforms.length));
        for (int i = 0; i < transforms.length; i++) {
            long instance = all.address() + 64L * i;
            Native.copy(floats(transforms[i]).address(), instance, Transforms.BYTES);
            Native.putInt(instance + 48, 0xff << StructureLayout.FIELD_BITS);
            Native.putLong(instance + 56, bottom);
        }
        return build(new InstanceGeometry(transforms.length, all, false, bindings));
    }

    static Ray ray(long top, float[] origin, float[] direction) {
        Ray ray = new Ray();
        ray.structure = top;
        ray.cullMask = 0xff;
        ray.originX = origin[0];
        ray.originY = origin[1];
        ray.originZ = origin[2];
        ray.directionX = direction[0];
        ray.directionY = direction[1];
        ray.directionZ = direction[2];
        ray.tMax = Float.POSITIVE_INFINITY;
        ray.begin();
        return ray;
    }

    record Candidate(int instance, int geometry, int primitive, float t) {}

    /** Takes a ray to its end, and confirms nothing. */
    List<Candidate> candidates(Ray ray, boolean vectors) {
        Traversal traversal = Traversal.ofThisThread();
        traversal.prepare(bindings, Watchdog.NONE, 0);
        traversal.useVectors(vectors);
        List<Candidate> all = new ArrayList<>();
        while (traversal.proceed(ray)) {
            all.add(candidate(ray));
        }
        return all;
    }

    /** Does the same with a new ray for each step, as for a query whose lane has served another one in between. */
    List<Candidate> candidatesWithoutCursor(long top, float[] origin, float[] direction) {
        Traversal traversal = Traversal.ofThisThread();
        traversal.prepare(bindings, Watchdog.NONE, 0);
        List<Candidate> all = new ArrayList<>();
        for (Ray ray = ray(top, origin, direction); traversal.proceed(ray); ) {
            all.add(candidate(ray));
            Ray next = ray(top, origin, direction);
            next.candidate.instance = ray.candidate.instance;
            next.candidate.primitive = ray.candidate.primitive;
            ray = next;
        }
        return all;
    }

    private Candidate candidate(Ray ray) {
        Hit hit = ray.candidate;
        int instance = Native.getInt(bytes(ray.structure).address() + hit.instance + StructureLayout.ROWS);
        return new Candidate(instance, hit.geometryIndex, hit.primitiveIndex, hit.t);
    }

    @Override
    public void close() {
        for (int i = 1; i <= used; i++) {
            Native.free(Range.address(table + (long) i * Range.BYTES));
        }
        Native.free(table);
        Native.free(bindings);
    }
}
