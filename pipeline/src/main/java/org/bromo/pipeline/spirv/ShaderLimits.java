package org.bromo.pipeline.spirv;

/** The limits on a shader's size. None is lower than its counterpart in SPIR-V's "Universal Limits". */
public final class ShaderLimits {
    public static final int MODULE_WORDS = 1 << 24;
    public static final int ID_BOUND = 4_194_303;

    /** The deepest nesting of types and constants, and also of control flow and calls together. */
    public static final int NESTING = 1023;

    /** The most SPIR-V instructions once all calls are inlined, and also the scalar operations that they become. */
    public static final int OPERATIONS = 2_000_000;

    /** The most scalars in one value that is loaded, stored or built as a whole. */
    public static final int VALUE_SCALARS = 1 << 17;

    public static final int WORKGROUP_INVOCATIONS = 1024;

    /**
     * The most bytes of shared memory. A scalar without an explicit layout takes at least four, so this holds 64 KiB of
     * 8-bit numbers.
     */
    public static final int SHARED_BYTES = 1 << 20;

    /** The most bytes in the private arrays of all lanes of the smallest batch. */
    public static final int PRIVATE_BYTES = 1 << 28;

    /** The most bytes in a ray tracing shader's payloads and callable data together. */
    public static final int PAYLOAD_BYTES = 1 << 16;

    /** The most bytes of hit attributes. A scalar takes at least four, so this holds 64 8-bit numbers. */
    public static final int ATTRIBUTE_BYTES = 256;

    private ShaderLimits() {}

    /** Refuses an amount above its limit. */
    public static void check(long amount, int limit, String what) {
        if (amount > limit) {
            throw SpirvException.unsupported("more than " + limit + " " + what);
        }
    }
}
