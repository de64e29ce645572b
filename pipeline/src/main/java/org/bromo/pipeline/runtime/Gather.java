package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * Loads from one range at an offset for each lane. One {@link #begin} looks at the offsets and picks the quickest way
 * for the loads that follow, which differ in their displacements.
 */
public final class Gather {
    static final SharedVectorCode SIMD_LOADS = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final int[] broadcasts = new int[2 * RegisterFile.MAX_LANES];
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
            SimdLoads.findBroadcasts(RegisterFile.LANE_INDICES, lanes, broadcasts);
            SimdLoads.loadBroadcasts(register, broadcasts, 4, memory, 2, 0);
        }
    };

    static final SharedVectorCode SIMD_GATHER = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final long memory = Native.allocate(2 * 64);
        private final int[] displaced = new int[64];
        private final int[] pairs = new int[2 * 64];
        private final int[] rows = new int[64];
        private int calls;

        @Override
        protected void exercise(Object register) {
            SimdGather.displace(displaced, RegisterFile.LANE_INDICES, 0, 64, 0, 64);
            SimdGather.words(register, RegisterFile.LANE_INDICES, memory, 0, 64);
            SimdGather.pairs(pairs, RegisterFile.LANE_INDICES, memory, 0, 64);
            SimdGather.deinterleave(register, pairs, 0, 0, 64);
            SimdGather.prefetch(RegisterFile.LANE_INDICES, memory, 0, 64);
            rows[63] = ++calls % 5 == 0 ? 1 : 0;
            SimdLoads.loadRows(displaced, pairs, rows, memory, calls % 3 == 0 ? 0 : 1, 0, 0, 64);
        }
    };

    static final SharedVectorCode SIMD_QUADS = new SharedVectorCode() {
        private final long memory = Native.allocate(2 * 64);
        private final int[] blocks = new int[4 * 64];

        @Override
        protected void exercise(Object register) {
            SimdQuadGather.copy(blocks, RegisterFile.LANE_INDICES, memory, 0, 64);
            SimdQuadGather.transpose(register, blocks, 0, 0, 64);
        }
    };

    /** From so many loads on, it pays to list the stretches of lanes that read one record. */
    private static final int MANY_LOADS = 3;

    /** A window is eight neighbouring words, which one vector can load. This is the offset of its last word. */
    private static final int WINDOW = 28;

    /** A range up to this size probably stays in the second-level cache. */
    private static final int CACHED_BYTES = 512 << 10;

    /**
     * The ways in which lanes can read: anywhere, within a window for each eight, or from one word for each stretch.
     */
    private enum Pattern {
        SCATTERED,
        WINDOWS,
        BROADCASTS
    }

    private final int[] broadcasts = new int[2 * RegisterFile.MAX_LANES];
    private final int[] displaced = new int[RegisterFile.MAX_LANES];
    private final int[] pairs = new int[4 * RegisterFile.MAX_LANES];
    private int[] offsets = RegisterFile.LANE_INDICES;
    private LiveLanes lanes = new LiveLanes();
    private long base;
    private int limit;
    private Pattern pattern = Pattern.SCATTERED;
    private int broadcastCount;
    private int spread;

    /**
     * Begins a series of loads at the same offsets.
     *
     * @param loads how many loads will follow
     * @param quads how many fours of those are one call of {@link #quad}
     */
    public void begin(long address, int size, int[] laneOffsets, LiveLanes live, int loads, int quads) {
        base = address;
        limit = size;
        offsets = laneOffsets;
        lanes = live;
        int liveLanes = live.count();
        spread = Math.max(spread(live.bounds[live.ranges() - 1] - 8), spread(live.bounds[0]));
        pattern = Pattern.SCATTERED;
        // Four words cost little more than one, unless whole vectors share them.
        int passes = spread == 0 ? loads : loads - 3 * quads;
        if (passes >= MANY_LOADS && spread != WINDOW && SIMD_LOADS.isReady(liveLanes)) {
            broadcastCount = SimdLoads.findBroadcasts(offsets, live, broadcasts);
            pattern = 3 * broadcastCount < 2 * liveLanes ? Pattern.BROADCASTS : Pattern.SCATTERED;
        }
        if (pattern == Pattern.SCATTERED && spread <= WINDOW && SIMD_LOADS.isReady(liveLanes)) {
            pattern = Pattern.WINDOWS;
        }
    }

    /**
     * Estimates how far apart eight lanes read. It samples three of them, so that a scattered load does not pay for a
     * search.
     */
    private int spread(int lane) {
        int apart = (offsets[lane + 2] - offsets[lane]) | (offsets[lane + 7] - offsets[lane]);
        return (apart & ~WINDOW) == 0 ? apart : Integer.MAX_VALUE;
    }

    /** Loads 1, 2 or 4 bytes into a register of ints or floats. */
    public void words(Object to, int displacement, int bytes) {

        Pattern regular = bytes == 4 ? pattern : Pattern.SCATTERED;
        if (regular == Pattern.BROADCASTS) {
            SimdLoads.loadBroadcasts(
                    to, broadcasts, broadcastCount, base, CheckedAccess.offsetsIn(base, limit, 4), displacement);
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
     * Loads by windows. Each time that some lanes fit no window, twice as many are loaded one by one before the next
     * try.
     *
     * @param high the register for the words after those of {@code low}, which then holds ints too, or null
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

    /** Loads two neighbouring words for each lane. */
    public void pair(Object low, Object high, int displacement) {
        if (pattern != Pattern.SCATTERED && (pattern == Pattern.BROADCASTS || !(low instanceof int[]))) {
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

    /** Loads four neighbouring words for each lane. */
    public void quad(Object a, Object b, Object c, Object d, int displacement) {
        boolean regular = pattern == Pattern.BROADCASTS || (pattern == Pattern.WINDOWS && spread == WINDOW);
        if (regular || !SIMD_QUADS.isReady(lanes.count())) {
            pair(a, b, displacement);
            pair(c, d, displacement + 8);
            return;
        }
        int valid = offsetsFor(16);
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            if (first % SimdGather.LANES != 0
                    || !hasVectors(first, end)
                    || !SimdGather.displace(displaced, offsets, displacement, valid, first, end)) {
                scattered(a, b, displacement, 4, first, end);
                scattered(c, d, displacement + 8, 4, first, end);
                continue;
            }
            SimdQuadGather.copy(pairs, displaced, base, first, end);
            SimdQuadGather.transpose(a, pairs, 0, first, end);
            SimdQuadGather.transpose(b, pairs, 1, first, end);
            SimdQuadGather.transpose(c, pairs, 2, first, end);
            SimdQuadGather.transpose(d, pairs, 3, first, end);
        }
    }

    private boolean seemsInRows(int first, int end) {
        int lane = (first + end) / 2 & -8;
        int apart = (offsets[lane + 5] - offsets[lane]) | (offsets[lane + 7] - offsets[lane + 2]);
        return (apart & ~WINDOW) == 0 && hasVectors(first, end);
    }

    private boolean hasVectors(int first, int end) {
        return SIMD_GATHER.isReady(end - first) && (end - first) % SimdGather.LANES == 0;
    }

    private int offsetsFor(int bytes) {
        return (int) Math.min(CheckedAccess.offsetsIn(base, limit, bytes), Integer.MAX_VALUE);
    }

    private void scattered(Object low, @Nullable Object high, int displacement, int bytes, int first, int end) {
        int valid = offsetsFor(high == null ? 4 : 8);
        if (!hasVectors(first, end) || !SimdGather.displace(displaced, offsets, displacement, valid, first, end)) {
            checkingEach(low, high, displacement, bytes, valid, first, end);
            return;
        }
        if (valid > CACHED_BYTES) {
            pairs[0] = SimdGather.prefetch(displaced, base, first, end);
        }
        if (high == null) {
            SimdGather.words(low, displaced, base, first, end);
        } else {
            SimdGather.pairs(pairs, displaced, base, first, end);
            SimdGather.deinterleave(low, pairs, 0, first, end);
            SimdGather.deinterleave(high, pairs, 1, first, end);
        }
    }

    private void checkingEach(
            Object low, @Nullable Object high, int displacement, int bytes, int valid, int first, int end) {
        int lane = first;
        while (true) {
            lane = high == null
                    ? ScalarGather.words(low, offsets, base, valid, displacement, lane, end)
                    : ScalarGather.pairs(low, high, offsets, base, valid, displacement, lane, end);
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

    /** Loads 8 bytes into a register of longs or doubles. */
    public void wide(Object to, int displacement) {
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int end = lanes.bounds[range + 1];
            for (int lane = lanes.bounds[range]; lane < end; lane++) {
                RegisterBits.set(to, lane, CheckedAccess.load(base, limit, offsets[lane], displacement, 8));
            }
        }
    }
}
