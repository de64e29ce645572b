package org.bromo.pipeline.compressed;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/** ASTC's "Partition Pattern Generation": each partition has a sawtooth over the block, and the highest one wins. */
final class AstcPartitions {
    private static final int MAX_PARTITIONS = 4;

    private AstcPartitions() {}

    /** The partition of a texel. In a block of fewer than 31 texels, x and y are to be doubled. */
    static Value select(Builder b, Value seed, Value count, Value x, Value y) {
        Value random = hash(b, b.add(seed, b.shl(b.add(count, -1), 10)));
        Value bySeed = b.sub(b.i32(5), b.and(b.shr(seed, 1), 1));
        Value byCount = b.select(b.eq(count, b.i32(3)), b.i32(6), b.i32(5));
        Value odd = b.ne(b.and(seed, 1), b.i32(0));
        Value shiftX = b.select(odd, bySeed, byCount);
        Value shiftY = b.select(odd, byCount, bySeed);

        // The height stands above the partition's complement, so that a tie goes to the first.
        Value best = b.i32(0);
        for (int i = 0; i < MAX_PARTITIONS; i++) {
            Value alongX = b.mul(slope(b, random, 2 * i, shiftX), x);
            Value alongY = b.mul(slope(b, random, 2 * i + 1, shiftY), y);
            Value height = b.and(b.add(b.add(alongX, alongY), b.shr(random, 14 - 4 * i)), 63);
            best = b.max(best, b.select(b.lt(b.i32(i), count), b.add(b.shl(height, 2), 3 - i), b.i32(0)));
        }
        return b.and(b.not(best), 3);
    }

    private static Value slope(Builder b, Value random, int digit, Value shift) {
        Value root = b.and(b.shr(random, 4 * digit), 15);
        return b.shr(b.mul(root, root), shift);
    }

    /** The specification's {@code hash52}. A seed is too short for its first step, and its sums are products. */
    private static Value hash(Builder b, Value seed) {
        Value hash = b.mul(seed, (1 - (1 << 17)) * (1 + (1 << 7)) * (1 + (1 << 4)));
        hash = b.mul(b.xor(hash, b.shr(hash, 5)), 1 + (1 << 16));
        hash = b.xor(hash, b.shr(hash, 7));
        hash = b.xor(hash, b.shr(hash, 3));
        hash = b.xor(hash, b.shl(hash, 6));
        return b.xor(hash, b.shr(hash, 17));
    }
}
