package org.bromo.pipeline.compressed;

import org.bromo.pipeline.abi.ConstantTable;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;

/**
 * Decodes ETC2's colour block. Bit positions are the specification's, in a 64-bit number that is stored highest byte
 * first.
 */
final class Etc2 {
    /** For each table, its small modifier and its large one. */
    private static final ConstantTable MODIFIERS =
            new ConstantTable(2, 8, 5, 17, 9, 29, 13, 42, 18, 60, 24, 80, 33, 106, 47, 183);

    private static final ConstantTable DISTANCES = new ConstantTable(3, 6, 11, 16, 23, 32, 41, 64);

    // These tables say where the channels of each colour lie, as pairs of a position and a width from the highest bits
    // down.
    private static final int[][] T_FIRST = {{59, 2, 56, 2}, {52, 4}, {48, 4}};
    private static final int[][] T_SECOND = {{44, 4}, {40, 4}, {36, 4}};
    private static final int[][] H_FIRST = {{59, 4}, {56, 3, 52, 1}, {51, 1, 47, 3}};
    private static final int[][] H_SECOND = {{43, 4}, {39, 4}, {35, 4}};
    private static final int[][] ORIGIN = {{57, 6}, {56, 1, 49, 6}, {48, 1, 43, 2, 39, 3}};
    private static final int[][] RIGHT = {{34, 5, 32, 1}, {25, 7}, {19, 6}};
    private static final int[][] BELOW = {{13, 6}, {6, 7}, {0, 6}};

    private final Builder b;
    private final CompressedBlock block;
    private final Value x;
    private final Value y;

    /** The two bits of the texel's index. */
    private final Value low;

    private final Value high;

    private Etc2(Builder b, CompressedBlock block) {
        this.b = b;
        this.block = block;
        x = b.shr(block.texel(), 2);
        y = b.and(block.texel(), 3);
        Value indices = b.shr(block.words()[0], block.texel());
        low = b.and(indices, 1);
        high = isSet(b.and(indices, 1 << 16));
    }

    /**
     * Decodes a texel to four 8-bit channels. With punch-through alpha, the bit that means "differential" means
     * "opaque" instead.
     */
    static Value color(Builder b, CompressedBlock stored, boolean punchThrough) {
        return new Etc2(b, stored.bigEndian()).decode(punchThrough);
    }

    private Value decode(boolean punchThrough) {
        Value flag = isSet(block.bits(33, 1));
        Value differential = punchThrough ? b.bool(true) : flag;
        Value opaque = punchThrough ? flag : b.bool(true);
        Value transparent = b.and(b.not(opaque), b.and(high, b.not(isSet(low))));

        // The modes that ETC2 adds hide in differential blocks whose second colour overflows.
        Value[] overflows = new Value[3];
        for (int i = 0; i < overflows.length; i++) {
            overflows[i] = b.and(differential, b.ult(b.i32(31), moved(i)));
        }
        Variable texel = b.variable(b.select(transparent, b.i32(0), halves(differential, opaque)));
        b.beginIf(b.or(overflows[0], b.or(overflows[1], overflows[2])));
        Value painted = b.select(transparent, b.i32(0), b.select(overflows[0], modeT(), modeH()));
        b.set(texel, b.select(b.or(overflows[0], overflows[1]), painted, planar()));
        b.endIf();
        return b.get(texel);
    }

    private Value moved(int channel) {
        return b.add(block.bits(59 - 8 * channel, 5), block.signedBits(56 - 8 * channel, 3));
    }

    /** Decodes the individual and the differential mode, with a colour for each half of the block. */
    private Value halves(Value differential, Value opaque) {
        Value second = b.ge(b.select(isSet(block.bits(32, 1)), y, x), b.i32(2));
        Value[] base = new Value[3];
        for (int i = 0; i < base.length; i++) {
            Value five = b.select(second, moved(i), block.bits(59 - 8 * i, 5));
            Value four = b.select(second, block.bits(56 - 8 * i, 4), block.bits(60 - 8 * i, 4));
            base[i] = b.select(differential, CompressedBlock.widen(b, five, b.i32(5)), b.mul(four, 17));
        }
        Value table = b.select(second, block.bits(34, 3), block.bits(37, 3));
        Value size = b.select(b.or(opaque, isSet(low)), MODIFIERS.get(b, b.or(b.shl(table, 1), low), 0), b.i32(0));
        return shaded(base, b.select(high, b.neg(size), size));
    }

    private Value modeT() {
        Value distance = DISTANCES.get(b, field(34, 2, 32, 1), 0);
        Value change = b.select(isSet(low), b.select(high, b.neg(distance), distance), b.i32(0));
        return shaded(choose(b.or(high, isSet(low)), color(T_SECOND), color(T_FIRST)), change);
    }

    private Value modeH() {
        Value[] first = color(H_FIRST);
        Value[] second = color(H_SECOND);
        Value ordered = b.ge(
                CompressedBlock.pack(b, 8, first[2], first[1], first[0]),
                CompressedBlock.pack(b, 8, second[2], second[1], second[0]));
        Value distance =
                DISTANCES.get(b, b.or(b.shl(field(34, 1, 32, 1), 1), b.select(ordered, b.i32(1), b.i32(0))), 0);
        return shaded(choose(high, second, first), b.select(isSet(low), b.neg(distance), distance));
    }

    private Value planar() {
        Value[] origin = color(ORIGIN);
        Value[] right = color(RIGHT);
        Value[] below = color(BELOW);
        Value[] channels = new Value[3];
        for (int i = 0; i < channels.length; i++) {
            Value quarters = b.add(b.mul(x, b.sub(right[i], origin[i])), b.mul(y, b.sub(below[i], origin[i])));
            channels[i] = b.add(origin[i], b.sar(b.add(quarters, 2), 2));
        }
        return shaded(channels, b.i32(0));
    }

    private Value shaded(Value[] color, Value change) {
        Value[] channels = {color[0], color[1], color[2], b.i32(255)};
        for (int i = 0; i < color.length; i++) {
            channels[i] = b.clamp(b.add(color[i], change), b.i32(0), b.i32(255));
        }
        return CompressedBlock.pack(b, 8, channels);
    }

    private Value[] choose(Value condition, Value[] ifTrue, Value[] ifFalse) {
        Value[] chosen = new Value[ifTrue.length];
        for (int i = 0; i < chosen.length; i++) {
            chosen[i] = b.select(condition, ifTrue[i], ifFalse[i]);
        }
        return chosen;
    }

    private Value[] color(int[][] places) {
        Value[] channels = new Value[places.length];
        for (int i = 0; i < channels.length; i++) {
            int bits = 0;
            for (int part = 1; part < places[i].length; part += 2) {
                bits += places[i][part];
            }
            channels[i] = CompressedBlock.widen(b, field(places[i]), b.i32(bits));
        }
        return channels;
    }

    private Value field(int... parts) {
        Value field = b.i32(0);
        for (int i = 0; i < parts.length; i += 2) {
            field = b.or(b.shl(field, parts[i + 1]), block.bits(parts[i], parts[i + 1]));
        }
        return field;
    }

    private Value isSet(Value bits) {
        return b.ne(bits, b.i32(0));
    }
}
