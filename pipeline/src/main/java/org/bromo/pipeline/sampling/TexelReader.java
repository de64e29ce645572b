package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK12.*;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Does what a sampler does with loaded texels: Vulkan's "Texel Replacement" by the border, its "Depth Compare
 * Operation", and the arithmetic of "Texel Filtering".
 */
final class TexelReader {
    private static final int EVEN_BYTES = 0x00ff00ff;

    private final Builder b;
    private final ImageOperation operation;
    private final Format format;
    private final SamplerState sampler;
    private final Value[] border = new Value[4];

    /** The words that hold a texel, and whether the border stands in for it. */
    record Loaded(Value[] words, Value outside) {}

    TexelReader(Builder b, ImageOperation operation, Format format, SamplerState sampler, Memory samplerRecord) {
        this.b = b;
        this.operation = operation;
        this.format = format;
        this.sampler = sampler;
        for (int i = 0; i < border.length; i++) {
            border[i] =
                    Texels.saturate(b, format, i, b.load(format.type(), samplerRecord, SamplerRecord.BORDER + 4 * i));
        }
    }

    /** A number of 256ths as a float. */
    static Value fraction(Builder b, Value fixed) {
        return b.mul(b.convert(Type.F32, fixed), 1.0 / Axis.ONE);
    }

    Value[] read(Loaded texel) {
        Value[] channels = Texels.decodeOperands(b, format, texel.words);
        for (int i = 0; i < channels.length; i++) {
            channels[i] = format.has(i) ? b.select(texel.outside, border[i], channels[i]) : channels[i];
        }
        if (operation.has(Argument.REFERENCE) && !format.isInteger()) {
            return new Value[] {b.select(passes(channels[0]), b.f32(1), b.f32(0)), b.f32(0), b.f32(0), b.f32(1)};
        }
        return channels;
    }

    private Value passes(Value depth) {
        Value reference = operation.get(b, Argument.REFERENCE);
        if (format.numeric() == Numeric.UNORM) {
            reference = b.clamp(reference, b.f32(0), b.f32(1));
        }
        return switch (sampler.comparison()) {
            case VK_COMPARE_OP_LESS -> b.lt(reference, depth);
            case VK_COMPARE_OP_EQUAL -> b.eq(reference, depth);
            case VK_COMPARE_OP_LESS_OR_EQUAL -> b.le(reference, depth);
            case VK_COMPARE_OP_GREATER -> b.gt(reference, depth);
            case VK_COMPARE_OP_NOT_EQUAL -> b.ne(reference, depth);
            case VK_COMPARE_OP_GREATER_OR_EQUAL -> b.ge(reference, depth);
            default -> b.bool(sampler.comparison() == VK_COMPARE_OP_ALWAYS);
        };
    }

    /** Reduces two texels to one. Where the second's weight, in 256ths, is 0, it must equal the first. */
    Value[] combine(Value[] first, Value[] second, Value weight) {
        Value[] result = new Value[first.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = first[i] == second[i] ? first[i] : combine(first[i], second[i], weight);
        }
        return result;
    }

    private Value combine(Value first, Value second, Value weight) {
        if (sampler.reduction() != VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE) {
            return sampler.reduction() == VK_SAMPLER_REDUCTION_MODE_MIN ? b.min(first, second) : b.max(first, second);
        }
        Value share = fraction(b, weight);
        Value mixed = b.fma(b.sub(second, first), share, first);
        if (isFinite()) {
            return mixed;
        }
        // The difference of infinities is a NaN, where the weighted sum need not be one.
        return b.select(b.eq(mixed, mixed), mixed, b.add(first, second));
    }

    /** Whether every value that is filtered is finite. A border colour of floats need not be. */
    private boolean isFinite() {
        boolean borders = false;
        for (int axis = 0; axis < 3; axis++) {
            borders |= sampler.addressMode(axis) == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
        }
        return (format.numeric() != Numeric.SFLOAT && format.numeric() != Numeric.UFLOAT)
                || (format == Format.E5B9G9R9_UFLOAT_PACK32 && !borders)
                || operation.has(Argument.REFERENCE);
    }

    /** Whether a texel of weight 0 may be any at all, as every one is finite. */
    boolean ignoresUnweighted() {
        return isFinite() && sampler.reduction() == VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
    }

    /** Whether {@link #bilinearBytes} applies. */
    boolean filtersBytes() {
        boolean bytes = format.numeric() == Numeric.UNORM;
        for (int i = 0; i < 4; i++) {
            bytes &= !format.has(i) || format.bits(i) == 8;
        }
        return bytes
                && !operation.has(Argument.REFERENCE)
                && sampler.reduction() == VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
    }

    /**
     * Filters four texels of 8-bit channels, along the rows in integers with two channels to a multiplication. No bit is
     * dropped: the sum has 24, so it is exact in floats too.
     */
    Value[] bilinearBytes(Loaded[] texels, int first, Value weightX, Value weightY) {
        Value borderWord = Texels.encode(b, format, border)[0];
        Value[] words = new Value[4];
        for (int i = 0; i < words.length; i++) {
            words[i] = b.select(texels[first + i].outside, borderWord, texels[first + i].words[0]);
        }
        Value below = b.convert(Type.F32, weightY);
        Value[] channels = {b.f32(0), b.f32(0), b.f32(0), b.f32(1)};
        for (int i = 0; i < channels.length; i++) {
            if (format.has(i)) {
                Value top = b.convert(Type.F32, row(words[0], words[1], weightX, format.shift(i)));
                Value bottom = b.convert(Type.F32, row(words[2], words[3], weightX, format.shift(i)));
                Value sum = b.fma(bottom, below, b.mul(top, b.sub(b.f32(Axis.ONE), below)));
                channels[i] = b.mul(sum, 1.0 / (255 * Axis.ONE * Axis.ONE));
            }
        }
        return channels;
    }

    /** Filters one channel along a row. The builder shares the work between the two channels that lie 16 bits apart. */
    private Value row(Value left, Value right, Value weight, int shift) {
        Value both = weigh(alternateBytes(left, shift & 8), alternateBytes(right, shift & 8), weight);
        return format.bytes() <= 2 ? both : shift >= 16 ? b.shr(both, 16) : b.and(both, 0xffff);
    }

    private Value alternateBytes(Value word, int shift) {
        return format.bytes() * 8 == shift + 8 ? b.shr(word, shift) : b.and(b.shr(word, shift), EVEN_BYTES);
    }

    private Value weigh(Value first, Value second, Value weight) {
        return b.add(b.mul(first, b.sub(b.i32(Axis.ONE), weight)), b.mul(second, weight));
    }
}
