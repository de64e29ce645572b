package org.bromo.rasterizer.geometry;

import java.util.Objects;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the interpolation of large and clipped primitives precise.
 *
 * <p>The fragment stage adds two weighted differences to a first vertex's value, in floats. On a ground plane that
 * vertex may be 10,000 units from a pixel that is a thousandth of a unit wide, and the sum then cancels to noise. So such
 * a primitive gets three new vertex records, computed in doubles. The first holds the values at the visible point that is
 * nearest to the eye, and the others hold those values after a step along x and along y. What the floats lose then grows
 * with the distance from that point in pixels, which the viewport bounds.
 */
final class Rebasing {
    private static final int ONE = ViewportTransform.ONE;

    /** The error of plain interpolation is about 2^-22 pixel for each pixel of extent, times the ratio of the w's. */
    private static final double PRECISE_EXTENT = 0x1p14 * ONE;

    /** Triangles with a coverage mask are smaller than this, so their setup need not check for rebasing. */
    private static final int SMALL_EXTENT = 2 * Chunk.MASK_SIZE * ONE;

    /** A value that is linear on the screen, as seen from the new origin. The slopes are per pixel. */
    record Plane(double value, double slopeX, double slopeY) {
        /** Returns the tangent plane, at the origin, of this plane divided by another. */
        Plane over(Plane divisor) {
            double quotient = value / divisor.value;
            return new Plane(
                    quotient,
                    (slopeX - quotient * divisor.slopeX) / divisor.value,
                    (slopeY - quotient * divisor.slopeY) / divisor.value);
        }

        Plane times(double factor) {
            return new Plane(value * factor, slopeX * factor, slopeY * factor);
        }
    }

    /** The three corners through which the planes of the current primitive go. */
    final ClipVertex[] basis = new ClipVertex[3];

    private final PrimitiveSetup setup;
    private final Binner binner;
    private final ShadedVertices vertices;
    private final long[] originals = new long[3];
    private final long[] copies = new long[3];
    private @Nullable StageLinkage currentLinkage;

    Rebasing(PrimitiveSetup setup, Binner binner, ShadedVertices vertices) {
        this.setup = setup;
        this.binner = binner;
        this.vertices = vertices;
    }

    void begin(StageLinkage linkage) {
        currentLinkage = linkage;
    }

