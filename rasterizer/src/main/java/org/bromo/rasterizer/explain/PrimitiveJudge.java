package org.bromo.rasterizer.explain;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.trace.Miss.Reason;
import org.bromo.pipeline.trace.PrimitiveTrace;
import org.bromo.pipeline.trace.Subject;
import org.bromo.rasterizer.geometry.DrawSlice;
import org.bromo.rasterizer.geometry.ShadedPrimitives;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.Viewport;

/**
 * Tells what keeps a primitive from the rasterizer, or from one pixel. It only gives reasons: whether a primitive has a
 * fragment is for the rasterizer to say.
 */
final class PrimitiveJudge {
    private static final int X = 0;
    private static final int Y = 1;
    private static final int Z = 2;
    private static final int W = 3;

    /** The pixels from the primitive to the centre of the pixel, which are 0 if it lies inside. */
    double distance;

    /** The depth of a triangle's plane at the pixel, or that of another primitive's first corner. */
    double depth;

    private final Rasterization state;
    private final List<Viewport> viewports;
    private final Shader last;
    private final double[][] clip = new double[3][4];

    /** The weights of the corners at the pixel, divided by w. */
    private final double[] weights = new double[3];

    private final ShadedPrimitives primitive;
    private final int corners;
    private Viewport viewport;

    PrimitiveJudge(DrawState draw, ShadedPrimitives primitives) {
        state = draw.rasterization();
        viewports = draw.viewports();
        last = draw.shaders().lastBeforeRasterization();
        primitive = primitives;
        viewport = viewports.getFirst();
        corners = primitives.corners();
    }

    /** Judges the current primitive, without regard to any pixel. */
    Reason judge() {
        Reason reason = load();
        if (reason == Reason.NONE) {
            reason = outside();
        }
        return reason != Reason.NONE || corners < 3 ? reason : facing();
    }

    /** Judges the current primitive, on the assumption that it has no fragment at the pixel. */
    Reason judge(Subject.Pixel pixel) {
        distance = Double.POSITIVE_INFINITY;
        Reason reason = load();
        if (reason != Reason.NONE) {
            return reason;
        }
        if (primitive.layer() != pixel.layer()) {
            return Reason.OTHER_LAYER;
        }
        double x = 2 * (pixel.x() + 0.5 - viewport.x()) / viewport.width() - 1;
        double y = 2 * (pixel.y() + 0.5 - viewport.y()) / viewport.height() - 1;
        measure(x, y);
        reason = outside();
        if (reason != Reason.NONE) {
            return reason;
        }
        if (corners > 1 && !(Math.abs(x) <= 1 && Math.abs(y) <= 1)) {
            return Reason.VIEWPORT;
        }
        if (corners == 3 && determinant() == 0) {
            return Reason.NO_AREA;
        }
        return distance > 0 || corners < 3 ? Reason.BESIDE : atPixel(pixel);
    }

    /** Whether the primitive is so near the pixel that it may have a fragment there. */
    boolean isNear() {
        boolean fills = corners == 3 && state.polygons().mode() == VK_POLYGON_MODE_FILL;
        return distance <= 1 + (fills ? 0 : Math.max(state.lines().width(), primitive.pointSize()));
    }

    private Reason load() {
        boolean finite = true;
        for (int corner = 0; corner < corners; corner++) {
            for (int axis = X; axis <= W; axis++) {
                clip[corner][axis] = primitive.value(VertexRecord.POSITION + axis, corner);
                finite &= Double.isFinite(clip[corner][axis]);
            }
        }
        boolean hasViewport = Integer.compareUnsigned(primitive.viewport(), viewports.size()) < 0;
        viewport = viewports.get(hasViewport ? primitive.viewport() : 0);
        return !finite ? Reason.NOT_FINITE : hasViewport ? Reason.NONE : Reason.NO_VIEWPORT;
    }

    /** Looks for a plane that all corners lie outside (Vulkan, "Primitive Clipping"). */
    private Reason outside() {
        if (allNegative(VertexRecord.CULL_DISTANCES, last.cullDistances())) {
            return Reason.CULL_DISTANCE;
        }
        if (allNegative(VertexRecord.CLIP_DISTANCES, last.clipDistances())) {
            return Reason.CLIP_DISTANCE;
        }
        Reason reason = all(at -> at[W] <= 0) ? Reason.BEHIND : Reason.NONE;
        if (reason == Reason.NONE && state.depthClipping().clip()) {
            reason = all(at -> at[Z] < near() * at[W]) ? Reason.NEAR : all(at -> at[Z] > at[W]) ? Reason.FAR : reason;
        }
        if (reason == Reason.NONE) {
            reason = all(at -> at[X] < -at[W]) ? Reason.LEFT : all(at -> at[X] > at[W]) ? Reason.RIGHT : reason;
        }
        if (reason == Reason.NONE) {
            reason = all(at -> at[Y] < -at[W]) ? Reason.ABOVE : all(at -> at[Y] > at[W]) ? Reason.BELOW : reason;
        }
        return reason;
    }

    private double near() {
        return state.depthClipping().negativeOneToOne() ? -1 : 0;
    }

    private boolean all(Predicate<double[]> test) {
        return test.test(clip[0]) && test.test(clip[Math.min(1, corners - 1)]) && test.test(clip[corners - 1]);
    }

    private boolean allNegative(int firstWord, int distances) {
        return distances > 0
                && IntStream.range(firstWord, firstWord + distances)
                        .anyMatch(word ->
                                IntStream.range(0, corners).noneMatch(corner -> primitive.value(word, corner) >= 0));
    }

