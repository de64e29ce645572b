package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** Loads from one range at an offset for each lane. One {@link #begin} serves the loads at several displacements. */
public final class Gather {
    static final SharedVectorCode RUN_LOADS = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final int[] runs = new int[2 * RegisterFile.MAX_LANES];
        private final long memory = Native.allocate(4 * 64);

        private final LiveLanes lanes = new LiveLanes();
        private final int[] windows = new int[48];
        private int calls;

        @Override
        protected void exercise(Object register) {
            int valid = ++calls % 3 == 0 ? 0 : 1;
            windows[47] = calls % 5 == 0 ? 1 : 0;
            SimdLoads.loadWindows(register, windows, memory, valid, 0, 0, 48);
            lanes.cover(0, register instanceof int[] ? 16 : 72, 8);
            SimdLoads.findRuns(RegisterFile.LANE_INDICES, lanes, runs);
            SimdLoads.loadRuns(register, runs, 4, memory, 2, 0);
        }
    };

    static final SharedVectorCode RUN_GATHERS = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final long memory = Native.allocate(2 * 64);
        private final int[] places = new int[64];
        private final int[] pairs = new int[2 * 64];
        private final int[] rows = new int[64];
        private int calls;

        @Override
        protected void exercise(Object register) {
            SimdGather.place(places, RegisterFile.LANE_INDICES, 0, 64, 0, 64);
            SimdGather.words(register, RegisterFile.LANE_INDICES, memory, 0, 64);
            SimdGather.pairs(pairs, RegisterFile.LANE_INDICES, memory, 0, 64);
            SimdGather.part(register, pairs, 0, 0, 64);
            SimdGather.touch(RegisterFile.LANE_INDICES, memory, 0, 64);
            rows[63] = ++calls % 5 == 0 ? 1 : 0;
            SimdLoads.loadRows(places, pairs, rows, memory, calls % 3 == 0 ? 0 : 1, 0, 0, 64);
        }
    };

    /** From so many loads on, it pays to list the runs of lanes that read one record. */
    private static final int MANY_LOADS = 3;

    /** The offset of the last of eight neighbouring words. */
    private static final int WINDOW = 28;

    /** A range up to this size probably stays in the second-level cache. */
    private static final int CACHED_BYTES = 512 << 10;

    private enum Pattern {
        SCATTERED,
        WINDOWS,
        RUNS
    }

    private final int[] runs = new int[2 * RegisterFile.MAX_LANES];
    private final int[] places = new int[RegisterFile.MAX_LANES];
    private final int[] pairs = new int[2 * RegisterFile.MAX_LANES];
    private int[] offsets = RegisterFile.LANE_INDICES;
    private LiveLanes lanes = new LiveLanes();
    private long base;
    private int limit;
    private Pattern pattern = Pattern.SCATTERED;
    private int runCount;

    /**
     * @param loads how many loads will follow
     */
    public void begin(long address, int size, int[] laneOffsets, LiveLanes live, int loads) {
        base = address;
        limit = size;
        offsets = laneOffsets;
        lanes = live;
        int span = live.count();
        int reach = Math.max(reach(live.bounds[live.ranges() - 1] - 8), reach(live.bounds[0]));
        pattern = Pattern.SCATTERED;
        if (loads >= MANY_LOADS && reach != WINDOW && RUN_LOADS.isReady(span)) {
            runCount = SimdLoads.findRuns(offsets, live, runs);
            pattern = 3 * runCount < 2 * span ? Pattern.RUNS : Pattern.SCATTERED;
        }
        if (pattern == Pattern.SCATTERED && reach <= WINDOW && RUN_LOADS.isReady(span)) {
            pattern = Pattern.WINDOWS;
        }
    }

    /** How far apart eight lanes seem to read. It asks three, so that a scattered load does not pay for a search. */
    private int reach(int lane) {
        int places = (offsets[lane + 2] - offsets[lane]) | (offsets[lane + 7] - offsets[lane]);
        return (places & ~WINDOW) == 0 ? places : Integer.MAX_VALUE;
    }

    /** Loads 1, 2 or 4 bytes into a register of ints or floats. */
    public void words(Object to, int displacement, int bytes) {

        Pattern regular = bytes == 4 ? pattern : Pattern.SCATTERED;
        if (regular == Pattern.RUNS) {
            SimdLoads.loadRuns(to, runs, runCount, base, CheckedAccess.offsetsIn(base, limit, 4), displacement);
            return;
        }
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            if (regular == Pattern.WINDOWS && (end - first) % SimdGather.LANES == 0) {
                windows(to, null, displacement, first, end);
            } else {
                scattered(to, null, displacement, bytes, first, end);
            }
            if (bytes < 4) {
                ScalarGather.mask((int[]) to, (1 << (8 * bytes)) - 1, first, end);
            }
        }
    }

    /**
     * After lanes that fit no window, ever more are loaded one by one before the next try.
     *
     * @param high for the words after those of {@code low}, which is then a register of ints too
     */
    private void windows(Object low, int @Nullable [] high, int displacement, int first, int end) {
        int valid = offsetsFor(4 * SimdGather.LANES);
        for (int lane = first, apart = SimdGather.LANES; lane < end; lane += apart, apart += apart) {
            lane = high == null
                    ? SimdLoads.loadWindows(low, offsets, base, valid, displacement, lane, end)
                    : SimdLoads.loadRows((int[]) low, high, offsets, base, valid, displacement, lane, end);
            if (lane < end) {
                scattered(low, high, displacement, 4, lane, Math.min(lane + apart, end));
            }
        }
    }

    /** Loads a word and the next. */
    public void pair(Object low, Object high, int displacement) {
        if (pattern != Pattern.SCATTERED && (pattern == Pattern.RUNS || !(low instanceof int[]))) {
            words(low, displacement, 4);
            words(high, displacement + 4, 4);
            return;
        }
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            if (low instanceof int[] lows && high instanceof int[] highs && seemsInRows(first, end)) {
                windows(lows, highs, displacement, first, end);
            } else {
                scattered(low, high, displacement, 4, first, end);
            }
        }
    }

    private boolean seemsInRows(int first, int end) {
        int lane = (first + end) / 2 & -8;
        int apart = (offsets[lane + 5] - offsets[lane]) | (offsets[lane + 7] - offsets[lane + 2]);
        return (apart & ~WINDOW) == 0 && hasVectors(first, end);
    }

    private boolean hasVectors(int first, int end) {
        return RUN_GATHERS.isReady(end - first) && (end - first) % SimdGather.LANES == 0;
    }

    private int offsetsFor(int bytes) {
        return (int) Math.min(CheckedAccess.offsetsIn(base, limit, bytes), Integer.MAX_VALUE);
    }

    private void scattered(Object low, @Nullable Object high, int displacement, int bytes, int first, int end) {
        int valid = offsetsFor(high == null ? 4 : 8);
        if (!hasVectors(first, end) || !SimdGather.place(places, offsets, displacement, valid, first, end)) {
            checkingEach(low, high, displacement, bytes, valid, first, end);
            return;
        }
        if (valid > CACHED_BYTES) {
            pairs[0] = SimdGather.touch(places, base, first, end);
        }
        if (high == null) {
            SimdGather.words(low, places, base, first, end);
        } else {
            SimdGather.pairs(pairs, places, base, first, end);
            SimdGather.part(low, pairs, 0, first, end);
            SimdGather.part(high, pairs, 1, first, end);
        }
    }

    private void checkingEach(
            Object low, @Nullable Object high, int displacement, int bytes, int valid, int first, int end) {
        int lane = first;
        while (true) {
            lane = high == null
                    ? ScalarGather.one(low, offsets, base, valid, displacement, lane, end)
                    : ScalarGather.two(low, high, offsets, base, valid, displacement, lane, end);
            if (lane == end) {
                return;
            }
            for (int stop = lane + 4; lane < stop; lane++) {
                Native.setWord(low, lane, (int) CheckedAccess.load(base, limit, offsets[lane], displacement, bytes));
                if (high != null) {
                    Native.setWord(
                            high, lane, (int) CheckedAccess.load(base, limit, offsets[lane], displacement + 4, 4));
                }
            }
        }
    }

    /** Into a register of longs or doubles. */
    public void wide(Object to, int displacement) {
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int end = lanes.bounds[range + 1];
            for (int lane = lanes.bounds[range]; lane < end; lane++) {
                RegisterBits.set(to, lane, CheckedAccess.load(base, limit, offsets[lane], displacement, 8));
            }
        }
    }
}
