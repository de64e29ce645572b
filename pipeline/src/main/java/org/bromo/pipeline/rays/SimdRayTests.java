package org.bromo.pipeline.rays;

import static org.bromo.pipeline.jdk.Float256Ops.bits;
import static org.bromo.pipeline.jdk.Float256Ops.broadcast;
import static org.bromo.pipeline.jdk.Float256Ops.less;
import static org.bromo.pipeline.jdk.Float256Ops.load;
import static org.bromo.pipeline.jdk.Float256Ops.mul;
import static org.bromo.pipeline.jdk.Float256Ops.sub;
import static org.bromo.pipeline.jdk.Int256Ops.add;
import static org.bromo.pipeline.jdk.Int256Ops.atMost;
import static org.bromo.pipeline.jdk.Int256Ops.max;
import static org.bromo.pipeline.jdk.Int256Ops.min;
import static org.bromo.pipeline.rays.StructureLayout.ROW_BYTES;
import static org.bromo.pipeline.rays.StructureLayout.VERTEX_ROWS;

import java.util.Objects;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Int256Ops;

/** Tests one ray against the eight boxes of a node, or the eight triangles of a leaf. Neither method has a branch. */
final class SimdRayTests {
    private SimdRayTests() {}

    /** Does what {@link TreeWalk#testEach} does. */
    static int boxes(TreeWalk walk, long node, int end) {
        int[] keys = Objects.requireNonNull(walk.keys);
        FloatVector origin = broadcast(walk.originX);
        FloatVector inverse = broadcast(walk.inverseX);
        IntVector nearX = bits(mul(sub(load(node + walk.nearX), origin), inverse));
        IntVector farX = bits(mul(sub(load(node + (walk.nearX ^ ROW_BYTES)), origin), inverse));
        origin = broadcast(walk.originY);
        inverse = broadcast(walk.inverseY);
        IntVector nearY = bits(mul(sub(load(node + walk.nearY), origin), inverse));
        IntVector farY = bits(mul(sub(load(node + (walk.nearY ^ ROW_BYTES)), origin), inverse));
        origin = broadcast(walk.originZ);
        inverse = broadcast(walk.inverseZ);
        IntVector nearZ = bits(mul(sub(load(node + walk.nearZ), origin), inverse));
        IntVector farZ = bits(mul(sub(load(node + (walk.nearZ ^ ROW_BYTES)), origin), inverse));
        IntVector entry = max(max(nearX, nearY), max(nearZ, Int256Ops.broadcast(walk.start)));
        IntVector key = add(entry, Int256Ops.broadcast(-TreeWalk.SLACK));
        Int256Ops.store(keys, key);
        return atMost(key, min(min(farX, farY), min(farZ, Int256Ops.broadcast(end))));
    }

    /**
     * Returns a bit for each triangle that {@link TriangleTest#hits} would surely refuse, because two edge functions have
     * opposite signs. Rounding keeps the order of two products, so this test never decides a hit.
     */
    static int missedTriangles(TriangleTest ray, long rows, long pitch) {
        long xs = rows + (VERTEX_ROWS + ray.axisX) * pitch;
        long ys = rows + (VERTEX_ROWS + ray.axisY) * pitch;
        long zs = rows + (VERTEX_ROWS + ray.axisZ) * pitch;
        FloatVector origin = broadcast(ray.originZ);
        FloatVector az = sub(load(zs), origin);
        FloatVector bz = sub(load(zs + 3 * pitch), origin);
        FloatVector cz = sub(load(zs + 6 * pitch), origin);
        origin = broadcast(ray.originX);
        FloatVector shear = broadcast(ray.shearX);
        FloatVector ax = sub(sub(load(xs), origin), mul(shear, az));
        FloatVector bx = sub(sub(load(xs + 3 * pitch), origin), mul(shear, bz));
        FloatVector cx = sub(sub(load(xs + 6 * pitch), origin), mul(shear, cz));
        origin = broadcast(ray.originY);
        shear = broadcast(ray.shearY);
        FloatVector ay = sub(sub(load(ys), origin), mul(shear, az));
        FloatVector by = sub(sub(load(ys + 3 * pitch), origin), mul(shear, bz));
        FloatVector cy = sub(sub(load(ys + 6 * pitch), origin), mul(shear, cz));
        FloatVector bxcy = mul(bx, cy);
        FloatVector bycx = mul(by, cx);
        FloatVector cxay = mul(cx, ay);
        FloatVector cyax = mul(cy, ax);
        FloatVector axby = mul(ax, by);
        FloatVector aybx = mul(ay, bx);
        int negative = less(bxcy, bycx) | less(cxay, cyax) | less(axby, aybx);
        return negative & (less(bycx, bxcy) | less(cyax, cxay) | less(aybx, axby));
    }
}
