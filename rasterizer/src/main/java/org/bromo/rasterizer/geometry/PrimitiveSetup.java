package org.bromo.rasterizer.geometry;

import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Rect;
import org.jspecify.annotations.Nullable;

/**
 * Writes the {@link PrimitiveRecord} of one primitive at a time, and bins the triangles that cover it. It sets up plain
 * triangles and points itself. {@link LineSetup}, {@link PolygonSetup} and {@link Rebasing} build on its steps.
 */
final class PrimitiveSetup {
    private static final int ONE = ViewportTransform.ONE;

    private final Binner binner;
    private final ShadedVertices vertices;

    private int recordBytes;
    private @Nullable DepthBias bias;
    private boolean provokingLast;
    private int firstSample;
    private boolean oneSample;

    /** Whether no fragment can tell a whole parallelogram from its two triangles, by its samples or by its lane. */
    private boolean keepsParallelograms;

    // These describe the current primitive.
    private int firstVertex;
    private int secondVertex;
    private int thirdVertex;
    private int id;
    private int context;
    private boolean front;
    private boolean cut;

    // These bound the pixels that the current triangle may cover.
    private int left;
    private int top;
    private int right;
    private int bottom;

    /** The slope along x of the second corner's screen-space weight. The next three fields are the other slopes. */
    private double secondX;

    private double secondY;
    private double thirdX;
    private double thirdY;

    PrimitiveSetup(Binner binner, ShadedVertices vertices) {
        this.binner = binner;
        this.vertices = vertices;
    }

    void begin(VertexPlan plan) {
        recordBytes = 4
                * (plan.coverageMode == CoverageMode.SMOOTH
                        ? PrimitiveRecord.SMOOTH_LINE_WORDS
                        : PrimitiveRecord.WORDS);
        bias = plan.bias;
        provokingLast = plan.state.rasterization().provokingLast();
        firstSample = plan.firstSample;
        oneSample = plan.state.multisample().samples() == 1;
        Shader shader = plan.state.shaders().get(Stage.FRAGMENT);
        keepsParallelograms = oneSample
                && (shader == null
                        || !(shader.properties().hasSideEffects()
                                || shader.properties().has(ShaderProperty.USES_SUBGROUPS)));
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

    /** Whether clipping cut the current primitive. */
    boolean wasCut() {
        return cut;
    }

    /** Returns twice the signed area. */
    static long area(int x0, int y0, int x1, int y1, int x2, int y2) {
        return (long) (x1 - x0) * (y2 - y0) - (long) (x2 - x0) * (y1 - y0);
    }

    static long area(ClipVertex a, ClipVertex b, ClipVertex c) {
        return area(a.x, a.y, b.x, b.y, c.x, c.y);
    }

    /** Finds the pixels with a sample in a triangle's bounding box, and returns whether there are any. */
    boolean bound(int x0, int y0, int x1, int y1, int x2, int y2, Rect limits) {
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

    /** Returns a triangle's depth bias, and sets the slopes of its weights. */
    double depthBias(ClipVertex a, ClipVertex b, ClipVertex c, long area) {
        setSlopes(a, b, c, area);
        return bias == null ? 0 : bias.offset(slopeX(a.z, b.z, c.z), slopeY(a.z, b.z, c.z), a.z, b.z, c.z);
    }

    void setSlopes(ClipVertex a, ClipVertex b, ClipVertex c, long area) {
        double scale = (double) ONE / area;
        secondX = (c.y - a.y) * scale;
        secondY = (a.x - c.x) * scale;
        thirdX = (a.y - b.y) * scale;
        thirdY = (b.x - a.x) * scale;
    }

    /** Sets the slopes of the weights for a line, whose values change only along it. */
    void setLineSlopes(ClipVertex a, ClipVertex b) {
        double dx = b.x - a.x;
        double dy = b.y - a.y;
        double square = dx * dx + dy * dy;
        secondX = dx * ONE / square;
        secondY = dy * ONE / square;
        thirdX = 0;
        thirdY = 0;
    }

    /** Sets a record's {@link PrimitiveRecord#LINE_SHAPE}. */
    void setLineShape(int record, double... shape) {
        for (int i = 0; i < shape.length; i++) {
            Native.putFloat(binner.address(record) + 4L * (PrimitiveRecord.LINE_SHAPE + i), (float) shape[i]);
        }
    }

    /**
     * Sets up a point (Vulkan, "Basic Point Rasterization").
     *
     * @param sprite whether it is a point primitive, whose weights' planes are free to hold the point coordinates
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

    /** Bins the parallelogram that two sides span from a corner, whole or as two triangles. */
    void parallelogram(int record, int x, int y, int ux, int uy, int vx, int vy, Rect limits) {
        long area = area(0, 0, ux, uy, vx, vy);
        int farX = x + ux + vx;
        int farY = y + uy + vy;
        if (keepsParallelograms) {
            int leastX = x + Math.min(ux, 0) + Math.min(vx, 0);
            int leastY = y + Math.min(uy, 0) + Math.min(vy, 0);
            if (area != 0 && bound(leastX, leastY, x, y, x - leastX + farX, y - leastY + farY, limits)) {
                bin(
                        record | Chunk.PARALLELOGRAM,
                        1,
                        x,
                        y,
                        x + (area > 0 ? ux : vx),
                        y + (area > 0 ? uy : vy),
                        farX,
                        farY);
            }
            return;
        }
        if (area != 0 && bound(x, y, x + ux, y + uy, farX, farY, limits)) {
            bin(record, area, x, y, x + ux, y + uy, farX, farY);
        }
        if (area != 0 && bound(x, y, farX, farY, x + vx, y + vy, limits)) {
            bin(record, area, x, y, farX, farY, x + vx, y + vy);
        }
    }

    /** Writes a record with the planes through three corners, whose slopes must be set, and returns its offset. */
    int record(ClipVertex a, ClipVertex b, ClipVertex c, double depthOffset) {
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

    static void setOrigin(long record, ClipVertex origin) {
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

    double slopeX(double a, double b, double c) {
        return (b - a) * secondX + (c - a) * thirdX;
    }

    double slopeY(double a, double b, double c) {
        return (b - a) * secondY + (c - a) * thirdY;
    }

    static void plane(long address, double atOrigin, double slopeX, double slopeY) {
        Native.putFloat(address, (float) atOrigin);
        Native.putFloat(address + 4, (float) slopeX);
        Native.putFloat(address + 8, (float) slopeY);
    }

    /** Bins a triangle, with the box that {@link #bound} last found and its corners in clockwise order. */
    void bin(int record, long area, int x0, int y0, int x1, int y1, int x2, int y2) {
        long second = Binner.pair(x1, y1);
        long third = Binner.pair(x2, y2);
        long box = Binner.box(left, top, right, bottom);
        binner.add(Binner.pair(x0, y0), area > 0 ? second : third, area > 0 ? third : second, record, context, box);
    }
}
