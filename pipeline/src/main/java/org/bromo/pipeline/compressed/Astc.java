package org.bromo.pipeline.compressed;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.records.Table;

/** One texel of a 2D ASTC block, in the LDR profile. Illegal blocks and HDR texels are opaque magenta. */
final class Astc {
    /** A texel's number is its column, and above that its row. */
    static final int ROW_SHIFT = 4;

    private static final int BLOCK_BITS = 128;
    private static final int MAX_PAIRS = 9;
    private static final int SMALL_BLOCK = 31;
    private static final int ONE = 0xffff;
    private static final int[] ERROR = {ONE, 0, ONE, ONE};

    /** The lowest 12 bits of a block of one LDR colour. */
    private static final int VOID_EXTENT = 0xdfc;

    /** By the pairs of colour values and then by the bits left for them: their sequence, or 0 if none fits. */
    private static final Table COLOR_SEQUENCES = new Table(colorSequences());

    private final Builder b;
    private final Block block;
    private final int width;
    private final int height;
    private final Value x;
    private final Value y;
    private final AstcMode mode;
    private final Value partitions;

    /**
     * The colours of the texel's partition.
     *
     * @param first the pairs of values that belong to earlier partitions
     * @param pairs those of all partitions
     * @param end the lowest bit of the weights, or of the endpoint modes that overflow to below them
     */
    private record Colors(Value endpointMode, Value first, Value pairs, Value end) {}

    Astc(Builder b, Block block, int width, int height) {
        this.b = b;
        this.block = block;
        this.width = width;
        this.height = height;
        x = b.and(block.texel(), (1 << ROW_SHIFT) - 1);
        y = b.shr(block.texel(), ROW_SHIFT);
        mode = AstcMode.read(b, block);
        partitions = b.add(block.bits(11, 2), 1);
    }

    /** Two words: four 8-bit channels in the first for sRGB, and otherwise four half floats. */
    Value[] texel(boolean srgb) {
        Colors colors = colors();
        Value start = b.select(b.eq(partitions, b.i32(1)), b.i32(17), b.i32(29));
        Value end = b.sub(colors.end, b.shl(mode.dual(), 1));
        Value room = b.max(b.sub(end, start), b.i32(0));
        // More pairs than the limit lie outside the table, and read as 0.
        Value sequence = COLOR_SEQUENCES.get(b, b.add(b.mul(colors.pairs, BLOCK_BITS), room), 0);
        AstcEndpoints endpoints = new AstcEndpoints(b, colors.endpointMode);
        Value[][] ends = endpoints.decode(pairs(colors, sequence, start));
        Value[] weights = weights();
        Value secondPlane = block.bits(end, b.i32(2));

        Value illegal = b.or(b.gt(mode.gridWidth(), b.i32(width)), b.gt(mode.gridHeight(), b.i32(height)));
        illegal = b.or(illegal, b.or(b.eq(sequence, b.i32(0)), b.gt(b.add(partitions, mode.dual()), b.i32(4))));
        illegal = b.or(illegal, endpoints.isHdr());
        Value flat = isVoidExtent();
        Value[] channels = new Value[4];
        for (int i = 0; i < channels.length; i++) {
            Value weight = b.select(b.eq(secondPlane, b.i32(i)), weights[1], weights[0]);
            Value blend = blend(ends[0][i], ends[1][i], weight, srgb);
            Value channel = b.select(flat, block.bits(64 + 16 * i, 16), b.select(illegal, b.i32(ERROR[i]), blend));
            channels[i] = srgb ? b.shr(channel, 8) : half(channel);
        }
        return srgb
                ? new Value[] {Block.pack(b, 8, channels), b.i32(0)}
                : new Value[] {Block.pack(b, 16, channels[0], channels[1]), Block.pack(b, 16, channels[2], channels[3])
                };
    }

    private Colors colors() {
        Value weightsEnd = b.sub(b.i32(BLOCK_BITS), AstcSequence.length(b, mode.weights()));
        Variable endpointMode = b.variable(block.bits(13, 4));
        Variable first = b.variable(b.i32(0));
        Variable pairs = b.variable(b.add(block.bits(15, 2), 1));
        Variable end = b.variable(weightsEnd);

        b.beginIf(b.gt(partitions, b.i32(1)));
        int spread = width * height < SMALL_BLOCK ? 1 : 0;
        Value partition = AstcPartitions.select(b, block.bits(13, 10), partitions, b.shl(x, spread), b.shl(y, spread));
        Value shared = b.eq(block.bits(23, 2), b.i32(0));
        Value overflow = b.select(shared, b.i32(0), b.add(b.mul(partitions, 3), -4));
        b.set(end, b.sub(weightsEnd, overflow));
        // A bit for each partition that has one pair more than the fewest, and then two bits of each one's mode.
        Value field = b.or(block.bits(25, 4), b.shl(block.bits(b.get(end), overflow), 4));
        Value longer = b.select(shared, b.i32(0), Block.lowest(b, field, partitions));
        Value fewest = b.select(shared, b.add(block.bits(27, 2), 1), block.bits(23, 2));
        Value modeClass = b.add(b.add(fewest, -1), b.and(b.shr(longer, partition), 1));
        Value within = b.select(shared, field, b.shr(field, b.add(partitions, b.shl(partition, 1))));
        b.set(endpointMode, b.or(b.shl(modeClass, 2), b.and(within, 3)));
        b.set(first, b.add(b.mul(fewest, partition), b.bitCount(Block.lowest(b, longer, partition))));
        b.set(pairs, b.add(b.mul(fewest, partitions), b.bitCount(longer)));
        b.endIf();
        return new Colors(b.get(endpointMode), b.get(first), b.get(pairs), b.get(end));
    }

