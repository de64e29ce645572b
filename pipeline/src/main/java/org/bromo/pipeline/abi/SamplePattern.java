package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** The standard sample locations (Vulkan, "Multisampling"), in sixteenths of a pixel from its top left corner. */
public final class SamplePattern {
    public static final int MAX_SAMPLES = 8;

    // Each sample has one hexadecimal digit, from the right. The pattern of n samples starts at digit n - 1.
    private static final long X = 0xfb135d79_a2e6_4c_8L;
    private static final long Y = 0x1f7d39b5_ea62_4c_8L;

    private SamplePattern() {}

    public static int x(int samples, int sample) {
        return (int) (X >>> (4 * (samples - 1 + sample))) & 15;
    }

    public static int y(int samples, int sample) {
        return (int) (Y >>> (4 * (samples - 1 + sample))) & 15;
    }

    /**
     * Builds one coordinate of a sample's location, as a float from 0 to 1. The index of a sample that does not exist
     * wraps around.
     */
    public static Value position(Builder b, int axis, Value samples, Value sample) {
        Value last = b.add(samples, -1);
        Value shift = b.shl(b.add(last, b.and(sample, last)), 2);
        long table = axis == 0 ? X : Y;
        Value half = b.select(b.lt(shift, b.i32(32)), b.i32((int) table), b.i32((int) (table >>> 32)));
        return b.mul(b.convert(Type.F32, b.and(b.shr(half, shift), 15)), 1.0 / 16);
    }
}
