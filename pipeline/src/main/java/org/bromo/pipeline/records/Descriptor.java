package org.bromo.pipeline.records;

/**
 * One element of a descriptor set. All zero is a null descriptor.
 *
 * <p>It points to records that the buffer, view or sampler owns. The device keeps those in memory that it never frees
 * or gives to another kind of record, and zeroes them when the object or its memory goes. So a stale descriptor acts as
 * a null one.
 */
public final class Descriptor {
    /** The address of a buffer's {@link Range}, or of the record of an image view or a buffer view. */
    public static final int RESOURCE = 0;

    /** The address of a sampler's record. */
    public static final int SAMPLER = 8;

    /** For a buffer, in place of the sampler: two unsigned ints. The range is cut to the buffer's size when read. */
    public static final int BUFFER_OFFSET = 8;

    public static final int BUFFER_RANGE = 12;

    public static final int BYTES = 16;

    private Descriptor() {}
}
