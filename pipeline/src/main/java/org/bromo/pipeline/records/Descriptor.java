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

    /**
     * For a buffer: two unsigned ints. The range is cut to the buffer's size when read. They share no bytes with an
     * address, so a shader that takes a buffer for a sampler finds a null one.
     */
    public static final int BUFFER_OFFSET = 16;

    public static final int BUFFER_RANGE = 20;

    public static final int BYTES = 32;

    private Descriptor() {}
}
