package org.bromo.rasterizer.geometry;

import org.bromo.pipeline.records.VertexRecord;

/** The shaded vertices of one gang: what setup needs of each, and where its record is. */
final class Vertices {
    // The bits of a vertex's code. The first ones are those of the planes that it lies outside.
    static final int LEFT = 1;
    static final int RIGHT = 1 << 1;
    static final int TOP = 1 << 2;
    static final int BOTTOM = 1 << 3;
    static final int NEAR = 1 << 4;
    static final int FAR = 1 << 5;
    static final int BEHIND = 1 << 6;
    static final int FIRST_CLIP_DISTANCE = 1 << 7;
    static final int FIRST_CULL_DISTANCE = FIRST_CLIP_DISTANCE << VertexRecord.MAX_DISTANCES;
    static final int OUTSIDE_GUARD_BAND = FIRST_CULL_DISTANCE << VertexRecord.MAX_DISTANCES;
    static final int NOT_FINITE = OUTSIDE_GUARD_BAND << 1;

    static final int SIDES = LEFT | RIGHT | TOP | BOTTOM;
    static final int CLIP_PLANES = FIRST_CULL_DISTANCE - 1;

    /** A primitive whose vertices share one of these bits is dropped. */
    static final int REJECTING = OUTSIDE_GUARD_BAND - 1;

    /** A triangle with none of these in its vertices' codes needs no clipping. */
    static final int NEEDS_CLIPPING = (CLIP_PLANES & ~SIDES) | OUTSIDE_GUARD_BAND | NOT_FINITE;

    /** Where w must stay above, when no near plane keeps it there. */
    static final double LEAST_W = 0x1p-120;

    static final int CAPACITY = 3 * Chunk.MAX_PRIMITIVES;

    private static final int LEAST_W_BITS = Float.floatToRawIntBits((float) LEAST_W);
    private static final int INFINITY_BITS = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);

    final int[] codes = new int[CAPACITY];

    // In the first viewport: the pair of x and y, the depth, and 1/w.
    final long[] positions = new long[CAPACITY];
    final double[] depths = new double[CAPACITY];
    final double[] inverses = new double[CAPACITY];

    /** Whether every code is zero. */
    boolean allInside;

    int firstRecord;
    int recordBytes;

    private final int[][] words = new int[VertexRecord.WORDS][];

    /** One word of the {@link VertexRecord}, for all vertices. */
    int[] words(int word) {
        if (words[word] == null) {
            words[word] = new int[CAPACITY];
        }
        return words[word];
    }

    float number(int word, int vertex) {
        return Float.intBitsToFloat(words[word][vertex]);
    }

    int record(int vertex) {
        return firstRecord + vertex * recordBytes;
    }

    /** Finds each vertex's code, and its position in the first viewport. */
    void project(VertexPlan plan, int count) {
        int clipDistances = plan.state.vertex().clipDistances();
        int cullDistances = plan.state.vertex().cullDistances();
        allInside = clipDistances + cullDistances == 0;
        for (int first = 0; first < count; first += Triangles.BLOCK) {
            project(plan, first, Math.min(first + Triangles.BLOCK, count));
        }
        addDistances(VertexRecord.CLIP_DISTANCES, clipDistances, FIRST_CLIP_DISTANCE, count);
        addDistances(VertexRecord.CULL_DISTANCES, cullDistances, FIRST_CULL_DISTANCE, count);
    }

    private void project(VertexPlan plan, int first, int end) {
        Projection projection = plan.projections[0];
        int depthPlanes = plan.state.rasterization().depthClip() ? NEAR | FAR : 0;
        int depthBits = projection.near < 0 ? Integer.MAX_VALUE : -1;
        int[] xs = words[VertexRecord.POSITION];
        int[] ys = words[VertexRecord.POSITION + 1];
        int[] zs = words[VertexRecord.POSITION + 2];
        int[] ws = words[VertexRecord.POSITION + 3];
        for (int i = first; i < end; i++) {
            // The bits of floats that are not negative order as the floats do.
            int z = zs[i] & depthBits;
            int largest =
                    Math.max(Math.max(xs[i] & Integer.MAX_VALUE, ys[i] & Integer.MAX_VALUE), Math.max(z, LEAST_W_BITS));
            boolean inside = (z | ws[i] | (ws[i] - largest) | (INFINITY_BITS - 1 - ws[i])) >= 0;
            double clipX = Float.intBitsToFloat(xs[i]);
            double clipY = Float.intBitsToFloat(ys[i]);
            double clipZ = Float.intBitsToFloat(zs[i]);
            double w = Float.intBitsToFloat(ws[i]);
            double inverse = 1 / w;
            inverses[i] = inverse;
            positions[i] = Chunk.pair(projection.x(clipX * inverse), projection.y(clipY * inverse));
            depths[i] = projection.z(clipZ * inverse);
            codes[i] = 0;
            if (!inside) {
                codes[i] = code(projection, depthPlanes, clipX, clipY, clipZ, w);
                allInside = false;
            }
        }
    }

    private static int code(Projection projection, int depthPlanes, double x, double y, double z, double w) {
        if (!Double.isFinite(x + y + z + w)) {
            return NOT_FINITE;
        }
        boolean far = Math.abs(x) > projection.guardX * w || Math.abs(y) > projection.guardY * w;
        return (x < -w ? LEFT : 0)
                | (x > w ? RIGHT : 0)
                | (y < -w ? TOP : 0)
                | (y > w ? BOTTOM : 0)
                | (((z < projection.near * w ? NEAR : 0) | (z > w ? FAR : 0)) & depthPlanes)
                | (w < LEAST_W ? BEHIND : 0)
                | (far ? OUTSIDE_GUARD_BAND : 0);
    }

    private void addDistances(int firstWord, int distances, int firstBit, int count) {
        for (int distance = 0; distance < distances; distance++) {
            for (int i = 0; i < count; i++) {
                codes[i] |= number(firstWord + distance, i) >= 0 ? 0 : firstBit << distance;
            }
        }
    }
}
