package org.bromo.rasterizer.spans;

import org.bromo.pipeline.jdk.Native;

/**
 * How a depth is clamped, rounded, compared and stored. Depths are compared as floats. So are the levels of a
 * fixed-point format, whose bits order alike when taken as floats.
 */
public final class DepthFunction {
    /** Whether a texel has two bytes, and not four. */
    public final boolean narrow;

    /** The greatest level, or 0 for floats. */
    public final int levels;

    /** The same as a float. */
    public final float scale;

    /** The bits of a texel that hold its depth. */
    public final int mask;

    public final float least;
    public final float greatest;

    /** A {@code VkCompareOp}: a bit each for less, equal and greater. */
    public final int compare;

    /**
     * @param bits of the format: 16, 24 or 32
     * @param least the depth to which lesser ones and NaNs are clamped; a fixed-point format needs it from 0 to 1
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

    /** What a bound compares as. One outside [0, 1] lies beyond all levels as it is. */
    public float bound(float depth) {
        return levels == 0 || depth < 0 || depth > 1 ? depth : Float.intBitsToFloat(level(depth));
    }

    private int level(float depth) {
        return (int) Double.doubleToRawLongBits(depth * (double) levels + 0x1p52);
    }

    /** What the texel at an address compares as. */
    public float stored(long address) {
        return Float.intBitsToFloat(load(address) & mask);
    }

    private int load(long address) {
        return narrow ? Native.getShort(address) : Native.getInt(address);
    }

    /** Returns 1 if a depth passes, and else 0. Whether it does is unpredictable, so nothing branches on that. */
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
