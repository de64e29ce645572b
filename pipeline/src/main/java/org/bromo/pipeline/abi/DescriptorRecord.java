package org.bromo.pipeline.abi;

/**
 * One element of a descriptor set. All zero is a null descriptor.
 *
 * <p>It points to records that the buffer, view or sampler owns. The device keeps those in memory that it never frees
 * or gives to another kind of record, and zeroes them when the object or its memory goes. So a stale descriptor acts as
 * a null one. No two pointers share a byte, so a shader that takes one kind of descriptor for another finds a null one
 * too.
 */
public final class DescriptorRecord {
    /** The address of the record of an image view or a buffer view. */
    public static final int VIEW = 0;

    /** The address of a sampler's record. */
    public static final int SAMPLER = 8;

    /** The address of a buffer's {@link Range}. */
    public static final int BUFFER = 16;

    /** The offset and the range are unsigned ints. A shader cuts the range to the buffer's size when it reads it. */
    public static final int BUFFER_OFFSET = 24;

    public static final int BUFFER_RANGE = 28;

    /**
     * The device address of an acceleration structure. It is no pointer and shaders check it, so it may share the bytes of
     * the offset and the range.
     */
    public static final int STRUCTURE = BUFFER_OFFSET;

    public static final int BYTES = 32;

    private DescriptorRecord() {}
}
