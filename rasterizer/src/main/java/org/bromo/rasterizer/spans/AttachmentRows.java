package org.bromo.rasterizer.spans;

/** One word of each texel, for a range of samples in one layer of an attachment. A worker's scratch. */
public final class AttachmentRows {
    /** Of that word, for the first of the samples of the first pixel. */
    public long address;

    public long rowPitch;
    public long samplePitch;

    /** The bytes of a texel. */
    public int bytes;

    /** The bytes of the word, which is narrower if the texel ends in it. */
    public int width;

    // The range, as bits of a coverage.
    public int firstBit;
    public int endBit;
}
