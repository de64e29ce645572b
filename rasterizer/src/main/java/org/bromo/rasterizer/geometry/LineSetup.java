package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.KHRLineRasterization.VK_LINE_RASTERIZATION_MODE_BRESENHAM_KHR;
import static org.lwjgl.vulkan.KHRLineRasterization.VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_KHR;

import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Rect;

/**
 * Turns a line into parallelograms that cover its pixels: one, or one for each dash of a stipple (Vulkan, "Line
 * Segments" and "Line Stipple").
 */
final class LineSetup {
    private static final int ONE = ViewportTransform.ONE;
    private static final int HALF = ONE / 2;
    private static final float MAX_WIDTH = 64;
    private static final int PATTERN_BITS = 16;
    private static final int SOLID = (1 << PATTERN_BITS) - 1;

    /** This many dashes of a stippled line weigh as much in a chunk as one plain triangle. */
    private static final int DASHES_A_TRIANGLE = 8;

    /** Where in the stipple's pattern the next line begins, in pixels. */
    double phase;

    private final PrimitiveSetup setup;
    private final Rebasing rebasing;
    private int mode;
    private double width;
    private int pattern;
    private int factor;

    // These describe the current line. Its stipple counts from the start, and each step is one pixel long.
    private double startX;
    private double startY;
    private double stepX;
    private double stepY;

    /** The vector from the line's middle to one of its sides. */
    private double acrossX;

    private double acrossY;

    LineSetup(PrimitiveSetup setup, Rebasing rebasing) {
        this.rebasing = rebasing;
        this.setup = setup;
    }

    static CoverageMode coverageMode(Rasterization.Lines lines) {
        return switch (lines.mode()) {
            case VK_LINE_RASTERIZATION_MODE_BRESENHAM_KHR -> CoverageMode.WHOLE_PIXELS;
            case VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_KHR -> CoverageMode.SMOOTH;
            default -> CoverageMode.SAMPLES;
        };
    }

    /** Returns the {@link VertexPlan#weight} of one line, which grows with the dashes that it can have in an area. */
    static int weight(Rasterization.Lines lines, Rect area) {
        Rasterization.Stipple stipple = lines.stipple();
        if (stipple == null) {
            return 1;
        }
        int starts = Integer.bitCount(stipple.pattern() & ~(stipple.pattern() << 1) & SOLID);
        int dashes = (area.width() + area.height()) * starts / (PATTERN_BITS * Math.max(stipple.factor(), 1));
        return Math.clamp(dashes / DASHES_A_TRIANGLE, 1, Chunk.MAX_PRIMITIVES);
    }

    void begin(Rasterization.Lines lines) {
        mode = lines.mode();
        width = lines.width() > 1 ? Math.min(lines.width(), MAX_WIDTH) : 1;
        Rasterization.Stipple stipple = lines.stipple();
        pattern = stipple == null ? SOLID : stipple.pattern() & SOLID;
        factor = stipple == null ? 1 : Math.clamp(stipple.factor(), 1, 256);
    }

    void add(ClipVertex a, ClipVertex b, double depthOffset, Rect limits) {
        if (a.x == b.x && a.y == b.y) {
            return;
        }
        double length = mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM_KHR ? placeBresenham(a, b) : placeRectangle(a, b);
        boolean smooth = mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_KHR;
        int record = smooth ? 0 : record(a, b, depthOffset);
        for (int bit = (int) (phase / factor); bit * factor < phase + length; ) {
            int ahead = (pattern | pattern << PATTERN_BITS) >>> bit % PATTERN_BITS;
            int first = bit + Math.min(Integer.numberOfTrailingZeros(ahead), PATTERN_BITS);
            bit = first
                    + Integer.numberOfTrailingZeros(~((pattern | pattern << PATTERN_BITS) >>> first % PATTERN_BITS));
            double from = Math.max(first * factor - phase, 0);
            double to = pattern == SOLID ? length : Math.min(bit * factor - phase, length);
            if (from < to && smooth) {
                smoothDash(record(a, b, depthOffset), from, to, limits);
            } else if (from < to) {
                dash(record, from, to, 1, limits);
            }
            if (to == length) {
                break;
            }
        }
        phase = (phase + length) % (PATTERN_BITS * factor);
    }

