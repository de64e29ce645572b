package org.bromo.pipeline.records;

/** What the rows of one primitive share in a test of floating-point depths. */
public final class DepthRow {
    /** The position of the samples in column 0. */
    public float x;

    /** The depth in column {@code c} is {@code slope * (x + c - origin)} plus the row's own. */
    public float origin;

    public float slope;

    // The bits of the depths to which others are clamped.
    public int least;
    public int greatest;

    /** A {@code VkCompareOp}: a bit each for less, equal and greater. */
    public int compare;

    /** All ones if a depth that passes is written, and else zero. */
    public int write;

    /** The last column at which eight pixels may be read and written back. */
    public int lastStart;
}
