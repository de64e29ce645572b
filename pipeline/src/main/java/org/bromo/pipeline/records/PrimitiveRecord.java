package org.bromo.pipeline.records;

/**
 * What setup leaves for interpolation: 32-bit words in the same memory as the vertex records. A <em>plane</em> is three
 * floats: its value at the origin, and its slopes in x and y. Points and lines are triangles with constant or missing
 * weights, and a clipped triangle's planes refer to its original vertices, so no attribute is ever clipped.
 */
public final class PrimitiveRecord {
    /** Two floats: the framebuffer position to which the planes refer. */
    public static final int ORIGIN = 0;

    /** The plane of 1/w. */
    public static final int INVERSE_W = 2;

    /** Two planes: the weights of the second and the third vertex, divided by w. A point's coordinates instead. */
    public static final int WEIGHTS = 5;

    /** The byte offsets of three vertex records. */
    public static final int VERTICES = 11;

    /** The byte offset of the provoking vertex's record. */
    public static final int PROVOKING = 14;

    public static final int DEPTH = 15;

    /** 0 or -1. */
    public static final int FRONT_FACING = 18;

    public static final int ID = 19;
    public static final int LAYER = 20;
    public static final int WORDS = 21;

    private PrimitiveRecord() {}
}
