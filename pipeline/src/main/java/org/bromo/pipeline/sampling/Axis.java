package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK12.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * One axis of one mip level. It turns a coordinate into texel indices by Vulkan's "Wrapping Operation".
 *
 * @param mode a {@code VkSamplerAddressMode}
 * @param offset the instruction's offset, in texels
 */
record Axis(Builder b, int mode, Value size, boolean powerOfTwo, boolean normalized, Value offset) {
    /** The fractional bits of texel coordinates and of levels of detail. */
    static final int FRACTION_BITS = 8;

    static final int ONE = 1 << FRACTION_BITS;

    /** Adding this to a float within 2^22 of zero rounds it to an integer, by which the sum's bits exceed its own. */
    static final float MAGIC = 0x1.8p23f;

    static final int MAGIC_BITS = 0x4b400000;

    /** Adding this rounds a float as {@link #MAGIC} does, but to 256ths. */
    private static final float FINE = MAGIC / ONE;

    private static final int FINE_BITS = Float.floatToRawIntBits(FINE);

    /** Further left than this, every mode that does not repeat reads the same. */
    private static final float FAR_LEFT = -0x1p20f;

    /** A texel index, and whether the border stands in for that texel. */
    record Tap(Value index, Value outside) {}

    /** Two neighbours, and the weight of the second in 256ths. */
    record Pair(Tap low, Tap high, Value weight) {
        Tap tap(int which) {
            return which == 0 ? low : high;
        }
    }

    Tap nearest(Value coordinate) {
        Value scaled = b.mul(reduce(coordinate), scale());
        Value sum = b.add(scaled, MAGIC);
        Value rounded = b.add(masks() ? b.rawBits(sum) : b.max(b.rawBits(sum), b.i32(0)), masks() ? 0 : -MAGIC_BITS);
        return wrap(b.select(b.lt(scaled, b.add(sum, -MAGIC)), b.add(rounded, -1), rounded));
    }

    /**
     * The texels of a linear filter.
     *
     * @param distinct whether the second is the next texel even where its weight is 0; otherwise it is the first again
     */
    Pair linear(Value coordinate, boolean distinct) {
        if (mode > VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT && !offset.is(0)) {
            // The 256ths end with the largest image, so an offset that leads back into it must be added before.
            Value moved = fixed(coordinate, b.add(b.convert(Type.F32, offset), FINE - 0.5f));
            return new Axis(b, mode, size, powerOfTwo, normalized, b.i32(0)).neighbours(moved, distinct);
        }
        if (mode == VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT && !offset.is(0)) {
            // A period of the largest image takes all the 256ths, and leaves no room for the half texel.
            return neighbours(b.add(fixed(coordinate, b.f32(FINE)), -ONE / 2), distinct);
        }
        return neighbours(fixed(coordinate), distinct);
    }

    private Pair neighbours(Value fixed, boolean distinct) {
        Value low = index(fixed);
        Value high = distinct ? b.add(low, 1) : index(b.add(fixed, ONE - 1));
        return new Pair(wrap(low), wrap(high), b.and(fixed, ONE - 1));
    }

    /** Whether {@link #adjacent} applies. */
    boolean clampsPlainly() {
        return mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE && offset.is(0);
    }

    /**
     * Returns the texels of a linear filter, with the second always next in memory. Past the edge the second may be
     * anything, and has weight 0.
     */
    Pair adjacent(Value coordinate) {
        Value last = b.add(b.shl(size, FRACTION_BITS), FINE_BITS - ONE);
        Value fixed = b.clamp(fixed(coordinate), b.i32(FINE_BITS), last);
        Tap low = new Tap(index(fixed), b.bool(false));
        return new Pair(low, new Tap(b.add(low.index, 1), low.outside), b.and(fixed, ONE - 1));
    }

    /**
     * Returns a coordinate in 256ths from the centre of texel 0, on top of {@link #FINE_BITS}. Coordinates far outside
     * still keep their order.
     */
    private Value fixed(Value coordinate) {
        return fixed(coordinate, b.f32(FINE - 0.5f));
    }

    private Value fixed(Value coordinate, Value origin) {
        return b.rawBits(b.fma(reduce(coordinate), scale(), origin));
    }

    private Value index(Value fixed) {
        return b.add(b.sar(fixed, FRACTION_BITS), masks() ? 0 : -(FINE_BITS >> FRACTION_BITS));
    }

    private Value scale() {
        return normalized ? b.convert(Type.F32, size) : b.f32(1);
    }

    /** Whether a mask wraps indices. It then also drops the bits that rounding left above them, a multiple of every size. */
    private boolean masks() {
        return mode == VK_SAMPLER_ADDRESS_MODE_REPEAT && powerOfTwo;
    }

    /** Takes whole periods off a coordinate, exactly, and turns a NaN into a number wherever its sign could matter. */
    private Value reduce(Value coordinate) {
        if (mode > VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT) {
            return b.max(coordinate, b.f32(FAR_LEFT));
        }
        float magic = mode == VK_SAMPLER_ADDRESS_MODE_REPEAT ? MAGIC : 2 * MAGIC;
        Value rest = b.sub(coordinate, b.add(b.add(coordinate, magic), -magic));
        return masks() ? rest : b.max(rest, b.f32(-1));
    }

    private Tap wrap(Value unmoved) {
        Value index = b.add(unmoved, offset);
        Value last = b.add(size, -1);
        boolean reduced = offset.is(0);
        if (mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER) {
            return new Tap(index, b.ule(size, index));
        }
        Value wrapped =
                switch (mode) {
                    case VK_SAMPLER_ADDRESS_MODE_REPEAT -> {
                        if (masks()) {
                            yield b.and(index, last);
                        }
                        yield reduced ? b.umin(b.umin(index, b.add(index, size)), last) : modulo(index, size);
                    }
                    case VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT ->
                        mirror(reduced ? index : b.sub(modulo(b.add(index, size), b.shl(size, 1)), size), last);
                    case VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE -> mirror(index, last);
                    default -> b.clamp(index, b.i32(0), last);
                };
        return new Tap(wrapped, b.bool(false));
    }

    private Value mirror(Value index, Value last) {
        return b.min(b.xor(index, b.sar(index, 31)), last);
    }

    /**
     * Computes a remainder with floats, since integer division has no vector instruction. The nearest quotient leaves
     * less than one period either way.
     */
    private Value modulo(Value index, Value period) {
        Value ratio = b.div(b.convert(Type.F32, index), b.convert(Type.F32, period));
        Value rest = b.sub(index, b.mul(b.add(b.rawBits(b.add(ratio, MAGIC)), -MAGIC_BITS), period));
        return b.umin(rest, b.add(rest, period));
    }
}
