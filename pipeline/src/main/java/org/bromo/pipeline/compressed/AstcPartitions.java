package org.bromo.pipeline.compressed;

import org.bromo.pipeline.format.Format;

/**
 * Assigns texels to partitions by ASTC's "Partition Pattern Generation". Each partition has a sawtooth over the block,
 * and the highest one wins.
 */
final class AstcPartitions {
    /** A block of fewer texels has a pattern that is twice as fine. */
    private static final int SMALL_BLOCK = 31;

    private AstcPartitions() {}

    /** The partition of the texel in column x and row y of a block. */
    static int select(Format format, int seed, int count, int x, int y) {
        int random = hash(seed + ((count - 1) << 10));
        int bySeed = (seed & 2) != 0 ? 4 : 5;
        int byCount = count == 3 ? 6 : 5;
        int shiftX = (seed & 1) != 0 ? bySeed : byCount;
        int shiftY = (seed & 1) != 0 ? byCount : bySeed;
        int fineness = format.blockWidth() * format.blockHeight() < SMALL_BLOCK ? 2 : 1;

        // The height stands above the partition's complement, so that a tie goes to the first.
        int best = 0;
        for (int i = 0; i < count; i++) {
            int rise = slope(random, 2 * i, shiftX) * x + slope(random, 2 * i + 1, shiftY) * y;
            int height = (rise * fineness + (random >>> (14 - 4 * i))) & 63;
            best = Math.max(best, height << 2 | (3 - i));
        }
        return ~best & 3;
    }

    private static int slope(int random, int digit, int shift) {
        int root = random >>> (4 * digit) & 15;
        return (root * root) >> shift;
    }

    /** The specification's {@code hash52}. A seed is too short for its first step, and its sums are products. */
    private static int hash(int seed) {
        int hash = seed * (1 - (1 << 17)) * (1 + (1 << 7)) * (1 + (1 << 4));
        hash = (hash ^ hash >>> 5) * (1 + (1 << 16));
        hash ^= hash >>> 7;
        hash ^= hash >>> 3;
        hash ^= hash << 6;
        return hash ^ hash >>> 17;
    }
}
