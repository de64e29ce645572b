package org.bromo.pipeline.abi;

/**
 * A descriptor in a descriptor buffer (Vulkan, "Descriptor Buffers"). All zero is a null descriptor. The library writes
 * these in {@code descriptors.c}.
 *
 * <p>The program can change every byte, so none is a pointer. A view or a sampler is named by its handle, which shaders
 * look up in the {@link DescriptorDirectory}, and a buffer by its device address. The upper halves of both are salted,
 * so that neither small numbers nor a descriptor of another type name anything.
 */
public final class BufferedDescriptor {
    public static final int VIEW = 0;
    public static final int SAMPLER = 8;

    public static final int ADDRESS = 0;
    /** The range is an unsigned int. */
    public static final int RANGE = 8;
    /** The {@code VkFormat} of a texel buffer. */
    public static final int FORMAT = 12;

    /** Every type has this size, so any binding can be mutable. */
    public static final int BYTES = 16;

    public static final long HANDLE_SALT = 0x6b8d_2f35L << 32;
    public static final long ADDRESS_SALT = 0x5ac3_91e7L << 32;

    private BufferedDescriptor() {}
}
