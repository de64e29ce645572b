package org.bromo.rasterizer.geometry;

import org.bromo.pipeline.records.VertexRecord;

/** The shaded vertices of one piece: what setup needs of each, and where its record is. */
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

    /** Where w must stay above, when no near plane keeps it there. */
    static final double LEAST_W = 0x1p-120;

    static final int CAPACITY = 3 * Chunk.MAX_PRIMITIVES;

    final int[] codes = new int[CAPACITY];
    final int[] x = new int[CAPACITY];
    final int[] y = new int[CAPACITY];
    final double[] z = new double[CAPACITY];
    final double[] inverseW = new double[CAPACITY];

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
        Projection projection = plan.projections[0];
        int depthPlanes = plan.state.rasterization().depthClip() ? NEAR | FAR : 0;
        int[] xs = words(VertexRecord.POSITION);
        int[] ys = words(VertexRecord.POSITION + 1);
        int[] zs = words(VertexRecord.POSITION + 2);
        int[] ws = words(VertexRecord.POSITION + 3);
        for (int i = 0; i < count; i++) {
            double clipX = Float.intBitsToFloat(xs[i]);
            double clipY = Float.intBitsToFloat(ys[i]);
            double clipZ = Float.intBitsToFloat(zs[i]);
            double w = Float.intBitsToFloat(ws[i]);
            boolean inside = Math.abs(clipX) <= w && Math.abs(clipY) <= w && clipZ >= projection.near * w && clipZ <= w;
            codes[i] = inside && w >= LEAST_W && w <= Float.MAX_VALUE
                    ? 0
                    : code(projection, depthPlanes, clipX, clipY, clipZ, w);
            double inverse = 1 / w;
            inverseW[i] = inverse;
            x[i] = projection.x(clipX * inverse);
            y[i] = projection.y(clipY * inverse);
            z[i] = projection.z(clipZ * inverse);
        }
        addDistances(VertexRecord.CLIP_DISTANCES, plan.state.vertex().clipDistances(), FIRST_CLIP_DISTANCE, count);
        addDistances(VertexRecord.CULL_DISTANCES, plan.state.vertex().cullDistances(), FIRST_CULL_DISTANCE, count);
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
