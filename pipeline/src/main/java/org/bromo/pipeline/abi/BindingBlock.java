package org.bromo.pipeline.abi;

/**
 * The native block that holds everything bound for one draw or dispatch. The device keeps one for each bind point,
 * and shaders read a copy of it through {@link Ports#RESOURCES}.
 */
public final class BindingBlock {
    public static final int MAX_PUSH_CONSTANT_BYTES = 256;
    public static final int MAX_SETS = 8;

    /** The most dynamic buffers that a pipeline layout may have, and so also one set. */
    public static final int MAX_DYNAMIC_OFFSETS = 32;

    public static final int PUSH_CONSTANTS = 0;

    /**
     * An array with a {@link Range} for each set, which covers the set's descriptors. A set in a descriptor buffer has its
     * device address there and a size of zero, so a shader that expects the other kind of set finds an empty one.
     */
    public static final int SETS = PUSH_CONSTANTS + MAX_PUSH_CONSTANT_BYTES;

    /**
     * A {@link Range} over a table of ranges, one for each allocation. A device address is an index into that table in
     * its upper 32 bits, and an offset in its lower 32. Entry 0 is empty.
     */
    public static final int ALLOCATIONS = SETS + MAX_SETS * Range.BYTES;

    /** A {@link Range} over the {@link DescriptorDirectory}, which is empty on a device without descriptor buffers. */
    public static final int DIRECTORY = ALLOCATIONS + Range.BYTES;

    /** A {@link Range} over the table of {@code ImplicitViews}, which only a shader with input attachments reads. */
    public static final int IMPLICIT_VIEWS = DIRECTORY + Range.BYTES;

    /** A long with the time at which each invocation's clock starts. Only a shader with {@code OpReadClockKHR} reads it. */
    public static final int CLOCK = IMPLICIT_VIEWS + Range.BYTES;

    /** An int that tells this draw or dispatch from all others. Only a shader with probes reads it. */
    public static final int COMMAND = CLOCK + Long.BYTES;

    /** The fields of {@link DrawFacts}, which only a checked shader reads. */
    public static final int CHECK_FACTS = COMMAND + Long.BYTES;

    /** The start of every set's {@link #dynamicOffsets}. They come last, so that a copy can leave out unused ones. */
    public static final int DYNAMIC_OFFSETS = Long.BYTES * Math.ceilDiv(DrawFacts.END, Long.BYTES);

    /** The size is a whole number of longs, because blocks lie side by side and are compared long by long. */
    public static final int BYTES = dynamicOffsets(MAX_SETS);

    private BindingBlock() {}

    /**
     * Returns the start of an int for each dynamic buffer of a set, in the order of bindings and elements. The place
     * does not depend on the other sets, which a pipeline library need not know.
     */
    public static int dynamicOffsets(int set) {
        return DYNAMIC_OFFSETS + set * MAX_DYNAMIC_OFFSETS * Integer.BYTES;
    }
}
