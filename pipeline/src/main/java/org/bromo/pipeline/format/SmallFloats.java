package org.bromo.pipeline.format;

import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Value;

/** Converts floats with five bits of exponent by vector operations alone. None of those operations meets a denormal. */
public final class SmallFloats {
    private static final int HALF_MANTISSA = 10;
    private static final int MANTISSA = 23;
    private static final int REBIAS = (127 - 15) << MANTISSA;
    private static final int SMALLEST_NORMAL = REBIAS + (1 << MANTISSA);
    private static final int INFINITY = 0x7f800000;

    private static final int SHARED_MANTISSA = 9;
    private static final int SHARED_BIAS = 15 + SHARED_MANTISSA;
    private static final float SHARED_MAX = 0x1.ffp15f;

    private SmallFloats() {}

    /** The {@code F32} of the half float in the low 16 bits. */
    public static Value fromHalf(Expressions e, Value half) {
        Value magnitude = e.rawBits(fromUnsigned(e, e.and(half, 0x7fff), HALF_MANTISSA));
        return e.fromBits(e.or(magnitude, e.and(e.shl(half, 16), Integer.MIN_VALUE)));
    }

    /** Returns the nearest half float, with ties to even. Every NaN gives 0x7e00. */
    public static Value toHalf(Expressions e, Value value) {
        Value bits = e.rawBits(value);
        Value magnitude = e.min(e.and(bits, Integer.MAX_VALUE), e.rawBits(e.f32(0x1p16f)));
        Value half = e.or(round(e, magnitude, HALF_MANTISSA), e.and(e.shr(bits, 16), 0x8000));
        return e.select(e.eq(value, value), half, e.i32(0x7e00));
    }

    static Value fromUnsigned(Expressions e, Value field, int mantissa) {
        Value normal = e.add(e.shl(field, MANTISSA - mantissa), REBIAS);
        Value smallest = e.fromBits(e.i32(SMALLEST_NORMAL));
        Value denormal = e.rawBits(e.sub(e.fromBits(e.add(normal, 1 << MANTISSA)), smallest));
        Value finite = e.min(denormal, normal);
        return e.fromBits(e.select(e.lt(field, e.i32(31 << mantissa)), finite, e.add(normal, REBIAS)));
    }

    /**
     * Decodes a field of a word in fewer operations than the methods above, but leaves the bits of a NaN open.
     *
     * @param signed whether a sign follows the exponent
     */
    static Value fromAnyNan(Expressions e, Value word, int shift, int mantissa, boolean signed) {
        int left = MANTISSA - mantissa - shift;
        int field = ((32 << mantissa) - 1) << (MANTISSA - mantissa);
        // The exponent gets three more ones, so that the largest is a float's largest too.
        Value huge =
                e.fromBits(e.or(e.and(left < 0 ? e.shr(word, -left) : e.shl(word, left), field), e.i32(2 * REBIAS)));
        Value denormal = e.fma(huge, e.f32(0x1p-111f), e.f32(-0x1p-14f));
        Value magnitude = e.min(e.rawBits(denormal), e.rawBits(e.mul(huge, 0x1p-112)));
        Value sign = signed ? e.and(e.shl(word, 31 - 5 - mantissa - shift), Integer.MIN_VALUE) : e.i32(0);
        return e.fromBits(e.or(magnitude, sign));
    }

    /**
     * Encodes an unsigned 10-bit or 11-bit float. Negative numbers give zero, and finite ones that are too large give
     * the largest finite one.
     */
    static Value toUnsigned(Expressions e, Value value, int mantissa) {
        Value bits = e.rawBits(value);
        int largest = (((31 << mantissa) - 1) << (MANTISSA - mantissa)) + REBIAS;
        Value finite = round(e, e.clamp(bits, e.i32(0), e.i32(largest)), mantissa);
        Value number = e.select(e.eq(bits, e.i32(INFINITY)), e.i32(31 << mantissa), finite);
        return e.select(e.eq(value, value), number, e.i32(63 << (mantissa - 1)));
    }

    private static Value round(Expressions e, Value magnitude, int mantissa) {
        int dropped = MANTISSA - mantissa;
        // The last bit of this number weighs as much as a denormal's, so adding it rounds.
        Value magic = e.i32(SMALLEST_NORMAL + (dropped << MANTISSA));
        Value denormal = e.sub(e.rawBits(e.add(e.fromBits(magnitude), e.fromBits(magic))), magic);
        Value odd = e.and(e.shr(magnitude, dropped), 1);
        Value normal = e.shr(e.add(e.add(magnitude, (1 << (dropped - 1)) - 1 - REBIAS), odd), dropped);
        return e.select(e.lt(magnitude, e.i32(SMALLEST_NORMAL)), denormal, normal);
    }

    /** The factor by which the mantissas of an {@code E5B9G9R9} word are multiplied. */
    static Value sharedScale(Expressions e, Value word) {
        return e.fromBits(e.shl(e.add(e.shr(word, 3 * SHARED_MANTISSA), 127 - SHARED_BIAS), MANTISSA));
    }

    /** Encodes a colour by Vulkan's "RGB to Shared Exponent Conversion". */
    static Value toShared(Expressions e, Value[] rgb) {
        Value[] clamped = new Value[3];
        Value largest = e.i32(0);
        for (int i = 0; i < 3; i++) {
            clamped[i] = e.clamp(rgb[i], e.f32(0), e.f32(SHARED_MAX));
            largest = e.max(largest, e.rawBits(clamped[i]));
        }
        // Rounding the largest channel to nine bits may carry into its exponent.
        Value rounded = e.add(largest, 1 << (MANTISSA - SHARED_MANTISSA));
        Value exponent = e.max(e.add(e.shr(rounded, MANTISSA), 16 - 127), e.i32(0));
        Value twiceScale = e.fromBits(e.shl(e.sub(e.i32(128 + SHARED_BIAS), exponent), MANTISSA));
        Value word = e.shl(exponent, 3 * SHARED_MANTISSA);
        for (int i = 0; i < 3; i++) {
            Value halves = e.convert(exponent.type, e.mul(clamped[i], twiceScale));
            word = e.or(word, e.shl(e.shr(e.add(halves, 1), 1), i * SHARED_MANTISSA));
        }
        return word;
    }
}
