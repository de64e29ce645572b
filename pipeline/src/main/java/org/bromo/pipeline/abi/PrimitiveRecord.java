package org.bromo.pipeline.abi;

import org.bromo.pipeline.jdk.Native;

/**
 * The layout of what setup leaves for interpolation: 32-bit words in the same memory as the vertex records. A
 * <em>plane</em> is three floats, which are its value at the origin and its slopes in x and y. Points and lines are
 * triangles with constant or missing weights. A large or clipped primitive refers to three vertices that setup made for
 * it, and separately to its provoking vertex.
 */
public final class PrimitiveRecord {
    /** The framebuffer position to which the planes refer, as two floats. */
    public static final int ORIGIN = 0;

    /** The plane of 1/w. */
    public static final int INVERSE_W = 2;

    /**
     * The planes of the second and the third vertex's weights, divided by w. A point has those of its point coordinates
     * instead.
     */
    public static final int WEIGHTS = 5;

    /** The byte offsets of three vertex records. */
    public static final int VERTICES = 11;

    /** The byte offset of the provoking vertex's record. */
    public static final int PROVOKING = 14;

    public static final int DEPTH = 15;

    /** This word is -1 for a primitive that faces the front, and else 0. */
    public static final int FRONT_FACING = 18;

    public static final int ID = 19;
    public static final int LAYER = 20;
    public static final int WORDS = 21;

    /**
     * The six more floats that only a smooth line has: its middle, its direction, its length and its width, in pixels.
     */
    public static final int LINE_SHAPE = WORDS;

    public static final int SMOOTH_LINE_WORDS = LINE_SHAPE + 6;

    private PrimitiveRecord() {}

    /** Estimates how much of the pixel with this centre a smooth line covers, from 0 to 1 (Vulkan, "Smooth Lines"). */
    public static float lineCoverage(long record, float x, float y) {
        long shape = record + 4 * LINE_SHAPE;
        float dx = x - Native.getFloat(shape);
        float dy = y - Native.getFloat(shape + 4);
        float alongX = Native.getFloat(shape + 8);
        float alongY = Native.getFloat(shape + 12);
        return overlap(dx * alongX + dy * alongY, Native.getFloat(shape + 16))
                * overlap(dy * alongX - dx * alongY, Native.getFloat(shape + 20));
    }

    /**
     * Returns the overlap of a pixel with an interval of some length, whose middle lies at a distance from the pixel's.
     */
    private static float overlap(float distance, float length) {
        return Math.clamp((length + 1) / 2 - Math.abs(distance), 0, Math.min(length, 1));
    }
}
