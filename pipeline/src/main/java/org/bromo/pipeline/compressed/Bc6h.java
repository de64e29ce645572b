package org.bromo.pipeline.compressed;

import java.util.Arrays;
import org.bromo.pipeline.compressed.Partitions.Member;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** Decodes BC6H blocks. Each mode scatters its bits in its own way, so each has its own routine. */
final class Bc6h {
    private static final int SHAPE_POSITION = 77;
    private static final int HEADER_OF_ONE = 65;
    private static final int HEADER_OF_TWO = 82;

    private Bc6h() {}

    /** Returns the mode, which is the block's first two bits, or its first five where those are 2 or 3. */
    static Value mode(Builder b, Value firstWord) {
        return b.and(firstWord, b.select(b.eq(b.and(firstWord, 2), b.i32(0)), b.i32(3), b.i32(31)));
    }

    /**
     * The fields that follow the mode, as in the specification: a channel, an end point from w to z, and in hexadecimal
     * the first and the last of its bits that lie here. Reserved modes have none.
     */
    private static String layout(int mode) {
        return switch (mode) {
            case 0 -> "gy4 by4 bz4 rw09 gw09 bw09 rx04 gz4 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3";
            case 1 -> "gy5 gz45 rw06 bz01 by4 gw06 by5 bz2 gy4 bw06 bz3 bz54 rx05 gy03 gx05 gz03 bx05 by03 ry05 rz05";
            case 2 -> "rw09 gw09 bw09 rx04 rwa gy03 gx03 gwa bz0 gz03 bx03 bwa bz1 by03 ry04 bz2 rz04 bz3";
            case 6 -> "rw09 gw09 bw09 rx03 rwa gz4 gy03 gx04 gwa gz03 bx03 bwa bz1 by03 ry03 bz0 bz2 rz03 gy4 bz3";
            case 10 -> "rw09 gw09 bw09 rx03 rwa by4 gy03 gx03 gwa bz0 gz03 bx04 bwa by03 ry03 bz12 rz03 bz43";
            case 14 -> "rw08 by4 gw08 gy4 bw08 bz4 rx04 gz4 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3";
            case 18 -> "rw07 gz4 by4 gw07 bz2 gy4 bw07 bz34 rx05 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry05 rz05";
            case 22 -> "rw07 bz0 by4 gw07 gy54 bw07 gz5 bz4 rx04 gz4 gy03 gx05 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3";
            case 26 -> "rw07 bz1 by4 gw07 by5 gy4 bw07 bz54 rx04 gz4 gy03 gx04 bz0 gz03 bx05 by03 ry04 bz2 rz04 bz3";
            case 30 ->
                "rw05 gz4 bz01 by4 gw05 gy5 by5 bz2 gy4 bw05 gz5 bz3 bz54 rx05 gy03 gx05 gz03 bx05 by03 ry05 rz05";
            case 3 -> "rw09 gw09 bw09 rx09 gx09 bx09";
            case 7 -> "rw09 gw09 bw09 rx08 rwa gx08 gwa bx08 bwa";
            case 11 -> "rw09 gw09 bw09 rx07 rwba gx07 gwba bx07 bwba";
            case 15 -> "rw09 gw09 bw09 rx03 rwfa gx03 gwfa bx03 bwfa";
            default -> "";
        };
    }

    /** Decodes a texel to three half floats in two words. A reserved mode gives zeros. */
    static Value[] decode(Builder b, CompressedBlock block, boolean signed, int mode) {
        if (layout(mode).isEmpty()) {
            return new Value[] {b.i32(0), b.i32(0)};
        }
        boolean two = mode % 4 != 3;
        Value shape = two ? block.bits(SHAPE_POSITION, 5) : b.i32(0);
        Member member = Partitions.member(b, b.i32(two ? 2 : 1), shape, block.texel());
        Value indexBits = b.i32(two ? 3 : 4);
        Value index = member.index(b, block, b.i32(two ? HEADER_OF_TWO : HEADER_OF_ONE), indexBits);
        Value second = two ? b.ne(member.subset(), b.i32(0)) : b.bool(false);

        Value[] halves = new Value[3];
        for (int channel = 0; channel < halves.length; channel++) {
            int[] widths = new int[4];
            Value[] ends = fields(b, block, mode, "rgb".charAt(channel), widths);
            int bits = widths[0];
            // End points that are narrower than the first are differences from it.
            for (int i = 1; widths[1] < bits && i < (two ? 4 : 2); i++) {
                ends[i] = b.and(b.add(ends[0], CompressedBlock.extend(b, ends[i], widths[i])), (1 << bits) - 1);
            }
            Value from = unquantize(b, b.select(second, ends[2], ends[0]), bits, signed);
            Value to = unquantize(b, b.select(second, ends[3], ends[1]), bits, signed);
            Value blend = CompressedBlock.interpolate(b, from, to, index, indexBits);
            Value magnitude = b.shr(b.mul(b.abs(blend), 31), signed ? 5 : 6);
            Value negative = b.and(b.lt(blend, b.i32(0)), b.ne(magnitude, b.i32(0)));
            halves[channel] = signed ? b.select(negative, b.or(magnitude, b.i32(0x8000)), magnitude) : magnitude;
        }
        return new Value[] {CompressedBlock.pack(b, 16, halves[0], halves[1]), halves[2]};
    }

    /** Collects one channel's four end points, and counts the bits of each. */
    private static Value[] fields(Builder b, CompressedBlock block, int mode, char channel, int[] widths) {
        Value[] ends = new Value[widths.length];
        Arrays.fill(ends, b.i32(0));
        int position = mode < 2 ? 2 : 5;
        for (String field : layout(mode).split(" ", -1)) {
            int end = field.charAt(1) - 'w';
            int first = Character.digit(field.charAt(2), 16);
            int last = Character.digit(field.charAt(field.length() - 1), 16);
            int count = Math.abs(last - first) + 1;
            if (field.charAt(0) == channel) {
                int step = first <= last ? count : 1;
                for (int done = 0; done < count; done += step) {
                    ends[end] = b.or(ends[end], b.shl(block.bits(position + done, step), first - done));
                }
                widths[end] += count;
            }
            position += count;
        }
        return ends;
    }

    private static Value unquantize(Builder b, Value field, int bits, boolean signed) {
        Value value = signed ? CompressedBlock.extend(b, field, bits) : field;
        if (bits == 16) {
            return value;
        }
        int digits = signed ? bits - 1 : bits;
        Value magnitude = signed ? b.abs(value) : value;
        Value centred = b.shl(b.add(b.shl(magnitude, 1), 1), 15 - bits);
        Value full = b.select(b.ge(magnitude, b.i32((1 << digits) - 1)), b.i32(signed ? 0x7fff : 0xffff), centred);
        Value wide = b.select(b.eq(magnitude, b.i32(0)), magnitude, full);
        return signed ? b.select(b.lt(value, b.i32(0)), b.neg(wide), wide) : wide;
    }
}
