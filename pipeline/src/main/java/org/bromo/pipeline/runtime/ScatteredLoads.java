package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Gather} for offsets into one range that have no pattern. */
final class ScatteredLoads {
    static final SharedVectorCode SIMD_WORDS = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final long memory = Native.allocate(2 * 64);
        private final int[] displaced = new int[64];
        private final Staging pairs = new Staging();
        private final int[] highs = new int[64];
        private final int[] rows = new int[64];
        private int calls;

        @Override
        protected void exercise(Object register) {
            SimdGather.displace(displaced, RegisterFile.LANE_INDICES, 0, 64, 0, 64);
            SimdGather.words(register, RegisterFile.LANE_INDICES, memory, 0, 64);
            SimdGather.pairs(pairs.address(), RegisterFile.LANE_INDICES, memory, 0, 64);
            SimdGather.deinterleave(register, register, pairs.address(), 0, 64);
            SimdGather.prefetch(RegisterFile.LANE_INDICES, memory, 0, 64);
            rows[63] = ++calls % 5 == 0 ? 1 : 0;
            SimdLoads.loadRows(displaced, highs, rows, memory, calls % 3 == 0 ? 0 : 1, 0, 0, 64);
        }
    };

    static final SharedVectorCode SIMD_OUTSIDE = new SharedVectorCode(SharedVectorCode.MOVING / 4) {
        private final int[] displaced = new int[64];
        private final int[] inside = new int[64];

        @Override
        protected void exercise(Object register) {
            SimdGather.confine(displaced, inside, 1, 0, 0, 64);
            SimdGather.keep(register, inside, 0, 64);
        }
    };

    static final SharedVectorCode SIMD_QUADS = new SharedVectorCode() {
        private final long memory = Native.allocate(2 * 64);
        private final Staging records = new Staging();

        @Override
        protected void exercise(Object register) {
            SimdGather.quads(records.address(), RegisterFile.LANE_INDICES, memory, 0, 64);
            records.exerciseUnzipFour(register);
        }
    };

    /** A range up to this size probably stays in the second-level cache. */
    private static final int CACHED_BYTES = 512 << 10;

    /** The offsets of the loads that are under way. */
    int[] offsets = RegisterFile.LANE_INDICES;

    private final LaneRanges ranges;
    private final int[] displaced = new int[RegisterFile.MAX_LANES];
    private final Staging records = new Staging();
    private final int[] inside = new int[RegisterFile.MAX_LANES];

    ScatteredLoads(LaneRanges ranges) {
        this.ranges = ranges;
    }

    static boolean hasVectors(int first, int end) {
        return SIMD_WORDS.isReady(end - first) && (end - first) % SharedVectorCode.LANES == 0;
    }

    /**
     * Loads 1, 2 or 4 bytes for a range of lanes.
     *
     * @param high the register for the words after those of {@code low}, or null
     */
    void load(Object low, @Nullable Object high, int displacement, int bytes, int first, int end) {
        int valid = ranges.offsetsFor(high == null ? 4 : 8);
        boolean vectors = hasVectors(first, end);
        if (vectors && SimdGather.displace(displaced, offsets, displacement, valid, first, end)) {
            unchecked(low, high, valid, first, end);
        } else if (vectors && confine(valid, high == null ? 4 - bytes : 4, first, end)) {
            unchecked(low, high, valid, first, end);
            SimdGather.keep(low, inside, first, end);
            if (high != null) {
                SimdGather.keep(high, inside, first, end);
            }
        } else if (vectors && high != null) {
            // A filter that is clamped to an image's last texel reads a pair that lies across the end of the range.
            load(low, null, displacement, 4, first, end);
            load(high, null, displacement + 4, 4, first, end);
        } else {
            checkingEach(low, high, displacement, bytes, valid, first, end);
        }
        if (bytes < 4) {
            ScalarGather.mask((int[]) low, (1 << (8 * bytes)) - 1, first, end);
        }
    }

    /** Loads four neighbouring words for a range of lanes. */
    void quads(Object a, Object b, Object c, Object d, int displacement, int first, int end) {
        if (!SIMD_QUADS.isReady(end - first)
                || !hasVectors(first, end)
                || !SimdGather.displace(displaced, offsets, displacement, ranges.offsetsFor(16), first, end)) {
            load(a, b, displacement, 4, first, end);
            load(c, d, displacement + 8, 4, first, end);
            return;
        }
        SimdGather.quads(records.address(), displaced, ranges.base, first, end);
        records.unzipFour(a, b, c, d, first, end);
    }

    /** Sends the lanes that are out of range to its start, as those at an image's border and many idle ones are. */
    private boolean confine(int valid, int slack, int first, int end) {
        return valid > 0
                && valid < Integer.MAX_VALUE
                && SIMD_OUTSIDE.isReady(end - first)
                && SimdGather.confine(displaced, inside, valid, slack, first, end);
    }

    private void unchecked(Object low, @Nullable Object high, int valid, int first, int end) {
        if (valid > CACHED_BYTES && Math.abs(displaced[end - 1] - displaced[first]) > 16 * (end - first)) {
            Native.putInt(records.address(), SimdGather.prefetch(displaced, ranges.base, first, end));
        }
        if (high == null) {
            SimdGather.words(low, displaced, ranges.base, first, end);
        } else {
            SimdGather.pairs(records.address(), displaced, ranges.base, first, end);
            SimdGather.deinterleave(low, high, records.address(), first, end);
        }
    }

    private void checkingEach(
            Object low, @Nullable Object high, int displacement, int bytes, int valid, int first, int end) {
        int lane = first;
        while (true) {
            lane = high == null
                    ? ScalarGather.words(low, offsets, ranges.base, valid, displacement, lane, end)
                    : ScalarGather.pairs(low, high, offsets, ranges.base, valid, displacement, lane, end);
            if (lane == end) {
                return;
            }
            for (int stop = lane + 4; lane < stop; lane++) {
                Native.setWord(low, lane, (int)
                        CheckedAccess.load(ranges.base, ranges.limit, offsets[lane], displacement, bytes));
                if (high != null) {
                    Native.setWord(high, lane, (int)
                            CheckedAccess.load(ranges.base, ranges.limit, offsets[lane], displacement + 4, 4));
                }
            }
        }
    }
}
