package org.bromo.rasterizer.geometry;

import java.util.Arrays;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.workers.Arena;

/** The shaded vertices of one vertex batch: what setup needs of each, and where its record is. */
final class ShadedVertices {
    // These are the bits of a vertex's clip code. Most stand for a plane that the vertex lies outside.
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

    /** The least w that clipping allows, for primitives that no near plane keeps in front of the eye. */
    static final double LEAST_W = 0x1p-120;

    static final int CAPACITY = 3 * Chunk.MAX_PRIMITIVES;

    // These are the offsets of the four doubles of a projected vertex, in the first viewport. X and Y are rounded as
    // {@code ViewportTransform} does it, so their low words are their ints.
    static final int X = 0;
    static final int Y = 8;
    static final int Z = 16;
    static final int INVERSE_W = 24;

    private static final int PROJECTED_BYTES = 32;
    private static final int LEAST_W_BITS = Float.floatToRawIntBits((float) LEAST_W);
    private static final int INFINITY_BITS = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);

    final int[] codes = new int[CAPACITY];

    /** Whether every code is zero. */
    boolean allInside;

    int firstRecord;
    int recordBytes;

    private final long projected = Native.resize(0, (long) PROJECTED_BYTES * CAPACITY);
    private final int[][] words = new int[VertexRecord.WORDS][];

    /** Returns the array that holds one word of the {@link VertexRecord} for all vertices. */
    int[] words(int word) {
        if (words[word] == null) {
            words[word] = new int[CAPACITY];
        }
        return words[word];
    }

    float number(int word, int vertex) {
        return Float.intBitsToFloat(words[word][vertex]);
    }

    /** Returns the address of a vertex's projected position. */
    long projected(int vertex) {
        return projected + (long) PROJECTED_BYTES * vertex;
    }

    /** Returns the offset of a vertex's record. */
    int record(int vertex) {
        return firstRecord + vertex * recordBytes;
    }

    /** Takes room for the records of so many vertices. */
    void takeRecords(StageLinkage linkage, int count, Arena records) {
        // A record begins with the first word that is read, and its offset is where word 0 would be.
        records.take(Math.max(linkage.skippedBytes - records.used(), 0));
        recordBytes = linkage.recordBytes;
        firstRecord = records.take(count * recordBytes) - linkage.skippedBytes;
    }

    /** Finds each vertex's clip code and, if asked to, its projected position. */
    void project(VertexPlan plan, int count, boolean keepsPositions) {
        int clipDistances = plan.state.shaders().lastBeforeRasterization().clipDistances();
        int cullDistances = plan.state.shaders().lastBeforeRasterization().cullDistances();
        allInside = clipDistances + cullDistances == 0;
        for (int first = 0; first < count; first += BatchSetup.BLOCK) {
            int end = Math.min(first + BatchSetup.BLOCK, count);
            if (keepsPositions) {
                place(plan.transforms[0], first, end);
            }
            if (areInside(plan.transforms[0], first, end)) {
                Arrays.fill(codes, first, end, 0);
            } else {
                classify(plan, first, end);
                allInside = false;
            }
        }
        addDistances(VertexRecord.CLIP_DISTANCES, clipDistances, FIRST_CLIP_DISTANCE, count);
        addDistances(VertexRecord.CULL_DISTANCES, cullDistances, FIRST_CULL_DISTANCE, count);
    }

    private void place(ViewportTransform transform, int first, int end) {
        int[] xs = words[VertexRecord.POSITION];
        int[] ys = words[VertexRecord.POSITION + 1];
        int[] zs = words[VertexRecord.POSITION + 2];
        int[] ws = words[VertexRecord.POSITION + 3];
        for (int i = first; i < end; i++) {
            double inverse = 1.0 / Float.intBitsToFloat(ws[i]);
            long position = projected(i);
            Native.putLong(position + X, transform.x(Float.intBitsToFloat(xs[i]) * inverse));
            Native.putLong(position + Y, transform.y(Float.intBitsToFloat(ys[i]) * inverse));
            Native.putLong(
                    position + Z, Double.doubleToRawLongBits(transform.z(Float.intBitsToFloat(zs[i]) * inverse)));
            Native.putLong(position + INVERSE_W, Double.doubleToRawLongBits(inverse));
        }
    }

    /**
     * Whether some vertices are all in the view volume. It compares floats by their bits, which order in the same way
     * while they are not negative.
     */
    private boolean areInside(ViewportTransform transform, int first, int end) {
        int depthBits = transform.near < 0 ? Integer.MAX_VALUE : -1;
        int[] xs = words[VertexRecord.POSITION];
        int[] ys = words[VertexRecord.POSITION + 1];
        int[] zs = words[VertexRecord.POSITION + 2];
        int[] ws = words[VertexRecord.POSITION + 3];
        int signs = 0;
        for (int i = first; i < end; i++) {
            int w = ws[i];
            int z = zs[i] & depthBits;
            signs |= (w - (xs[i] & Integer.MAX_VALUE))
                    | (w - (ys[i] & Integer.MAX_VALUE))
                    | z
                    | (w - z)
                    | (w - LEAST_W_BITS)
                    | (INFINITY_BITS - 1 - w);
        }
        return signs >= 0;
    }

    private void classify(VertexPlan plan, int first, int end) {
        int depthPlanes = plan.state.rasterization().depthClipping().clip() ? NEAR | FAR : 0;
        for (int i = first; i < end; i++) {
            codes[i] = code(
                    plan.transforms[0],
                    depthPlanes,
                    number(VertexRecord.POSITION, i),
                    number(VertexRecord.POSITION + 1, i),
                    number(VertexRecord.POSITION + 2, i),
                    number(VertexRecord.POSITION + 3, i));
        }
    }

    private static int code(ViewportTransform transform, int depthPlanes, double x, double y, double z, double w) {
        if (!Double.isFinite(x + y + z + w)) {
            return NOT_FINITE;
        }
        boolean far = Math.abs(x) > transform.guardX * w || Math.abs(y) > transform.guardY * w;
        return (x < -w ? LEFT : 0)
                | (x > w ? RIGHT : 0)
                | (y < -w ? TOP : 0)
                | (y > w ? BOTTOM : 0)
                | (((z < transform.near * w ? NEAR : 0) | (z > w ? FAR : 0)) & depthPlanes)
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
