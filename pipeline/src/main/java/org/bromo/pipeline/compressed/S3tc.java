package org.bromo.pipeline.compressed;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** Decodes the 64-bit parts of BC1 to BC5. Blends round to nearest. */
final class S3tc {
    /** For each index, a digit that gives the second colour's weight in sixths. */
    private static final int FOUR_COLORS = 0x4260;

    private static final int THREE_COLORS = 0x0360;

    /** The number 2^16 / 6, rounded up. */
    private static final int SIXTH = 10923;

    private static final int[] SHIFTS = {11, 5, 0};
    private static final int[] WIDTHS = {5, 6, 5};

    private S3tc() {}

    /** Decodes a texel to four 8-bit channels. Only BC1 has the mode with three colours and transparent black. */
    static Value color(Builder b, CompressedBlock block, boolean mayBeTransparent) {
        Value index = b.and(b.shr(block.words()[1], b.shl(block.texel(), 1)), 3);
        Value three = mayBeTransparent ? b.le(block.bits(0, 16), block.bits(16, 16)) : b.bool(false);
        Value weight = b.and(b.shr(b.select(three, b.i32(THREE_COLORS), b.i32(FOUR_COLORS)), b.shl(index, 2)), 7);
        Value[] channels = {b.i32(0), b.i32(0), b.i32(0), b.i32(255)};
        for (int i = 0; i < SHIFTS.length; i++) {
            Value first = CompressedBlock.widen(b, block.bits(SHIFTS[i], WIDTHS[i]), b.i32(WIDTHS[i]));
            Value second = CompressedBlock.widen(b, block.bits(16 + SHIFTS[i], WIDTHS[i]), b.i32(WIDTHS[i]));
            Value sixths = b.add(b.mul(first, b.sub(b.i32(6), weight)), b.mul(second, weight));
            channels[i] = b.shr(b.mul(b.add(sixths, 3), SIXTH), 16);
        }
        return b.select(b.and(three, b.eq(index, b.i32(3))), b.i32(0), CompressedBlock.pack(b, 8, channels));
    }

    static Value explicitAlpha(Builder b, CompressedBlock block) {
        return b.mul(block.bits(b.shl(block.texel(), 2), b.i32(4)), 17);
    }

    /** Decodes one channel between two 8-bit ends, as a normalised number of some bits. */
    static Value ramp(Builder b, CompressedBlock block, boolean signed, int bits) {
        int lowest = signed ? -127 : 0;
        int highest = signed ? 127 : 255;
        Value first = signed ? block.signedBits(0, 8) : block.bits(0, 8);
        Value second = signed ? block.signedBits(8, 8) : block.bits(8, 8);
        Value index = block.bits(b.add(b.mul(block.texel(), 3), 16), b.i32(3));
        Value eight = b.gt(first, second);
        Value steps = b.select(eight, b.i32(7), b.i32(5));
        Value weight = b.select(b.eq(index, b.i32(1)), steps, b.max(b.add(index, -1), b.i32(0)));
        Value sum = b.add(
                b.mul(b.max(first, b.i32(lowest)), b.sub(steps, weight)), b.mul(b.max(second, b.i32(lowest)), weight));
        Value extreme = b.select(b.eq(index, b.i32(6)), b.i32(5 * lowest), b.i32(5 * highest));
        sum = b.select(b.or(eight, b.lt(index, b.i32(6))), sum, extreme);
        float unit = ((1 << (signed ? bits - 1 : bits)) - 1f) / highest;
        return b.and(CompressedBlock.scale(b, sum, b.select(eight, b.f32(unit / 7), b.f32(unit / 5))), (1 << bits) - 1);
    }
}
