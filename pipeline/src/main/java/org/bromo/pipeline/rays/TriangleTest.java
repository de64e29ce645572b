package org.bromo.pipeline.rays;

import static org.bromo.pipeline.rays.StructureLayout.VERTEX_ROWS;

import org.bromo.pipeline.jdk.Native;

/**
 * The watertight test of Woop, Benthin and Wald. It shears the vertices into a space where the ray is the z axis, so that
 * neighbours see the same floats for the vertices that they share, and then takes the exact sign of each edge function.
 *
 * <p>A ray exactly on an edge counts as moved by a tiny step along x and a far tinier one along y. So it hits exactly one
 * of the triangles around an edge or a vertex.
 */
final class TriangleTest {
    /** The axes of the structure that stand for x, y and z. The direction is longest along the last. */
    int axisX;

    int axisY;
    int axisZ;

    /** The origin on those axes. */
    float originX;

    float originY;
    float originZ;
    float shearX;
    float shearY;

    /** The results of the last test that has hit. */
    float t;

    float u;
    float v;
    boolean front;

    private float directionZ;

    void begin(float x, float y, float z, float dx, float dy, float dz) {
        if (Math.abs(dz) >= Math.abs(dx) && Math.abs(dz) >= Math.abs(dy)) {
            begin(0, x, y, z, dx, dy, dz);
        } else if (Math.abs(dy) >= Math.abs(dx)) {
            begin(2, z, x, y, dz, dx, dy);
        } else {
            begin(1, y, z, x, dy, dz, dx);
        }
    }

    private void begin(int firstAxis, float x, float y, float z, float dx, float dy, float dz) {
        axisX = firstAxis;
        axisY = (firstAxis + 1) % 3;
        axisZ = (firstAxis + 2) % 3;
        originX = x;
        originY = y;
        originZ = z;
        shearX = dx / dz;
        shearY = dy / dz;
        directionZ = dz;
    }

    /**
     * Tests one triangle of a leaf.
     *
     * @param column the host address of the triangle's word in the leaf's first row
     * @param pitch the bytes of each row
     */
    boolean hits(long column, long pitch, float tMin, float tMax) {
        long xs = column + (VERTEX_ROWS + axisX) * pitch;
        long ys = column + (VERTEX_ROWS + axisY) * pitch;
        long zs = column + (VERTEX_ROWS + axisZ) * pitch;
        float az = Native.getFloat(zs) - originZ;
        float bz = Native.getFloat(zs + 3 * pitch) - originZ;
        float cz = Native.getFloat(zs + 6 * pitch) - originZ;
        double ax = (Native.getFloat(xs) - originX) - shearX * az;
        double ay = (Native.getFloat(ys) - originY) - shearY * az;
        double bx = (Native.getFloat(xs + 3 * pitch) - originX) - shearX * bz;
        double by = (Native.getFloat(ys + 3 * pitch) - originY) - shearY * bz;
        double cx = (Native.getFloat(xs + 6 * pitch) - originX) - shearX * cz;
        double cy = (Native.getFloat(ys + 6 * pitch) - originY) - shearY * cz;
        // A double holds the product of two floats exactly, so these differences have the true sign.
        double weightA = bx * cy - by * cx;
        double weightB = cx * ay - cy * ax;
        double weightC = ax * by - ay * bx;
        double area = weightA + weightB + weightC;
        if (weightA * area < 0 || weightB * area < 0 || weightC * area < 0) {
            return false;
        }
        float distance = (float) ((weightA * az + weightB * bz + weightC * cz) / (area * directionZ));
        if (!(distance > tMin && distance < tMax)) {
            return false;
        }
        if ((weightA == 0 && !ownsEdge(bx - cx, by - cy, area))
                || (weightB == 0 && !ownsEdge(cx - ax, cy - ay, area))
                || (weightC == 0 && !ownsEdge(ax - bx, ay - by, area))) {
            return false;
        }
        t = distance;
        u = Math.abs((float) (weightB / area));
        v = Math.abs((float) (weightC / area));
        front = area * directionZ < 0;
        return true;
    }

    /** Whether the step takes a ray on an edge inside, given the edge's start minus its end. */
    private static boolean ownsEdge(double x, double y, double area) {
        return (y != 0 ? y : -x) * area > 0;
    }
}