    /** Returns the greatest distance along an axis from a first corner to the other two. */
    static int extent(int x0, int y0, int x1, int y1, int x2, int y2) {
        return Math.max(Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0)), Math.max(Math.abs(x2 - x0), Math.abs(y2 - y0)));
    }

    /** Whether a primitive that clipping did not cut needs rebasing, given its {@link #extent} and each corner's 1/w. */
    static boolean isNeeded(int extent, double a, double b, double c) {
        return extent > SMALL_EXTENT
                && extent * Math.max(a, Math.max(b, c)) > PRECISE_EXTENT * Math.min(a, Math.min(b, c));
    }

    static boolean isNeeded(ClipVertex a, ClipVertex b, ClipVertex c) {
        return isNeeded(extent(a.x, a.y, b.x, b.y, c.x, c.y), a.inverseW, b.inverseW, c.inverseW);
    }

    void setBasis(ClipVertex a, ClipVertex b, ClipVertex c) {
        basis[0] = a;
        basis[1] = b;
        basis[2] = c;
    }

    /** Returns a rebased record for a line, whose slopes must have been set. */
    int lineRecord(ClipVertex a, ClipVertex b, double depthOffset) {
        setBasis(a, b, a);
        return record(basis, 2, ClipVertex.nearest(basis, 2), depthOffset);
    }

    /**
     * Returns a record with the planes through the {@link #basis}, taken from another origin and with new vertices.
     *
     * @param corners the corners of the area in which the record is used
     */
    int record(ClipVertex[] corners, int count, ClipVertex preferred, double depthOffset) {
        // Snapping can put the preferred point far outside a sliver, as the sliver's planes see it.
        double agreement = inverseW(preferred).value() / preferred.inverseW;
        ClipVertex origin = agreement > 0.5 && agreement < 2 ? preferred : ClipVertex.nearest(basis, basis.length);
        Plane inverseW = inverseW(origin);
        double step = 0;
        for (int i = 0; i < count; i++) {
            double distance = (Math.abs(corners[i].x - origin.x) + Math.abs(corners[i].y - origin.y)) / (double) ONE;
            step = Math.max(step, (distance + 1) * inverseW.value() / corners[i].inverseW);
        }
        ClipVertex a = basis[0];
        ClipVertex b = basis[1];
        ClipVertex c = basis[2];
        int offset = setup.record(a, b, c, depthOffset);
        long record = binner.address(offset);
        PrimitiveSetup.setOrigin(record, origin);
        PrimitiveSetup.plane(
                record + 4 * PrimitiveRecord.INVERSE_W, inverseW.value(), inverseW.slopeX(), inverseW.slopeY());
        Plane depth = planeFrom(origin, a.z, b.z, c.z);
        PrimitiveSetup.plane(
                record + 4 * PrimitiveRecord.DEPTH, depth.value() + depthOffset, depth.slopeX(), depth.slopeY());
        replaceVertices(
                offset,
                Objects.requireNonNull(currentLinkage),
                inverseW,
                planeFrom(origin, a.second * a.inverseW, b.second * b.inverseW, c.second * c.inverseW),
                planeFrom(origin, a.third * a.inverseW, b.third * b.inverseW, c.third * c.inverseW),
                step);
        return offset;
    }

    Plane inverseW(ClipVertex origin) {
        return planeFrom(origin, basis[0].inverseW, basis[1].inverseW, basis[2].inverseW);
    }

    /** Returns the plane that has these values at the corners of the {@link #basis}. */
    private Plane planeFrom(ClipVertex origin, double a, double b, double c) {
        double slopeX = setup.slopeX(a, b, c);
        double slopeY = setup.slopeY(a, b, c);
        return new Plane(
                a + (slopeX * (origin.x - basis[0].x) + slopeY * (origin.y - basis[0].y)) / ONE, slopeX, slopeY);
    }

    /**
     * Gives a primitive's record its new vertices, and the planes of their weights.
     *
     * @param second the plane of the original second vertex's weight, divided by w
     * @param third the same plane for the third vertex
     * @param step the length of both steps, in pixels. It must keep the new weights at about 1 or less, since they
     *     magnify the rounding of the new vertices.
     */
    private void replaceVertices(
            int offset, StageLinkage linkage, Plane inverseW, Plane second, Plane third, double step) {
        int first = binner.vertexRecords(3 * vertices.recordBytes) - linkage.skippedBytes;
        long record = binner.address(offset);
        for (int i = 0; i < 3; i++) {
            long field = record + 4L * (PrimitiveRecord.VERTICES + i);
            originals[i] = binner.address(Native.getInt(field));
            Native.putInt(field, first + i * vertices.recordBytes);
            copies[i] = binner.address(Native.getInt(field));
        }
        double slope = inverseW.value / step;
        PrimitiveSetup.plane(record + 4 * PrimitiveRecord.WEIGHTS, 0, slope, 0);
        PrimitiveSetup.plane(record + 4 * PrimitiveRecord.WEIGHTS + 12, 0, 0, slope);
        write(linkage.perspectiveWords, second.over(inverseW), third.over(inverseW), step);
        if (linkage.linearWords.length > 0) {
            // Without perspective, the fragment stage multiplies each weight by its vertex's w.
            long w = 4 * (VertexRecord.POSITION + 3);
            write(
                    linkage.linearWords,
                    second.times(Native.getFloat(originals[1] + w)),
                    third.times(Native.getFloat(originals[2] + w)),
                    step);
            Native.putFloat(copies[1] + w, (float) (1 / inverseW.value));
            Native.putFloat(copies[2] + w, (float) (1 / inverseW.value));
        }
    }

    private void write(int[] words, Plane second, Plane third, double step) {
        for (int word : words) {
            long field = 4L * word;
            double value = Native.getFloat(originals[0] + field);
            double toSecond = Native.getFloat(originals[1] + field) - value;
            double toThird = Native.getFloat(originals[2] + field) - value;
            float atOrigin = (float) (value + second.value * toSecond + third.value * toThird);
            double alongX = second.slopeX * toSecond + third.slopeX * toThird;
            double alongY = second.slopeY * toSecond + third.slopeY * toThird;
            Native.putFloat(copies[0] + field, atOrigin);
            Native.putFloat(copies[1] + field, (float) (atOrigin + step * alongX));
            Native.putFloat(copies[2] + field, (float) (atOrigin + step * alongY));
        }
    }
}