    /** Since y points down, a positive area is clockwise (Vulkan, "Basic Polygon Rasterization"). */
    private Reason facing() {
        double area = determinant() * viewport.height();
        boolean front = area > 0 == state.polygons().frontIsClockwise();
        boolean culled = (state.polygons().cullMode() & (front ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT)) != 0;
        return area == 0 ? Reason.NO_AREA : culled ? Reason.CULLED : Reason.NONE;
    }

    /** Judges a triangle that holds the pixel's centre. */
    private Reason atPixel(Subject.Pixel pixel) {
        for (int i = 0; i < last.clipDistances(); i++) {
            int word = VertexRecord.CLIP_DISTANCES + i;
            if (!(interpolate(corner -> primitive.value(word, corner)) >= 0)) {
                return Reason.CLIP_DISTANCE;
            }
        }
        double z = interpolate(corner -> clip[corner][Z]);
        if (state.depthClipping().clip() && (z < near() || z > 1)) {
            return z > 1 ? Reason.FAR : Reason.NEAR;
        }
        if (facing() == Reason.CULLED) {
            return Reason.CULLED;
        }
        if (viewport.scissor().intersect(new Rect(pixel.x(), pixel.y(), 1, 1)).isEmpty()) {
            return Reason.SCISSOR;
        }
        return state.polygons().mode() == VK_POLYGON_MODE_FILL ? Reason.BESIDE : Reason.OUTLINE;
    }

    private double interpolate(IntToDoubleFunction value) {
        return weights[0] * value.applyAsDouble(0)
                + weights[1] * value.applyAsDouble(1)
                + weights[2] * value.applyAsDouble(2);
    }

    private double determinant() {
        return cofactor(0, Y, W) * clip[0][X] + cofactor(0, W, X) * clip[0][Y] + cofactor(0, X, Y) * clip[0][W];
    }

    private double cofactor(int corner, int first, int second) {
        double[] a = clip[(corner + 1) % 3];
        double[] b = clip[(corner + 2) % 3];
        return a[first] * b[second] - a[second] * b[first];
    }

    /**
     * Finds the distance and the depth at a point in normalised coordinates. A triangle's edges are taken in homogeneous
     * coordinates, which also works for one that reaches behind the eye.
     */
    private void measure(double x, double y) {
        double scaleX = viewport.width() / 2.0;
        double scaleY = viewport.height() / 2.0;
        double determinant = corners == 3 ? determinant() : 0;
        depth = windowDepth(clip[0][Z] / clip[0][W]);
        distance = 0;
        for (int corner = 0; determinant != 0 && corner < 3; corner++) {
            double a = cofactor(corner, Y, W) / determinant;
            double b = cofactor(corner, W, X) / determinant;
            weights[corner] = a * x + b * y + cofactor(corner, X, Y) / determinant;
            distance = Math.max(distance, -weights[corner] / length(a / scaleX, b / scaleY));
        }
        if (determinant != 0) {
            depth = windowDepth(interpolate(corner -> clip[corner][Z]));
        }
        if ((determinant == 0 || distance > 0) && all(at -> at[W] > 0)) {
            distance = Double.POSITIVE_INFINITY;
            for (int corner = 0; corner < corners; corner++) {
                double[] from = clip[corner];
                double[] to = clip[(corner + 1) % corners];
                distance = Math.min(
                        distance,
                        toSegment(
                                (from[X] / from[W] - x) * scaleX,
                                (from[Y] / from[W] - y) * scaleY,
                                (to[X] / to[W] - x) * scaleX,
                                (to[Y] / to[W] - y) * scaleY));
            }
        }
    }

    /** Returns the distance of the origin from a line segment. */
    private static double toSegment(double x, double y, double endX, double endY) {
        double dx = endX - x;
        double dy = endY - y;
        double along = dx == 0 && dy == 0 ? 0 : Math.clamp(-(x * dx + y * dy) / (dx * dx + dy * dy), 0, 1);
        return length(x + along * dx, y + along * dy);
    }

    private static double length(double x, double y) {
        return Math.sqrt(x * x + y * y);
    }

    private double windowDepth(double z) {
        return viewport.minDepth() + (z - near()) / (1 - near()) * (viewport.maxDepth() - viewport.minDepth());
    }

    /** Describes the primitive that was judged last. Its vertices have no traces yet. */
    PrimitiveTrace describe() {
        List<PrimitiveTrace.Corner> described = new ArrayList<>();
        for (int corner = 0; corner < corners; corner++) {
            double[] at = clip[corner];
            boolean projects = at[W] > 0 && Double.isFinite(at[X] + at[Y] + at[Z] + at[W]);
            described.add(new PrimitiveTrace.Corner(
                    floats(at),
                    projects
                            ? floats(
                                    viewport.x() + (at[X] / at[W] + 1) * viewport.width() / 2,
                                    viewport.y() + (at[Y] / at[W] + 1) * viewport.height() / 2,
                                    windowDepth(at[Z] / at[W]))
                            : List.of()));
        }
        DrawSlice slice = primitive.slice();
        return new PrimitiveTrace(
                slice.instance(),
                primitive.id(),
                described,
                Arrays.stream(slice.vertices(primitive.id()))
                        .mapToObj(index -> new PrimitiveTrace.Vertex(index, null))
                        .toList(),
                primitive.isGenerated());
    }

    private static List<Object> floats(double... numbers) {
        return Arrays.stream(numbers).<Object>mapToObj(each -> (float) each).toList();
    }
}