    /** A mode has one pair more than its class. */
    private Value[][] pairs(Colors colors, Value description, Value start) {
        AstcSequence sequence = new AstcSequence(
                block,
                description,
                block.window(start),
                block.window(b.add(start, 32)),
                block.window(b.add(start, 64)));
        Value[][] pairs = new Value[4][];
        for (int i = 0; i < pairs.length; i++) {
            Variable first = b.variable(b.i32(0));
            Variable second = b.variable(b.i32(0));
            b.beginIf(i == 0 ? b.bool(true) : b.ge(colors.endpointMode, b.i32(4 * i)));
            Value index = b.shl(b.add(colors.first, i), 1);
            b.set(first, sequence.color(index));
            b.set(second, sequence.color(b.add(index, 1)));
            b.endIf();
            pairs[i] = new Value[] {b.get(first), b.get(second)};
        }
        return pairs;
    }

    /** Those of both planes, which are equal where there is one. Their sequence runs down from the block's top. */
    private Value[] weights() {
        Value[] words = block.words();
        AstcSequence sequence = new AstcSequence(
                block, mode.weights(), b.reverseBits(words[3]), b.reverseBits(words[2]), b.reverseBits(words[1]));
        Value column = inGrid(x, width, mode.gridWidth());
        Value row = inGrid(y, height, mode.gridHeight());
        Value first = infill(sequence, column, row, 0);
        Variable second = b.variable(first);
        b.beginIf(b.ne(mode.dual(), b.i32(0)));
        b.set(second, infill(sequence, column, row, 1));
        b.endIf();
        return new Value[] {first, b.get(second)};
    }

    /** A texel's place among the weights, in 16ths. */
    private Value inGrid(Value texel, int size, Value gridSize) {
        Value scaled = b.mul(texel, (1024 + size / 2) / (size - 1));
        return b.shr(b.add(b.mul(scaled, b.add(gridSize, -1)), 32), 6);
    }

    /** The specification's "Weight Infill". A grid as fine as the block needs one weight for each texel. */
    private Value infill(AstcSequence sequence, Value column, Value row, int plane) {
        Value point = b.add(b.shr(column, 4), b.mul(b.shr(row, 4), mode.gridWidth()));
        Value index = b.add(b.shl(point, mode.dual()), plane);
        Value nearest = sequence.weight(index);
        Variable weight = b.variable(nearest);
        Value across = b.and(column, 15);
        Value down = b.and(row, 15);
        b.beginIf(b.ne(b.or(across, down), b.i32(0)));
        Value both = b.shr(b.add(b.mul(across, down), 8), 4);
        Value step = b.add(mode.dual(), 1);
        Value below = b.add(index, b.shl(mode.gridWidth(), mode.dual()));
        Value[] indices = {b.add(index, step), below, b.add(below, step)};
        Value[] shares = {b.sub(across, both), b.sub(down, both), both};
        Value change = b.i32(8);
        for (int i = 0; i < indices.length; i++) {
            change = b.add(change, b.mul(b.sub(sequence.weight(indices[i]), nearest), shares[i]));
        }
        b.set(weight, b.add(nearest, b.sar(change, 4)));
        b.endIf();
        return b.get(weight);
    }

    /** In 16 bits. An sRGB end widens to the middle of its level, and any other by repeating its bits. */
    private Value blend(Value first, Value second, Value weight, boolean srgb) {
        Value sum = b.add(b.shl(first, 6), b.mul(b.sub(second, first), weight));
        return b.shr(srgb ? b.add(b.shl(sum, 8), 0x80 * 64 + 32) : b.add(b.mul(sum, 0x101), 32), 6);
    }

    /** The half float of a number of 65,536ths, rounded down. All ones stand for 1. */
    private Value half(Value fraction) {
        Value number = b.convert(Type.F32, b.select(b.eq(fraction, b.i32(ONE)), b.i32(ONE + 1), fraction));
        Value normal = b.add(b.shr(b.rawBits(number), 13), (15 - 16 - Float.MAX_EXPONENT) << 10);
        return b.select(b.lt(fraction, b.i32(4)), b.shl(fraction, 8), normal);
    }

    /** Its extent must be all ones, or have some area. */
    private Value isVoidExtent() {
        Value unbounded = b.eq(b.and(b.or(block.words()[0], b.i32(0xfff)), block.words()[1]), b.i32(-1));
        Value hasArea =
                b.and(b.lt(block.bits(12, 13), block.bits(25, 13)), b.lt(block.bits(38, 13), block.bits(51, 13)));
        return b.and(b.eq(block.bits(0, 12), b.i32(VOID_EXTENT)), b.or(unbounded, hasArea));
    }

    /** Colours take the finest range that fits. */
    private static int[] colorSequences() {
        int[] sequences = new int[(MAX_PAIRS + 1) * BLOCK_BITS];
        for (int pairs = 1; pairs <= MAX_PAIRS; pairs++) {
            int end = BLOCK_BITS;
            for (int index = AstcRange.COUNT - 1; index >= AstcRange.FIRST_FOR_COLORS; index--) {
                AstcRange range = AstcRange.of(index);
                while (end > range.length(2 * pairs)) {
                    sequences[pairs * BLOCK_BITS + --end] = AstcSequence.describe(range, 2 * pairs);
                }
            }
        }
        return sequences;
    }
}
