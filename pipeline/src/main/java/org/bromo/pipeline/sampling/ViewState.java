package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK10.VK_COMPONENT_SWIZZLE_A;
import static org.lwjgl.vulkan.VK10.VK_COMPONENT_SWIZZLE_IDENTITY;
import static org.lwjgl.vulkan.VK10.VK_COMPONENT_SWIZZLE_ONE;
import static org.lwjgl.vulkan.VK10.VK_COMPONENT_SWIZZLE_R;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/** The state of a view that routines are specialised for, as the bits of its key. Zero is a null view. */
record ViewState(long bits) {
    private static final int FORMAT_BITS = 10;
    private static final int SWIZZLE_BITS = 3;
    private static final long POWER_OF_TWO = 1L << (FORMAT_BITS + 4 * SWIZZLE_BITS);
    private static final long ONE_LEVEL = POWER_OF_TWO << 1;

    static final long MIN_LEVEL = ONE_LEVEL << 1;

    /** The position of the bits of a {@link YcbcrConversion}, which are the highest. */
    static final int CONVERSION = 40;

    /** The bits that matter to instructions that take no sampler. */
    static final long UNFILTERED = (POWER_OF_TWO - 1) | MIN_LEVEL;

    static ViewState of(Surface first, int levels, int... swizzle) {
        boolean powerOfTwo = Integer.bitCount(first.width()) == 1 && Integer.bitCount(first.height()) == 1;
        return new ViewState(
                texelBits(first.format(), swizzle) | (powerOfTwo ? POWER_OF_TWO : 0) | (levels == 1 ? ONE_LEVEL : 0));
    }

    /** Returns the state of one level of any size, with no swizzle. */
    static ViewState plain(Format format) {
        return new ViewState(texelBits(format) | ONE_LEVEL);
    }

    private static long texelBits(Format format, int... swizzle) {
        long bits = format.ordinal() + 1L;
        for (int i = 0; i < 4; i++) {
            int source = i < swizzle.length ? swizzle[i] : VK_COMPONENT_SWIZZLE_IDENTITY;
            boolean identity = source <= VK_COMPONENT_SWIZZLE_IDENTITY || source > VK_COMPONENT_SWIZZLE_A;
            bits |= (long) (identity ? VK_COMPONENT_SWIZZLE_R + i : source) << (FORMAT_BITS + i * SWIZZLE_BITS);
        }
        return bits;
    }

    boolean isNull() {
        return bits == 0;
    }

    Format format() {
        return Format.values()[(int) (bits & ((1 << FORMAT_BITS) - 1)) - 1];
    }

    /** Whether the width and the height are powers of two. */
    boolean isPowerOfTwo() {
        return (bits & POWER_OF_TWO) != 0;
    }

    boolean hasOneLevel() {
        return (bits & ONE_LEVEL) != 0;
    }

    /** Whether its first level is one of those that {@link ViewRecord#writeMinLevel} hides. */
    boolean hasMinLevel() {
        return (bits & MIN_LEVEL) != 0;
    }

    @Nullable
    YcbcrConversion conversion() {
        int conversion = (int) (bits >> CONVERSION);
        return conversion == 0 ? null : YcbcrConversion.read(conversion);
    }

    /** One component of a texel, as the view shows it. */
    Value component(Expressions e, Value[] texel, int component) {
        int source = (int) (bits >> (FORMAT_BITS + component * SWIZZLE_BITS)) & ((1 << SWIZZLE_BITS) - 1);
        return source >= VK_COMPONENT_SWIZZLE_R
                ? texel[source - VK_COMPONENT_SWIZZLE_R]
                : e.number(texel[0].type, source == VK_COMPONENT_SWIZZLE_ONE ? 1 : 0);
    }

    Value[] swizzle(Expressions e, Value[] texel) {
        Value[] result = new Value[4];
        for (int i = 0; i < 4; i++) {
            result[i] = component(e, texel, i);
        }
        return result;
    }
}
