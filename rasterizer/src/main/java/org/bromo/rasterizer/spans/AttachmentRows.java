package org.bromo.rasterizer.spans;

/**
 * Locates a part of each texel, for a range of samples in one layer of an attachment. Each worker reuses its own
 * instance.
 */
public final class AttachmentRows {
    /** The address of that part for the first pixel and the first sample of the range. */
    public long address;

    public long rowPitch;
    public long samplePitch;

    // These two fields give the column and the row at which the render area ends.
    public int right;
    public int bottom;

    /** The bytes of a texel. */
    public int bytes;

    // These two fields give the range of samples, as bits of a coverage mask.
    public int firstBit;
    public int endBit;
}
