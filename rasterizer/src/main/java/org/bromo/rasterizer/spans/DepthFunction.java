package org.bromo.rasterizer.spans;

import org.bromo.pipeline.jdk.Native;

/**
 * Clamps, rounds, compares and stores a depth, as the Vulkan specification's section "Depth Test" says. Depths are
 * compared as floats. So are the levels of a fixed-point format, whose bits keep their order when they are read as
 * floats.
 */
public final class DepthFunction {
    /** Whether a texel has two bytes, and not four. */
    public final boolean narrow;

    /** The greatest level, or 0 for floats. */
    public final int levels;

    /** The greatest level as a float. */
    public final float scale;

    /** The bits of a texel that hold its depth. */
    public final int mask;

    public final float least;
    public final float greatest;

    /** The {@code VkCompareOp}, whose value has one bit each for less, equal and greater. */
    public final int compare;

    /**
     * @param bits the format's bits of depth: 16, 24 or 32
     * @param least the depth to which lesser depths and NaNs are clamped; for a fixed-point format it must be from 0 to
     *     1
     */
    public DepthFunction(int bits, float least, float greatest, int compare) {
        narrow = bits == 16;
        mask = -1 >>> (32 - bits);
        levels = bits == 32 ? 0 : mask;
        scale = levels;
        this.least = least;
        this.greatest = greatest;
        this.compare = compare & 7;
    }

    public int bytes() {
        return narrow ? 2 : 4;
    }

    /**
     * Returns a limit of the "Depth Bounds Test" in the form in which depths are compared. A limit outside [0, 1]
     * already lies beyond all levels, so it is unchanged.
     */
    public float bound(float depth) {
        return levels == 0 || depth < 0 || depth > 1 ? depth : Float.intBitsToFloat(level(depth));
    }

    private int level(float depth) {
        return (int) Double.doubleToRawLongBits(depth * (double) levels + 0x1p52);
    }

    /** Returns the depth at an address in the form in which depths are compared. */
    public float stored(long address) {
        return Float.intBitsToFloat(load(address) & mask);
    }

    private int load(long address) {
        return narrow ? Native.getShort(address) : Native.getInt(address);
    }

    /** Returns 1 if a depth passes, and else 0. The outcome is unpredictable, so nothing branches on it. */
    public int test(long address, float depth, boolean write) {
        float raised = depth > least ? depth : least;
        float clamped = raised < greatest ? raised : greatest;
        int bits = levels == 0 ? Float.floatToRawIntBits(clamped) : level(clamped);
        int old = load(address);
        float value = Float.intBitsToFloat(bits);
        float stored = Float.intBitsToFloat(old & mask);
        int passes = compare >> ((value > stored ? 2 : 1) - (stored > value ? 1 : 0)) & 1;
        if (write) {
            int texel = old ^ ((old ^ bits) & mask & -passes);
            if (narrow) {
                Native.putShort(address, (short) texel);
            } else {
                Native.putInt(address, texel);
            }
        }
        return passes;
    }
}
