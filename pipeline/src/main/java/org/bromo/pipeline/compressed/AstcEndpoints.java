package org.bromo.pipeline.compressed;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** ASTC's "LDR Endpoint Decoding". Neighbouring blocks mix their modes freely, so one path serves all ten. */
final class AstcEndpoints {
    // Sets of colour endpoint modes, with a bit for each.
    private static final int HDR = 1 << 2 | 1 << 3 | 1 << 7 | 1 << 11 | 1 << 14 | 1 << 15;
    private static final int LUMINANCE = 1 | 1 << 1 | 1 << 4 | 1 << 5;
    private static final int SMALL_OFFSET = 1 << 1;
    private static final int SIGNED_OFFSET = 1 << 5 | 1 << 9 | 1 << 13;
    private static final int SCALED = 1 << 6 | 1 << 10;
    private static final int CONTRACTIBLE = 1 << 8 | 1 << 9 | 1 << 12 | 1 << 13;
    private static final int OPAQUE = 1 | 1 << 1 | 1 << 6 | 1 << 8 | 1 << 9;

    private final Builder b;
    private final Value mode;

    AstcEndpoints(Builder b, Value mode) {
        this.b = b;
        this.mode = mode;
    }

    Value isHdr() {
        return is(HDR);
    }

    /** Both ends, with four 8-bit channels each, from four pairs of values. A mode ignores the pairs that it lacks. */
    Value[][] decode(Value[][] stored) {
        Value[][] pairs = new Value[stored.length][];
        for (int i = 0; i < pairs.length; i++) {
            pairs[i] = withOffset(stored[i][0], stored[i][1]);
        }
        Value base = b.or(b.shr(stored[0][0], 2), b.and(stored[0][1], 0xc0));
        Value[] luminance = {base, b.add(base, b.and(stored[0][1], 0x3f))};
        Value[] full = {stored[0][0], stored[0][1], stored[1][0]};

        Value[][] ends = new Value[2][4];
        for (int end = 0; end < 2; end++) {
            Value grey = b.select(is(SMALL_OFFSET), luminance[end], pairs[0][end]);
            for (int i = 0; i < 3; i++) {
                Value scaled = end == 1 ? full[i] : b.shr(b.mul(full[i], stored[1][1]), 8);
                ends[end][i] = b.select(is(LUMINANCE), grey, b.select(is(SCALED), scaled, pairs[i][end]));
            }
            Value alpha = b.select(is(LUMINANCE), pairs[1][end], b.select(is(SCALED), pairs[2][end], pairs[3][end]));
            ends[end][3] = b.select(is(OPAQUE), b.i32(255), alpha);
        }
        return contracted(ends);
    }

    private Value[] withOffset(Value first, Value second) {
        Value base = b.or(b.shr(first, 1), b.and(second, 0x80));
        Value moved = b.add(base, Block.extend(b, b.shr(second, 1), 6));
        return new Value[] {b.select(is(SIGNED_OFFSET), base, first), b.select(is(SIGNED_OFFSET), moved, second)};
    }

    /** Ends that are stored with the brighter one first change places, and their red and green move towards blue. */
    private Value[][] contracted(Value[][] ends) {
        Value swaps = b.and(is(CONTRACTIBLE), b.lt(brightness(ends[1]), brightness(ends[0])));
        Value[][] result = new Value[2][4];
        for (int end = 0; end < 2; end++) {
            Value[] other = ends[1 - end];
            for (int i = 0; i < 4; i++) {
                Value swapped = i < 2 ? b.sar(b.add(other[i], other[2]), 1) : other[i];
                result[end][i] = b.clamp(b.select(swaps, swapped, ends[end][i]), b.i32(0), b.i32(255));
            }
        }
        return result;
    }

    private Value brightness(Value[] color) {
        return b.add(b.add(color[0], color[1]), color[2]);
    }

    private Value is(int modes) {
        return b.ne(b.and(b.shl(b.i32(1), mode), modes), b.i32(0));
    }
}
