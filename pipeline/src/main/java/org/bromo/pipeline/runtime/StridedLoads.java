package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;

/** The part of a {@link Gather} for offsets that have one stride, as those into an array of words or vectors mostly do. */
final class StridedLoads {
    /** Stands for the stride of offsets that have none. */
    private static final int NONE = -1;

    static final SharedVectorCode SIMD_WORDS = new Loops() {
        @Override
        void exercise(Object register, int[] offsets, long memory, int valid) {
            SimdStrides.words(register, offsets, memory, valid, 0, 0, 64);
        }
    };

    static final SharedVectorCode SIMD_PAIRS = new Loops() {
        @Override
        void exercise(Object register, int[] offsets, long memory, int valid) {
            SimdStrides.pairs(register, register, offsets, memory, valid, 0, 0, 64);
        }
    };

    static final SharedVectorCode SIMD_QUADS = new Loops() {
        @Override
        void exercise(Object register, int[] offsets, long memory, int valid) {
            SimdTranspose.unzipFour(register, register, register, register, offsets, memory, valid, 0, 0, 64);
            SimdStrides.sameQuad(register, register, register, register, offsets, memory, valid, 0, 0, 64);
        }
    };

    private abstract static class Loops extends SharedVectorCode {
        private static final long MEMORY = Native.allocate(256 + 128);
        private static final int[] ZEROS = new int[64];
        private static final int[] ROW = RegisterFile.LANE_OFFSETS;
        private int calls;

        Loops() {
            super(MOVING / 2);
        }

        abstract void exercise(Object register, int[] offsets, long memory, int valid);

        @Override
        protected final void exercise(Object register) {
            int[] offsets = ++calls % 3 == 0 ? ZEROS : ROW;
            SimdStrides.haveStride(offsets, 4, 0, 64);
            exercise(register, offsets, MEMORY, calls % 5 == 0 ? 0 : 256);
        }
    }

    private final LaneRanges ranges;
    private final ScatteredLoads scattered;
    private LiveLanes lanes = new LiveLanes();
    private int[] offsets = RegisterFile.LANE_INDICES;
    private int stride;
    private boolean confirmed;

    StridedLoads(LaneRanges ranges, ScatteredLoads scattered) {
        this.ranges = ranges;
        this.scattered = scattered;
    }

    /** Guesses the stride from the first and the last eight live lanes. */
    void begin(int[] laneOffsets, LiveLanes live) {
        offsets = laneOffsets;
        lanes = live;
        int last = live.bounds[live.ranges() - 1] - 8;
        int first = live.bounds[0];
        int step = offsets[first + 1] - offsets[first];
        boolean fits = offsets[first + 7] - offsets[first] == 7 * step && offsets[last + 7] - offsets[last] == 7 * step;
        stride = fits ? step : NONE;
        confirmed = false;
    }

    /** Loads words for a range of lanes as long as they follow one another, and returns the lane at which that ends. */
    int words(Object to, int displacement, int first, int end) {
        return stride == 4 && SIMD_WORDS.isReady(end - first)
                ? SimdStrides.words(to, offsets, ranges.base, ranges.offsetsFor(32), displacement, first, end)
                : first;
    }

    /** Loads two neighbouring words for all live lanes, or returns false if their offsets do not suit. */
    boolean pairs(Object a, Object b, int displacement) {
        if (stride != 8 || !SIMD_PAIRS.isReady(lanes.count()) || !confirm()) {
            return false;
        }
        int valid = ranges.offsetsFor(8 * 8);
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int end = lanes.bounds[range + 1];
            for (int lane = lanes.bounds[range]; lane < end; lane += 8) {
                lane = SimdStrides.pairs(a, b, offsets, ranges.base, valid, displacement, lane, end);
                if (lane < end) {
                    scattered.load(a, b, displacement, 4, lane, lane + 8);
                }
            }
        }
        return true;
    }

    /** Loads four neighbouring words for all live lanes, or returns false if their offsets do not suit. */
    boolean quads(Object a, Object b, Object c, Object d, int displacement) {
        if ((stride != 16 && stride != 0) || !SIMD_QUADS.isReady(lanes.count()) || !confirm()) {
            return false;
        }
        int step = SharedVectorCode.LANES;
        long base = ranges.base;
        int valid = ranges.offsetsFor(stride == 0 ? 16 : 4 * step);
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int end = lanes.bounds[range + 1];
            for (int lane = lanes.bounds[range]; lane < end; lane += step) {
                int stop = lane + ((end - lane) & -step);
                lane = stride == 0
                        ? SimdStrides.sameQuad(a, b, c, d, offsets, base, valid, displacement, lane, end)
                        : SimdTranspose.unzipFour(a, b, c, d, offsets, base, valid, displacement, lane, stop);
                if (lane < end) {
                    scattered.quads(a, b, c, d, displacement, lane, Math.min(lane + step, end));
                }
            }
        }
        return true;
    }

    private boolean confirm() {
        for (int range = 0, used = lanes.ranges(); range < used && !confirmed; range += 2) {
            if (!SimdStrides.haveStride(offsets, stride, lanes.bounds[range], lanes.bounds[range + 1])) {
                stride = NONE;
                return false;
            }
        }
        confirmed = true;
        return true;
    }
}
