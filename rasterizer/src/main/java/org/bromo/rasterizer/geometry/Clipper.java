package org.bromo.rasterizer.geometry;

import org.bromo.pipeline.abi.VertexRecord;

/**
 * Cuts a line or a triangle at the planes that its vertices lie outside. A new corner is always found from the inner
 * end of its edge, so two triangles that share the edge agree on it.
 */
final class Clipper {
    private static final int PLANES = Integer.bitCount(ShadedVertices.CLIP_PLANES);

    /** Rounding can make a polygon a little concave, and a plane then adds more than one corner. */
    private static final int MAX_CORNERS = 4 * PLANES;

    ClipVertex[] corners = new ClipVertex[MAX_CORNERS];

    /** Whether a plane went through the last primitive. */
    boolean hasCut;

    private final ShadedVertices vertices;
    private final ClipVertex[] pool = new ClipVertex[2 * MAX_CORNERS];
    private final int[] sources = new int[3];
    private ClipVertex[] spare = new ClipVertex[MAX_CORNERS];
    private int made;
    private double sideX;
    private double sideY;
    private double near;

    Clipper(ShadedVertices vertices) {
        this.vertices = vertices;
        for (int i = 0; i < pool.length; i++) {
            pool[i] = new ClipVertex();
        }
    }

    /**
     * Clips a primitive, leaves the result projected in {@link #corners}, and returns how many corners it has.
     *
     * @param count how many vertices the primitive has: 1, 2 or 3
     * @param planes the clip code of the planes to cut at
     * @param guardBand whether the sides are those of the guard band, and not those of the viewport
     */
    int clip(int count, int a, int b, int c, int planes, ViewportTransform transform, boolean guardBand) {
        sources[0] = a;
        sources[1] = b;
        sources[2] = c;
        sideX = guardBand ? transform.guardX : 1;
        sideY = guardBand ? transform.guardY : 1;
        near = transform.near;
        made = 0;
        for (int i = 0; i < count; i++) {
            ClipVertex corner = pool[made++];
            corner.clipX = vertices.number(VertexRecord.POSITION, sources[i]);
            corner.clipY = vertices.number(VertexRecord.POSITION + 1, sources[i]);
            corner.clipZ = vertices.number(VertexRecord.POSITION + 2, sources[i]);
            corner.clipW = vertices.number(VertexRecord.POSITION + 3, sources[i]);
            corner.second = i == 1 ? 1 : 0;
            corner.third = i == 2 ? 1 : 0;
            corners[i] = corner;
        }
        int left = count;
        for (int rest = planes; rest != 0 && left >= count; rest &= rest - 1) {
            left = cut(left, count == 3, Integer.lowestOneBit(rest));
        }
        hasCut = made > count;
        for (int i = 0; i < left; i++) {
            if (!(corners[i].clipW > 0)) {
                return 0;
            }
            corners[i].project(transform);
        }
        return left < count ? 0 : left;
    }

    /** Does one step of the Sutherland-Hodgman algorithm, and returns how many corners are left. */
    private int cut(int count, boolean closed, int plane) {
        int kept = 0;
        for (int i = 0; i < count && kept + 2 <= MAX_CORNERS && made < pool.length; i++) {
            ClipVertex here = corners[i];
            ClipVertex next = corners[(i + 1) % count];
            double distance = distance(here, plane);
            double nextDistance = distance(next, plane);
            if (distance >= 0) {
                spare[kept++] = here;
            }
            if ((closed || i + 1 < count) && distance >= 0 != nextDistance >= 0) {
                ClipVertex crossing = pool[made++];
                if (distance >= 0) {
                    crossing.interpolate(here, next, distance / (distance - nextDistance));
                } else {
                    crossing.interpolate(next, here, nextDistance / (nextDistance - distance));
                }
                spare[kept++] = crossing;
            }
        }
        ClipVertex[] old = corners;
        corners = spare;
        spare = old;
        return kept;
    }

    private double distance(ClipVertex corner, int plane) {
        return switch (plane) {
            case ShadedVertices.LEFT -> sideX * corner.clipW + corner.clipX;
            case ShadedVertices.RIGHT -> sideX * corner.clipW - corner.clipX;
            case ShadedVertices.TOP -> sideY * corner.clipW + corner.clipY;
            case ShadedVertices.BOTTOM -> sideY * corner.clipW - corner.clipY;
            case ShadedVertices.NEAR -> corner.clipZ - near * corner.clipW;
            case ShadedVertices.FAR -> corner.clipW - corner.clipZ;
            case ShadedVertices.BEHIND -> corner.clipW - ShadedVertices.LEAST_W;
            default ->
                number(
                        corner,
                        VertexRecord.CLIP_DISTANCES
                                + Integer.numberOfTrailingZeros(plane / ShadedVertices.FIRST_CLIP_DISTANCE));
        };
    }

    /** Interpolates a float of the {@link VertexRecord} at a corner of the last primitive. */
    double number(ClipVertex corner, int word) {
        if (corner.second == 0 && corner.third == 0) {
            return vertices.number(word, sources[0]);
        }
        return (1 - corner.second - corner.third) * vertices.number(word, sources[0])
                + corner.second * vertices.number(word, sources[1])
                + corner.third * vertices.number(word, sources[2]);
    }
}
