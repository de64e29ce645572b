package org.bromo.rasterizer.geometry;

import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.Viewport;

/**
 * One viewport's map from clip space to the framebuffer, and the pixels that it lets through (Vulkan, "Controlling the
 * Viewport" and "Scissor Test").
 */
final class ViewportTransform {
    /** One pixel, in the fixed point of framebuffer positions, which have 8 fractional bits. */
    static final int ONE = 256;

    /**
     * The half-width of the guard band, in pixels. Inside the band an edge's equation is exact in a double, so only
     * what leaves it is clipped.
     */
    private static final double GUARD_BAND = 60_000;

    private static final int FARTHEST = 65_536 * ONE;

    /** The guard band, in multiples of w. */
    final double guardX;

    final double guardY;

    /** The near plane is at z = {@code near} times w. */
    final double near;

    /** The pixels that points may draw. A wide point is clipped by its centre, and may leave the viewport. */
    final Rect scissor;

    /** The pixels that lines and polygons may draw. */
    final Rect inside;

    private final double scaleX;
    private final double scaleY;
    private final double centreX;
    private final double centreY;
    private final double scaleZ;
    private final double originZ;

    ViewportTransform(Viewport viewport, Rect area, boolean negativeOneToOne) {
        double halfWidth = viewport.width() / 2.0;
        double halfHeight = viewport.height() / 2.0;
        double x = viewport.x() + halfWidth;
        double y = viewport.y() + halfHeight;
        scaleX = halfWidth * ONE;
        scaleY = halfHeight * ONE;
        centreX = x * ONE;
        centreY = y * ONE;
        near = negativeOneToOne ? -1 : 0;
        scaleZ = ((double) viewport.maxDepth() - viewport.minDepth()) / (1 - near);
        originZ = viewport.minDepth() - near * scaleZ;
        guardX = guard(x, halfWidth);
        guardY = guard(y, halfHeight);
        scissor = viewport.scissor().intersect(area);
        int left = firstPixel(x - Math.abs(halfWidth));
        int top = firstPixel(y - Math.abs(halfHeight));
        int right = firstPixel(x + Math.abs(halfWidth));
        int bottom = firstPixel(y + Math.abs(halfHeight));
        inside = scissor.intersect(new Rect(left, top, right - left, bottom - top));
    }

    private static double guard(double centre, double half) {
        return Math.clamp((GUARD_BAND - Math.abs(centre)) / Math.abs(half), 1, GUARD_BAND);
    }

    /** Returns the first pixel whose centre is not before an edge. */
    private static int firstPixel(double edge) {
        return (int) Math.ceil(Math.clamp(edge, -GUARD_BAND, GUARD_BAND) - 0.5);
    }

    /** Returns a position as {@link #rounded} does. */
    long x(double normalised) {
        return rounded(normalised * scaleX + centreX);
    }

    long y(double normalised) {
        return rounded(normalised * scaleY + centreY);
    }

    double z(double normalised) {
        return normalised * scaleZ + originZ;
    }

    /** Returns the bits of a position plus a large constant. The sum's low word is the nearest integer. */
    private static long rounded(double position) {
        return Double.doubleToRawLongBits(position + 0x1.8p52);
    }

    static int snap(double position) {
        return limited(rounded(position));
    }

    /** Returns the integer of a {@link #rounded} position. One far outside the guard band gives an arbitrary result. */
    static int limited(long rounded) {
        return Math.max(Math.min((int) rounded, FARTHEST), -FARTHEST);
    }
}
