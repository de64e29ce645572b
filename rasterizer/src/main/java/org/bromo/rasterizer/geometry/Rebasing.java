package org.bromo.rasterizer.geometry;

import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jdk.Native;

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
    /** The error of plain interpolation is about 2^-22 pixel for each pixel of extent, times the ratio of the w's. */
    private static final double PRECISE_EXTENT = 0x1p14 * ViewportTransform.ONE;

    /** Triangles with a coverage mask lie below this extent, so their setup need not ask. */
    private static final int SMALL_EXTENT = 2 * Chunk.MASK_SIZE * ViewportTransform.ONE;

    /** A value that is linear on the screen, as seen from the new origin. The slopes are per pixel. */
    record Plane(double value, double slopeX, double slopeY) {
        /** The tangent plane, at the origin, of this plane divided by another. */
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

    private final Binner binner;
    private final ShadedVertices vertices;
    private final long[] originals = new long[3];
    private final long[] copies = new long[3];

    Rebasing(Binner binner, ShadedVertices vertices) {
        this.binner = binner;
        this.vertices = vertices;
    }

    /** The greatest distance along an axis from a first corner to the other two. */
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

    /**
     * Gives a primitive's record its new vertices, and the planes of their weights.
     *
     * @param second the plane of the original second vertex's weight, divided by w; {@code third} likewise
     * @param step the length of both steps, in pixels. It must keep the new weights at about 1 or less, since they
     *     magnify the rounding of the new vertices.
     */
    void replaceVertices(int offset, StageLinkage linkage, Plane inverseW, Plane second, Plane third, double step) {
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
