package org.bromo.rasterizer.spans;

/**
 * Locates one word of each texel, for a range of samples in one layer of an attachment. Each worker reuses its own
 * instance.
 */
public final class AttachmentRows {
    /** The address of that word for the first pixel and the first sample of the range. */
    public long address;

    public long rowPitch;
    public long samplePitch;

    /** The bytes of a texel. */
    public int bytes;

    /** The bytes of the word, which is narrower if the texel ends in it. */
    public int width;

    // These two fields give the range of samples, as bits of a coverage mask.
    public int firstBit;
    public int endBit;
}