    /** Returns a new primitive record, whose values change only along the line. */
    private int record(ClipVertex a, ClipVertex b, double depthOffset) {
        setup.setLineSlopes(a, b);
        return setup.wasCut() || Rebasing.isNeeded(a, b, a)
                ? rebasing.lineRecord(a, b, depthOffset)
                : setup.record(a, b, a, depthOffset);
    }

    /** Places a rectangular line, and returns its length in steps. */
    private double placeRectangle(ClipVertex a, ClipVertex b) {
        double dx = b.x - a.x;
        double dy = b.y - a.y;
        double length = Math.sqrt(dx * dx + dy * dy) / ONE;
        startX = a.x;
        startY = a.y;
        stepX = dx / length;
        stepY = dy / length;
        acrossX = -stepY * width / 2;
        acrossY = stepX * width / 2;
        return length;
    }

    /**
     * Places a line by Vulkan's "Bresenham Line Segment Rasterization", and returns its length in steps.
     *
     * <p>A line that runs mostly along x enters one diamond in each column, where it crosses the column's middle. So a
     * band of whole columns, as high as the line is wide, covers the centres of the pixels that the diamond-exit rule
     * gives.
     */
    private double placeBresenham(ClipVertex a, ClipVertex b) {
        double dx = b.x - a.x;
        double dy = b.y - a.y;
        boolean alongX = Math.abs(dx) >= Math.abs(dy);
        boolean forward = (alongX ? dx : dy) > 0;
        double scale = ONE / Math.abs(alongX ? dx : dy);
        stepX = dx * scale;
        stepY = dy * scale;
        int start = boundary(a, alongX, forward);
        int direction = forward ? ONE : -ONE;
        double lead = (double) (start - (alongX ? a.x : a.y)) / direction;
        startX = a.x + lead * stepX;
        startY = a.y + lead * stepY;
        acrossX = alongX ? 0 : Math.round(width) * HALF;
        acrossY = alongX ? Math.round(width) * HALF : 0;
        return Math.max((double) (boundary(b, alongX, forward) - start) / direction, 0);
    }

    /**
     * Returns the edge of the first column or row whose diamond a line has not left when it reaches a point. Ties go
     * left and then up, except that a line along x has left a diamond at its right corner: GPUs draw x = 2 to 5 as the
     * pixels 2, 3 and 4.
     */
    private static int boundary(ClipVertex point, boolean alongX, boolean forward) {
        int x = ((point.x - 1) & (ONE - 1)) + 1 - HALF;
        int y = ((point.y - 1) & (ONE - 1)) + 1 - HALF;
        boolean ownsEdge = x > 0 && !(alongX && x == HALF);
        boolean inDiamond = Math.abs(x) + Math.abs(y) < (ownsEdge ? HALF + 1 : HALF);
        int offset = alongX ? x : y;
        boolean left = !inDiamond && offset > 0 == forward;
        return (alongX ? point.x : point.y) - offset + (left == forward ? HALF : -HALF);
    }

    /** Adds a dash of a smooth line. It reaches half a pixel further on each side, where its coverage falls to zero. */
    private void smoothDash(int record, double from, double to, Rect limits) {
        double middle = (from + to) / 2;
        setup.setLineShape(
                record,
                (startX + middle * stepX) / ONE,
                (startY + middle * stepY) / ONE,
                stepX / ONE,
                stepY / ONE,
                to - from,
                width);
        dash(record, from - 0.5, to + 0.5, (width + 1) / width, limits);
    }

    private void dash(int record, double from, double to, double widening, Rect limits) {
        int x = ViewportTransform.snap(startX + from * stepX);
        int y = ViewportTransform.snap(startY + from * stepY);
        int sideX = ViewportTransform.snap(acrossX * widening);
        int sideY = ViewportTransform.snap(acrossY * widening);
        int alongX = ViewportTransform.snap(startX + to * stepX) - x;
        int alongY = ViewportTransform.snap(startY + to * stepY) - y;
        setup.parallelogram(record, x - sideX, y - sideY, alongX, alongY, 2 * sideX, 2 * sideY, limits);
    }
}
