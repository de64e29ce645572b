package org.bromo.pipeline.compressed;

import org.bromo.pipeline.abi.ConstantTable;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** The shapes into which BC6H and BC7 divide a block, from the Khronos Data Format Specification. */
final class Partitions {
    private static final int SHAPES = 64;

    /**
     * The shapes, in which two bits for each texel name its subset. Shapes with two subsets come first, and then those
     * with three.
     */
    private static final int[] SUBSETS = {
        0x50505050,
        0x40404040,
        0x54545454,
        0x54505040,
        0x50404000,
        0x55545450,
        0x55545040,
        0x54504000,
        0x50400000,
        0x55555450,
        0x55544000,
        0x54400000,
        0x55555440,
        0x55550000,
        0x55555500,
        0x55000000,
        0x55150100,
        0x00004054,
        0x15010000,
        0x00405054,
        0x00004050,
        0x15050100,
        0x05010000,
        0x40505054,
        0x00404050,
        0x05010100,
        0x14141414,
        0x05141450,
        0x01155440,
        0x00555500,
        0x15014054,
        0x05414150,
        0x44444444,
        0x55005500,
        0x11441144,
        0x05055050,
        0x05500550,
        0x11114444,
        0x41144114,
        0x44111144,
        0x15055054,
        0x01055040,
        0x05041050,
        0x05455150,
        0x14414114,
        0x50050550,
        0x41411414,
        0x00141400,
        0x00041504,
        0x00105410,
        0x10541000,
        0x04150400,
        0x50410514,
        0x41051450,
        0x05415014,
        0x14054150,
        0x41050514,
        0x41505014,
        0x40011554,
        0x54150140,
        0x50505500,
        0x00555050,
        0x15151010,
        0x54540404,
        0xaa685050,
        0x6a5a5040,
        0x5a5a4200,
        0x5450a0a8,
        0xa5a50000,
        0xa0a05050,
        0x5555a0a0,
        0x5a5a5050,
        0xaa550000,
        0xaa555500,
        0xaaaa5500,
        0x90909090,
        0x94949494,
        0xa4a4a4a4,
        0xa9a59450,
        0x2a0a4250,
        0xa5945040,
        0x0a425054,
        0xa5a5a500,
        0x55a0a0a0,
        0xa8a85454,
        0x6a6a4040,
        0xa4a45000,
        0x1a1a0500,
        0x0050a4a4,
        0xaaa59090,
        0x14696914,
        0x69691400,
        0xa08585a0,
        0xaa821414,
        0x50a4a450,
        0x6a5a0200,
        0xa9a58000,
        0x5090a0a8,
        0xa8a09050,
        0x24242424,
        0x00aa5500,
        0x24924924,
        0x24499224,
        0x50a50a50,
        0x500aa550,
        0xaaaa4444,
        0x66660000,
        0xa5a0a5a0,
        0x50a050a0,
        0x69286928,
        0x44aaaa44,
        0x66666600,
        0xaa444444,
        0x54a854a8,
        0x95809580,
        0x96969600,
        0xa85454a8,
        0x80959580,
        0xaa141414,
        0x96960000,
        0xaaaa1414,
        0xa05050a0,
        0xa0a5a5a0,
        0x96000000,
        0x40804080,
        0xa9a8a9a8,
        0xaaaaaa44,
        0x2a4a5254
    };

    /** For each shape, a digit that names the anchor texel of a subset. The anchor of subset 0 is always texel 0. */
    private static final String SECOND_OF_TWO = "fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f";

    private static final String SECOND_OF_THREE = "33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33";
    private static final String THIRD_OF_THREE = "f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8";

    /** Two words for each number of subsets and each shape: the texels' subsets, and a bit for each anchor. */
    private static final ConstantTable TABLE = new ConstantTable(entries());

    private Partitions() {}

    /**
     * A texel's place in a partition.
     *
     * @param anchorsBefore how many earlier texels are anchors, whose indices lack their highest bit
     * @param anchor 1 if the texel is an anchor itself, and otherwise 0
     */
    record Member(Value subset, Value anchorsBefore, Value anchor) {
        /** Reads the texel's index from a list that starts at a bit of the block. */
        Value index(Builder b, CompressedBlock block, Value start, Value bits) {
            return block.bits(b.sub(b.add(start, b.mul(block.texel(), bits)), anchorsBefore), b.sub(bits, anchor));
        }
    }

    static Member member(Builder b, Value subsets, Value shape, Value texel) {
        Value entry = b.shl(b.add(b.mul(b.add(subsets, -1), SHAPES), shape), 1);
        Value anchors = TABLE.get(b, entry, 1);
        Value earlier = b.and(anchors, b.add(b.shl(b.i32(1), texel), -1));
        Value count = b.i32(0);
        for (int i = 0; i < 3; i++) {
            count = b.add(count, b.min(earlier, b.i32(1)));
            earlier = b.and(earlier, b.add(earlier, -1));
        }
        Value subset = b.and(b.shr(TABLE.get(b, entry, 0), b.shl(texel, 1)), 3);
        return new Member(subset, count, b.and(b.shr(anchors, texel), 1));
    }

    private static int[] entries() {
        int[] entries = new int[3 * SHAPES * 2];
        for (int shape = 0; shape < SHAPES; shape++) {
            entries[2 * shape + 1] = 1;
            int two = 2 * (SHAPES + shape);
            entries[two] = SUBSETS[shape];
            entries[two + 1] = 1 | anchor(SECOND_OF_TWO, shape);
            int three = two + 2 * SHAPES;
            entries[three] = SUBSETS[SHAPES + shape];
            entries[three + 1] = 1 | anchor(SECOND_OF_THREE, shape) | anchor(THIRD_OF_THREE, shape);
        }
        return entries;
    }

    private static int anchor(String digits, int shape) {
        return 1 << Character.digit(digits.charAt(shape), 16);
    }
}
