package org.bromo.pipeline.compressed;

import org.bromo.pipeline.compressed.Partitions.Member;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** Decodes BC7 blocks. Neighbouring blocks mix their modes freely, so one path serves all eight modes. */
final class Bc7 {
    // These are the columns of the specification's table of modes, with a digit for each mode from 7 down to 0.
    private static final int SUBSETS = 0x2111_2323;
    private static final int SHAPE_BITS = 0x6000_6664;
    private static final int ROTATION_BITS = 0x0022_0000;
    private static final int SELECTOR_BITS = 0x0001_0000;
    private static final int COLOR_BITS = 0x5775_7564;
    private static final int ALPHA_BITS = 0x5786_0000;
    private static final int LOW_BITS_PER_SUBSET = 0x2200_2012;
    private static final int INDEX_BITS = 0x2422_2233;
    private static final int SECOND_INDEX_BITS = 0x0023_0000;

    private final Builder b;
    private final CompressedBlock block;
    private final Value mode;
    private Value position;

    private Bc7(Builder b, CompressedBlock block) {
        this.b = b;
        this.block = block;
        // The mode is the place of the lowest set bit, which is the exponent of that bit as a float.
        Value lowest = b.and(block.words()[0], b.neg(block.words()[0]));
        mode = b.add(b.shr(b.rawBits(b.convert(Type.F32, lowest)), 23), -Float.MAX_EXPONENT);
        position = b.add(mode, 1);
    }

    /** Decodes a texel to four 8-bit channels, which are zero for the reserved mode. */
    static Value decode(Builder b, CompressedBlock block) {
        return b.select(b.eq(block.bits(0, 8), b.i32(0)), b.i32(0), new Bc7(b, block).texel());
    }

    private Value texel() {
        Value shape = header(SHAPE_BITS);
        Value rotation = header(ROTATION_BITS);
        Value swapsIndices = b.ne(header(SELECTOR_BITS), b.i32(0));
        Member member = Partitions.member(b, column(SUBSETS), shape, block.texel());

        Value[] ends = new Value[4];
        for (int i = 0; i < ends.length; i++) {
            ends[i] = ofSubset(member, b.shl(width(i), 1));
        }
        Value lowCount = column(LOW_BITS_PER_SUBSET);
        Value lows = ofSubset(member, lowCount);
        Value extra = b.min(lowCount, b.i32(1));
        Value[] low = {b.and(lows, 1), b.shr(lows, b.sub(lowCount, extra))};

        Value firstBits = column(INDEX_BITS);
        Value first = member.index(b, block, position, firstBits);
        Value hasSecond = b.ne(column(SECOND_INDEX_BITS), b.i32(0));
        Value secondBits = b.select(hasSecond, column(SECOND_INDEX_BITS), firstBits);
        Value secondStart = b.add(b.add(position, b.shl(firstBits, 4)), -1);
        Value second = b.select(hasSecond, member.index(b, block, secondStart, secondBits), first);

        Value[] channels = new Value[4];
        for (int i = 0; i < channels.length; i++) {
            Value[] pair = {b.and(ends[i], b.add(b.shl(b.i32(1), width(i)), -1)), b.shr(ends[i], width(i))};
            for (int end = 0; end < pair.length; end++) {
                pair[end] = CompressedBlock.widen(b, b.or(b.shl(pair[end], extra), low[end]), b.add(width(i), extra));
            }
            Value takesSecond = i == 3 ? b.not(swapsIndices) : swapsIndices;
            Value index = b.select(takesSecond, second, first);
            channels[i] = CompressedBlock.interpolate(
                    b, pair[0], pair[1], index, b.select(takesSecond, secondBits, firstBits));
        }
        Value alpha = b.select(b.eq(width(3), b.i32(0)), b.i32(255), channels[3]);
        channels[3] = alpha;
        for (int i = 0; i < 3; i++) {
            Value swaps = b.eq(rotation, b.i32(i + 1));
            channels[3] = b.select(swaps, channels[i], channels[3]);
            channels[i] = b.select(swaps, alpha, channels[i]);
        }
        return CompressedBlock.pack(b, 8, channels);
    }

    private Value column(int digits) {
        return b.and(b.shr(b.i32(digits), b.shl(mode, 2)), 15);
    }

    private Value width(int channel) {
        return column(channel == 3 ? ALPHA_BITS : COLOR_BITS);
    }

    /** Reads the next field, which lies in the first word. */
    private Value header(int widths) {
        Value field = b.and(b.shr(block.words()[0], position), b.add(b.shl(b.i32(1), column(widths)), -1));
        position = b.add(position, column(widths));
        return field;
    }

    /** Steps over a list with a field for each subset, and returns the field of the texel's subset. */
    private Value ofSubset(Member member, Value bits) {
        Value field = block.bits(b.add(position, b.mul(member.subset(), bits)), bits);
        position = b.add(position, b.mul(column(SUBSETS), bits));
        return field;
    }
}
