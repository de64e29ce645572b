package org.bromo.pipeline.compressed;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * The bits of a block, lowest first.
 *
 * @param texel the number of the texel that is wanted, counted along rows
 */
@SuppressWarnings("ArrayRecordComponent")
record CompressedBlock(Builder b, Value[] words, Value texel) {
    private static final float MAGIC = 0x1.8p23f;

    /** Returns the block's first or second 64 bits. */
    CompressedBlock half(int which) {
        return new CompressedBlock(b, new Value[] {words[2 * which], words[2 * which + 1]}, texel);
    }

    /** Reorders a 64-bit block that is stored highest byte first, and that counts its texels down columns. */
    CompressedBlock bigEndian() {
        Value transposed = b.or(b.shl(b.and(texel, 3), 2), b.shr(texel, 2));
        return new CompressedBlock(b, new Value[] {swapped(words[1]), swapped(words[0])}, transposed);
    }

    Value bits(int position, int count) {
        Value low = b.shr(words[position / 32], position % 32);
        boolean straddles = position % 32 + count > 32;
        return b.and(
                straddles ? b.or(low, b.shl(words[position / 32 + 1], 32 - position % 32)) : low, (1 << count) - 1);
    }

    /** Reads a field and extends its sign. */
    Value signedBits(int position, int count) {
        return extend(b, bits(position, count), count);
    }

    /** Reads fewer than 32 bits, from a place that varies. */
    Value bits(Value position, Value count) {
        Value low = words[0];
        Value high = words[1];
        for (int i = 1; i < words.length; i++) {
            Value reached = b.ge(position, b.i32(32 * i));
            low = b.select(reached, words[i], low);
            high = i + 1 < words.length ? b.select(reached, words[i + 1], high) : high;
        }
        Value window = b.or(b.shr(low, position), b.shl(b.shl(high, 1), b.not(position)));
        return b.and(window, b.add(b.shl(b.i32(1), count), -1));
    }

    static Value extend(Builder b, Value field, int bits) {
        return b.sar(b.shl(field, 32 - bits), 32 - bits);
    }

    /** Widens a field of 4 to 8 bits to 8, by repeating its highest ones. */
    static Value widen(Builder b, Value field, Value bits) {
        Value top = b.shl(field, b.sub(b.i32(8), bits));
        return b.or(top, b.shr(top, bits));
    }

    /** The integer nearest to an integer's product with a float. */
    static Value scale(Builder b, Value integer, Value factor) {
        Value sum = b.fma(b.convert(Type.F32, integer), factor, b.f32(MAGIC));
        return b.add(b.rawBits(sum), -Float.floatToRawIntBits(MAGIC));
    }

    /** The blend of BC6H and BC7, whose weights are the nearest 64ths. */
    static Value interpolate(Builder b, Value first, Value second, Value index, Value indexBits) {
        Value largest = b.convert(Type.F32, b.add(b.shl(b.i32(1), indexBits), -1));
        Value weight = scale(b, index, b.div(b.f32(64), largest));
        return b.add(first, b.sar(b.add(b.mul(b.sub(second, first), weight), 32), 6));
    }

    /** Packs channels of one width into a word, with the first lowest. None may have bits beyond that width. */
    static Value pack(Builder b, int width, Value... channels) {
        Value word = b.i32(0);
        for (int i = 0; i < channels.length; i++) {
            word = b.or(word, b.shl(channels[i], i * width));
        }
        return word;
    }

    private Value swapped(Value word) {
        Value pairs = b.or(b.and(b.shr(word, 8), 0x00ff00ff), b.shl(b.and(word, 0x00ff00ff), 8));
        return b.or(b.shr(pairs, 16), b.shl(pairs, 16));
    }
}
