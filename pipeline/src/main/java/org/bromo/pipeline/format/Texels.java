package org.bromo.pipeline.format;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Builds the IR that moves a texel or a vertex attribute of an uncompressed format between three forms: memory, its
 * {@link Format#words} ({@code I32}, zero-extended) and four channels of the format's {@link Format#type}.
 */
public final class Texels {
    public static final int ALPHA = 3;

    /** Adding this to a float from 0 to 2^23 rounds it to an integer, which the sum holds in its low bits. */
    static final float ROUND_UNSIGNED = 0x1p23f;

    /** Adding this rounds a float within 2^22 of zero in the same way. */
    private static final float ROUND_SIGNED = 0x1.8p23f;

    private Texels() {}

    public static Value[] load(Builder b, Format format, Memory memory, Value offset) {
        return decode(b, format, loadWords(b, format, memory, offset));
    }

    public static void store(Builder b, Format format, Memory memory, Value offset, Value[] channels) {
        storeWords(b, format, memory, offset, encode(b, format, channels));
    }

    public static Value[] loadWords(Builder b, Format format, Memory memory, Value offset) {
        Value[] words = new Value[format.words()];
        for (int i = 0; i < words.length; i++) {
            int bytes = Math.min(format.bytes() - 4 * i, 4);
            Value at = b.add(offset, 4 * i);
            words[i] = b.load(Type.I32, bytes == 3 ? 2 : bytes, memory, at);
            if (bytes == 3) {
                words[i] = b.or(words[i], b.shl(b.load(Type.I32, 1, memory, b.add(at, 2)), 16));
            }
        }
        return words;
    }

    public static void storeWords(Builder b, Format format, Memory memory, Value offset, Value[] words) {
        for (int i = 0; i < words.length; i++) {
            int bytes = Math.min(format.bytes() - 4 * i, 4);
            Value at = b.add(offset, 4 * i);
            b.store(bytes == 3 ? 2 : bytes, memory, at, words[i]);
            if (bytes == 3) {
                b.store(1, memory, b.add(at, 2), b.shr(words[i], 16));
            }
        }
    }

    /**
     * Decodes four channels. Missing ones are 0, 0, 0, 1, as in Vulkan's "Conversion to RGBA", and normalised numbers
     * give the nearest float.
     */
    public static Value[] decode(Builder b, Format format, Value[] words) {
        Value[] channels = new Value[4];
        for (int i = 0; i < 4; i++) {
            channels[i] = format.has(i) ? decode(b, format, words, i) : b.number(format.type(), i == ALPHA ? 1 : 0);
        }
        return channels;
    }

    /** Decodes as {@link #decode} does, for arithmetic to which all NaNs are alike. */
    public static Value[] decodeOperands(Builder b, Format format, Value[] words) {
        boolean halves = format.numeric() == Numeric.SFLOAT && format.bits(0) == 16;
        if (!halves && format != Format.B10G11R11_UFLOAT_PACK32) {
            return decode(b, format, words);
        }
        Value[] channels = {b.f32(0), b.f32(0), b.f32(0), b.f32(1)};
        for (int i = 0; i < 4 && format.has(i); i++) {
            int mantissa = format.bits(i) - (halves ? 6 : 5);
            channels[i] =
                    SmallFloats.fromAnyNan(b, words[format.shift(i) / 32], format.shift(i) % 32, mantissa, halves);
        }
        return channels;
    }

    /** Decodes as {@link #decode} does, but gives floats as their {@code I32} bits. A 32-bit NaN keeps its own. */
    public static Value[] decodeBits(Builder b, Format format, Value[] words) {
        Value[] channels = decode(b, format, words);
        for (int i = 0; i < 4; i++) {
            channels[i] = b.rawBits(channels[i]);
        }
        return channels;
    }

    /** A channel's bits as an integer, sign-extended if the format is signed and not floating-point. */
    public static Value field(Expressions e, Format format, Value[] words, int channel) {
        int bits = format.bits(channel);
        int shift = format.shift(channel) % 32;
        Value word = words[format.shift(channel) / 32];
        if (format.numeric().isSigned() && format.numeric() != Numeric.SFLOAT) {
            return e.sar(e.shl(word, 32 - shift - bits), 32 - bits);
        }
        return shift + bits == 32 ? e.shr(word, shift) : e.and(e.shr(word, shift), (1 << bits) - 1);
    }

    /** A UNORM channel as a float that counts its levels. */
    public static Value levels(Expressions e, Format format, Value[] words, int channel) {
        return format.unusedBits() == 0
                ? e.convert(Type.F32, field(e, format, words, channel))
                : UnusedBits.levels(e, format, words, channel);
    }

    private static Value decode(Builder b, Format format, Value[] words, int channel) {
        if (format.unusedBits() > 0) {
            return UnusedBits.decode(b, format, words, channel);
        }
        int bits = format.bits(channel);
        Value field = field(b, format, words, channel);
        return switch (format.numeric()) {
            case UINT, SINT -> field;
            case USCALED, SSCALED -> b.convert(Type.F32, field);
            case UNORM -> fromUnorm(b, format, words, channel);
            case SNORM -> fromSnorm(b, field, bits);
            case SRGB ->
                channel == ALPHA
                        ? fromUnorm(b, format, words, channel)
                        : Srgb.decode(b, words[0], format.shift(channel));
            case SFLOAT -> bits == 32 ? b.fromBits(field) : SmallFloats.fromHalf(b, field);
            case UFLOAT ->
                format == Format.E5B9G9R9_UFLOAT_PACK32
                        ? b.mul(b.convert(Type.F32, field), SmallFloats.sharedScale(b, words[0]))
                        : SmallFloats.fromUnsigned(b, field, Math.min(bits, 15) - 5);
        };
    }

    /** The float nearest to {@code field / (2^bits - 1)}, for up to 24 bits. */
    public static Value fromUnorm(Expressions e, Value field, int bits) {
        Value number = e.convert(Type.F32, field);
        return bits == 1 ? number : quotient(e, number, (1 << bits) - 1);
    }

    /** A channel in the middle of a word needs no shift, because dividing by a power of two more changes no rounding. */
    private static Value fromUnorm(Expressions e, Format format, Value[] words, int channel) {
        int bits = format.bits(channel);
        int shift = format.shift(channel) % 32;
        if (shift + bits == 32 || bits == 1) {
            return fromUnorm(e, field(e, format, words, channel), bits);
        }
        int mask = ((1 << bits) - 1) << shift;
        return quotient(e, e.convert(Type.F32, e.and(words[format.shift(channel) / 32], mask)), mask);
    }

    static Value quotient(Expressions e, Value number, int divisor) {
        double scale = 1.0 / divisor;
        return e.fma(number, e.f32((float) scale), e.mul(number, scale - (float) scale));
    }

    /** Returns the float nearest to an SNORM field, which must be sign-extended. */
    public static Value fromSnorm(Expressions e, Value field, int bits) {
        return fromUnorm(e, e.max(field, e.i32(1 - (1 << (bits - 1)))), bits - 1);
    }

    /**
     * Returns the nearest UNORM level, with ties to even, for up to 24 bits. The value is clamped, and a NaN gives 0.
     */
    public static Value toUnorm(Expressions e, Value value, int bits) {
        int largest = (1 << bits) - 1;
        if (bits < 24) {
            return e.and(roundedUnorm(e, value, bits), largest);
        }
        // Above one half the product is rounded to an integer as it is.
        Value clamped = e.clamp(value, e.f32(0), e.f32(1));
        Value small = e.le(clamped, e.f32(0.5f));
        Value sum = e.fma(clamped, e.f32(largest), e.select(small, e.f32(ROUND_UNSIGNED), e.f32(0)));
        int magic = Float.floatToRawIntBits(ROUND_UNSIGNED);
        return e.sub(e.rawBits(sum), e.select(small, e.i32(magic), e.i32(magic - (1 << 23))));
    }

    /** The level in the low 24 bits, under the exponent of {@link #ROUND_UNSIGNED}. */
    private static Value roundedUnorm(Expressions e, Value value, int bits) {
        int largest = (1 << bits) - 1;
        Value sum = e.fma(e.max(value, e.f32(0)), e.f32(largest), e.f32(ROUND_UNSIGNED));
        return e.min(e.rawBits(sum), e.rawBits(e.f32(ROUND_UNSIGNED + largest)));
    }

    /** Returns the nearest SNORM level in the low bits, with zeros above. The value is clamped, and a NaN gives 0. */
    public static Value toSnorm(Expressions e, Value value, int bits) {
        return e.and(roundedSigned(e, value, (1 << (bits - 1)) - 1, -1, 1), (1 << bits) - 1);
    }

    private static Value roundedSigned(Expressions e, Value value, int scale, int low, int high) {
        Value clamped = e.select(e.eq(value, value), e.clamp(value, e.f32(low), e.f32(high)), e.f32(0));
        return e.rawBits(e.fma(clamped, e.f32(scale), e.f32(ROUND_SIGNED)));
    }

    /** Clamps a value to the range of a channel. */
    public static Value saturate(Expressions e, Format format, int channel, Value value) {
        int largest = -1 >>> (32 - format.bits(channel));
        return switch (format.numeric()) {
            case UNORM, SRGB -> e.clamp(value, e.f32(0), e.f32(1));
            case SNORM -> e.clamp(value, e.f32(-1), e.f32(1));
            case UFLOAT -> e.max(value, e.f32(0));
            case UINT -> e.umin(value, e.i32(largest));
            case SINT -> e.clamp(value, e.i32(~(largest >>> 1)), e.i32(largest >>> 1));
            default -> value;
        };
    }

    /**
     * Encodes four channels as words. Floats round to nearest and saturate, and integers keep their low bits. A format
     * that is not an integer one takes {@code I32} channels as the bits of floats, and stores a 32-bit NaN given that
     * way unchanged.
     */
    public static Value[] encode(Expressions e, Format format, Value[] channels) {
        if (format == Format.E5B9G9R9_UFLOAT_PACK32) {
            Value[] rgb = {e.fromBits(channels[0]), e.fromBits(channels[1]), e.fromBits(channels[2])};
            return new Value[] {SmallFloats.toShared(e, rgb)};
        }
        Value[] words = new Value[format.words()];
        for (int i = 0; i < words.length; i++) {
            words[i] = e.i32(0);
        }
        for (int i = 0; i < 4; i++) {
            if (format.has(i)) {
                int word = format.shift(i) / 32;
                Value placed = e.shl(encode(e, format, channels[i], i), format.shift(i) % 32);
                if (format.unusedBits() > 0) {
                    Value levels = e.mul(e.fromBits(channels[i]), e.f32((1 << format.bits(i)) - 1));
                    placed = UnusedBits.keepFraction(e, format, i, levels, placed);
                }
                words[word] = e.or(words[word], placed);
            }
        }
        return words;
    }

    private static Value encode(Expressions e, Format format, Value value, int channel) {
        int bits = format.bits(channel);
        int mask = -1 >>> (32 - bits);
        if (format.isInteger() || bits == 32) {
            return e.and(e.bits(value), mask);
        }
        Value number = e.fromBits(value);
        Numeric numeric = format.numeric();
        if (numeric == Numeric.SRGB && channel != ALPHA) {
            number = Srgb.encode(e, number);
        }
        return switch (numeric) {
            case SNORM -> toSnorm(e, number, bits);
            case USCALED -> e.and(roundedSigned(e, number, 1, 0, mask), mask);
            case SSCALED -> e.and(roundedSigned(e, number, 1, ~(mask >> 1), mask >> 1), mask);
            case SFLOAT -> SmallFloats.toHalf(e, number);
            case UFLOAT -> SmallFloats.toUnsigned(e, number, bits - 5);
            // A shift by 8 or more drops the exponent, so no mask is needed.
            default -> format.shift(channel) % 32 >= 8 ? roundedUnorm(e, number, bits) : toUnorm(e, number, bits);
        };
    }

    /**
     * Encodes one texel now, without generated code.
     *
     * @param channels integers, or the bits of floats, as in a {@code VkClearValue}; missing ones are ignored
     */
    public static int[] pack(Format format, int... channels) {
        Builder folder = new Builder("pack");
        Value[] constants = new Value[4];
        for (int i = 0; i < 4; i++) {
            constants[i] = folder.i32(i < channels.length ? channels[i] : 0);
        }
        Value[] folded = encode(folder, format, constants);
        int[] words = new int[folded.length];
        for (int i = 0; i < words.length; i++) {
            words[i] = (int) folded[i].immediate;
        }
        return words;
    }
}
