package org.bromo.rasterizer.geometry;

import java.util.Objects;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.geometry.Rebasing.Plane;
import org.bromo.rasterizer.state.Rect;
import org.jspecify.annotations.Nullable;

/** Writes each visible primitive's {@link PrimitiveRecord}, and bins the triangles that cover it. */
final class PrimitiveSetup {
    private static final int ONE = ViewportTransform.ONE;
    private static final int NO_RECORD = -1;

    private final Binner binner;
    private final ShadedVertices vertices;
    private final Rebasing rebasing;

    /** The corners through which the planes of a rebased primitive go. */
    private final ClipVertex[] basis = new ClipVertex[3];

    private @Nullable StageLinkage linkage;
    private int recordBytes;
    private @Nullable DepthBias bias;
    private boolean provokingLast;
    private int firstSample;
    private boolean oneSample;

    // The primitive at hand.
    private int firstVertex;
    private int secondVertex;
    private int thirdVertex;
    private int id;
    private int context;
    private boolean front;
    private boolean cut;

    // The pixels that the triangle at hand may cover.
    private int left;
    private int top;
    private int right;
    private int bottom;

    /** How the screen-space weights of a second and a third corner change with x and y. */
    private double secondX;

    private double secondY;
    private double thirdX;
    private double thirdY;

    PrimitiveSetup(Binner binner, ShadedVertices vertices) {
        this.binner = binner;
        this.vertices = vertices;
        rebasing = new Rebasing(binner, vertices);
    }

    void begin(VertexPlan plan) {
        recordBytes = 4 * (LineSetup.areSmooth(plan.state) ? PrimitiveRecord.SMOOTH_LINE_WORDS : PrimitiveRecord.WORDS);
        linkage = plan.linkage;
        bias = plan.bias;
        provokingLast = plan.state.rasterization().provokingLast();
        firstSample = plan.firstSample;
        oneSample = plan.state.multisample().samples() == 1;
    }

    /** Sets what all parts of one primitive share. */
    void describe(int a, int b, int c, int primitiveId, int primitiveContext, boolean frontFacing, boolean wasCut) {
        firstVertex = vertices.record(a);
        secondVertex = vertices.record(b);
        thirdVertex = vertices.record(c);
        id = primitiveId;
        context = primitiveContext;
        front = frontFacing;
        cut = wasCut;
    }

    /** Twice the signed area. */
    static long area(int x0, int y0, int x1, int y1, int x2, int y2) {
        return (long) (x1 - x0) * (y2 - y0) - (long) (x2 - x0) * (y1 - y0);
    }

    static long area(ClipVertex a, ClipVertex b, ClipVertex c) {
        return area(a.x, a.y, b.x, b.y, c.x, c.y);
    }

    /** Finds the pixels with a sample in a triangle's bounding box, and returns whether there are any. */
    private boolean bound(int x0, int y0, int x1, int y1, int x2, int y2, Rect limits) {
        left = Math.max((Math.min(x0, Math.min(x1, x2)) + firstSample - 1) >> 8, limits.x());
        right = Math.min((Math.max(x0, Math.max(x1, x2)) - firstSample) >> 8, limits.x() + limits.width() - 1);
        top = Math.max((Math.min(y0, Math.min(y1, y2)) + firstSample - 1) >> 8, limits.y());
        bottom = Math.min((Math.max(y0, Math.max(y1, y2)) - firstSample) >> 8, limits.y() + limits.height() - 1);
        return ((right - left) | (bottom - top)) >= 0;
    }

    void triangle(ClipVertex a, ClipVertex b, ClipVertex c, long area, Rect limits) {
        if (bound(a.x, a.y, b.x, b.y, c.x, c.y, limits)) {
            int record = record(a, b, c, depthBias(a, b, c, area));
            bin(record, area, a.x, a.y, b.x, b.y, c.x, c.y);
        }
    }

    /**
     * Sets up a fan of triangles that share one rebased record.
     *
     * @param origin the visible point that is nearest to the eye
     */
    void polygon(ClipVertex[] corners, int count, long area, ClipVertex origin, Rect limits) {
        double offset = depthBias(corners, count);
        // Within a snapping error of the horizon, one plane of 1/w may not stay positive at all corners.
        boolean shared = true;
        for (int i = 0; i < count; i++) {
            shared &= inverseW(corners[i]).value() > 0;
        }
        int record = NO_RECORD;
        for (int i = 2; i < count; i++) {
            ClipVertex a = corners[0];
            ClipVertex b = corners[i - 1];
            ClipVertex c = corners[i];
            long part = area(a, b, c);
            // Snapping can turn a sliver of the fan over, onto pixels that its neighbours cover.
            if (Long.signum(part) != Long.signum(area) || !bound(a.x, a.y, b.x, b.y, c.x, c.y, limits)) {
                continue;
            }
            if (!shared) {
                setBasis(a, b, c);
                setSlopes(a, b, c, part);
                record = rebasedRecord(basis, basis.length, origin, offset);
            } else if (record == NO_RECORD) {
                record = rebasedRecord(corners, count, origin, offset);
            }
            bin(record, part, a.x, a.y, b.x, b.y, c.x, c.y);
        }
    }

