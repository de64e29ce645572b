package org.bromo.pipeline.compressed;

import org.bromo.pipeline.abi.ConstantTable;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** Decodes EAC blocks, which hold ETC2's 8-bit alpha and its 11-bit channels. */
final class Eac {
    /** A digit for each of a table's modifiers 7 to 4. Modifiers 3 to 0 are their complements. */
    private static final ConstantTable MODIFIERS = new ConstantTable(
            0xe852, 0xc962, 0xc741, 0xc531, 0xb752, 0xa862, 0xa763, 0xa742, 0x9751, 0x9741, 0x9731, 0x9641, 0x9632,
            0x9210, 0x8753, 0x8642);

    private Eac() {}

    static Value alpha(Builder b, CompressedBlock stored) {
        CompressedBlock block = stored.bigEndian();
        Value sum = b.add(block.bits(56, 8), b.mul(modifier(b, block), block.bits(52, 4)));
        return b.clamp(sum, b.i32(0), b.i32(255));
    }

    /** Decodes an 11-bit channel to a normalised number of 16 bits. */
    static Value channel(Builder b, CompressedBlock stored, boolean signed) {
        CompressedBlock block = stored.bigEndian();
        Value step = b.mul(modifier(b, block), b.max(b.shl(block.bits(52, 4), 3), b.i32(1)));
        Value base =
                signed ? b.shl(b.max(block.signedBits(56, 8), b.i32(-127)), 3) : b.add(b.shl(block.bits(56, 8), 3), 4);
        Value value = b.clamp(b.add(base, step), b.i32(signed ? -1023 : 0), b.i32(signed ? 1023 : 2047));
        return b.and(CompressedBlock.scale(b, value, b.f32(signed ? 32767f / 1023 : 65535f / 2047)), 0xffff);
    }

    private static Value modifier(Builder b, CompressedBlock block) {
        Value index = block.bits(b.sub(b.i32(45), b.mul(block.texel(), 3)), b.i32(3));
        Value positive = b.and(b.shr(MODIFIERS.get(b, block.bits(48, 4), 0), b.shl(b.and(index, 3), 2)), 15);
        return b.select(b.lt(index, b.i32(4)), b.not(positive), positive);
    }
}