    /** Also makes the polygon's largest triangle the basis, since snapping bends its planes the least. */
    double depthBias(ClipVertex[] corners, int count) {
        long largest = 0;
        for (int k = 2; k < count; k++) {
            for (int j = 1; j < k; j++) {
                for (int i = 0; i < j; i++) {
                    long area = area(corners[i], corners[j], corners[k]);
                    if (Math.abs(area) > Math.abs(largest)) {
                        largest = area;
                        setBasis(corners[i], corners[j], corners[k]);
                    }
                }
            }
        }
        return depthBias(basis[0], basis[1], basis[2], largest);
    }

    private void setBasis(ClipVertex a, ClipVertex b, ClipVertex c) {
        basis[0] = a;
        basis[1] = b;
        basis[2] = c;
    }

    /** Also sets the slopes of the triangle's weights. */
    private double depthBias(ClipVertex a, ClipVertex b, ClipVertex c, long area) {
        setSlopes(a, b, c, area);
        return bias == null ? 0 : bias.offset(slopeX(a.z, b.z, c.z), slopeY(a.z, b.z, c.z), a.z, b.z, c.z);
    }

    private void setSlopes(ClipVertex a, ClipVertex b, ClipVertex c, long area) {
        double scale = (double) ONE / area;
        secondX = (c.y - a.y) * scale;
        secondY = (a.x - c.x) * scale;
        thirdX = (a.y - b.y) * scale;
        thirdY = (b.x - a.x) * scale;
    }

    /** Returns the record of a line, along which alone its values change. */
    int lineRecord(ClipVertex a, ClipVertex b, double depthOffset) {
        double dx = b.x - a.x;
        double dy = b.y - a.y;
        double square = dx * dx + dy * dy;
        secondX = dx * ONE / square;
        secondY = dy * ONE / square;
        thirdX = 0;
        thirdY = 0;
        if (cut || Rebasing.isNeeded(a, b, a)) {
            setBasis(a, b, a);
            return rebasedRecord(basis, 2, ClipVertex.nearest(basis, 2), depthOffset);
        }
        return record(a, b, a, depthOffset);
    }

    /** Sets a record's {@link PrimitiveRecord#LINE_SHAPE}. */
    void setLineShape(int record, double... shape) {
        for (int i = 0; i < shape.length; i++) {
            Native.putFloat(binner.address(record) + 4L * (PrimitiveRecord.LINE_SHAPE + i), (float) shape[i]);
        }
    }

    /**
     * @param sprite whether it has one vertex, so that its weights' planes are free to hold the point coordinates
     */
    void point(ClipVertex centre, float size, boolean sprite, double depthOffset, Rect limits) {
        secondX = 0;
        secondY = 0;
        thirdX = 0;
        thirdY = 0;
        int record = record(centre, centre, centre, depthOffset);
        if (sprite) {
            long weights = binner.address(record) + 4 * PrimitiveRecord.WEIGHTS;
            plane(weights, 0.5, 1.0 / size, 0);
            plane(weights + 12, 0.5, 0, 1.0 / size);
        }
        int half = ViewportTransform.snap(size * (ONE / 2.0));
        if (oneSample && 2 * half <= Chunk.MASK_SIZE * ONE) {
            smallSquare(record, centre.x - half, centre.y - half, 2 * half, limits);
        } else {
            parallelogram(record, centre.x - half, centre.y - half, 2 * half, 0, 0, 2 * half, limits);
        }
    }

    /** Under the top-left rule a square covers the whole of its box, less the samples on its far edges. */
    private void smallSquare(int record, int x, int y, int side, Rect limits) {
        if (bound(x, y, x, y, x + side - 1, y + side - 1, limits)) {
            binner.addBlock(record, context, Binner.box(left, top, right, bottom));
        }
    }

    /** From a corner, along two sides. */
    void parallelogram(int record, int x, int y, int ux, int uy, int vx, int vy, Rect limits) {
        long area = area(0, 0, ux, uy, vx, vy);
        int farX = x + ux + vx;
        int farY = y + uy + vy;
        if (area != 0 && bound(x, y, x + ux, y + uy, farX, farY, limits)) {
            bin(record, area, x, y, x + ux, y + uy, farX, farY);
        }
        if (area != 0 && bound(x, y, farX, farY, x + vx, y + vy, limits)) {
            bin(record, area, x, y, farX, farY, x + vx, y + vy);
        }
    }

    private int record(ClipVertex a, ClipVertex b, ClipVertex c, double depthOffset) {
        int offset = binner.record(recordBytes);
        long record = binner.address(offset);
        setOrigin(record, a);
        planeThrough(record + 4 * PrimitiveRecord.INVERSE_W, a.inverseW, b.inverseW, c.inverseW);
        long weights = record + 4 * PrimitiveRecord.WEIGHTS;
        planeThrough(weights, a.second * a.inverseW, b.second * b.inverseW, c.second * c.inverseW);
        planeThrough(weights + 12, a.third * a.inverseW, b.third * b.inverseW, c.third * c.inverseW);
        identify(record, firstVertex, secondVertex, thirdVertex, provokingLast);
        plane(record + 4 * PrimitiveRecord.DEPTH, a.z + depthOffset, slopeX(a.z, b.z, c.z), slopeY(a.z, b.z, c.z));
        Native.putInt(record + 4 * PrimitiveRecord.FRONT_FACING, front ? -1 : 0);
        Native.putInt(record + 4 * PrimitiveRecord.ID, id);
        Native.putInt(record + 4 * PrimitiveRecord.LAYER, Chunk.layer(context));
        return offset;
    }

    /**
     * Returns a record with the planes through the {@link #basis}, taken from another origin and with new vertices.
     *
     * @param corners those of the area in which the record is used
     */
    private int rebasedRecord(ClipVertex[] corners, int count, ClipVertex preferred, double depthOffset) {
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
        int offset = record(a, b, c, depthOffset);
        long record = binner.address(offset);
        setOrigin(record, origin);
        plane(record + 4 * PrimitiveRecord.INVERSE_W, inverseW.value(), inverseW.slopeX(), inverseW.slopeY());
        Plane depth = planeFrom(origin, a.z, b.z, c.z);
        plane(record + 4 * PrimitiveRecord.DEPTH, depth.value() + depthOffset, depth.slopeX(), depth.slopeY());
        rebasing.replaceVertices(
                offset,
                Objects.requireNonNull(linkage),
                inverseW,
                planeFrom(origin, a.second * a.inverseW, b.second * b.inverseW, c.second * c.inverseW),
                planeFrom(origin, a.third * a.inverseW, b.third * b.inverseW, c.third * c.inverseW),
                step);
        return offset;
    }

    private Plane inverseW(ClipVertex origin) {
        return planeFrom(origin, basis[0].inverseW, basis[1].inverseW, basis[2].inverseW);
    }

    /** The plane with these values at the corners of the {@link #basis}. */
    private Plane planeFrom(ClipVertex origin, double a, double b, double c) {
        double slopeX = slopeX(a, b, c);
        double slopeY = slopeY(a, b, c);
        return new Plane(
                a + (slopeX * (origin.x - basis[0].x) + slopeY * (origin.y - basis[0].y)) / ONE, slopeX, slopeY);
    }

    private static void setOrigin(long record, ClipVertex origin) {
        Native.putFloat(record + 4 * PrimitiveRecord.ORIGIN, origin.x * (1f / ONE));
        Native.putFloat(record + 4 * PrimitiveRecord.ORIGIN + 4, origin.y * (1f / ONE));
    }

    static void identify(long record, int first, int second, int third, boolean provokingLast) {
        Native.putInt(record + 4 * PrimitiveRecord.VERTICES, first);
        Native.putInt(record + 4 * PrimitiveRecord.VERTICES + 4, second);
        Native.putInt(record + 4 * PrimitiveRecord.VERTICES + 8, third);
        Native.putInt(record + 4 * PrimitiveRecord.PROVOKING, provokingLast ? third : first);
    }

    private void planeThrough(long address, double a, double b, double c) {
        plane(address, a, slopeX(a, b, c), slopeY(a, b, c));
    }

    private double slopeX(double a, double b, double c) {
        return (b - a) * secondX + (c - a) * thirdX;
    }

    private double slopeY(double a, double b, double c) {
        return (b - a) * secondY + (c - a) * thirdY;
    }

    static void plane(long address, double atOrigin, double slopeX, double slopeY) {
        Native.putFloat(address, (float) atOrigin);
        Native.putFloat(address + 4, (float) slopeX);
        Native.putFloat(address + 8, (float) slopeY);
    }

    private void bin(int record, long area, int x0, int y0, int x1, int y1, int x2, int y2) {
        long second = Binner.pair(x1, y1);
        long third = Binner.pair(x2, y2);
        long box = Binner.box(left, top, right, bottom);
        binner.add(Binner.pair(x0, y0), area > 0 ? second : third, area > 0 ? third : second, record, context, box);
    }
}
