package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * Loads at an offset for each lane. One {@link #begin} serves the loads that follow, which differ in their
 * displacements, and each takes the quickest way that the offsets allow.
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

    static final SharedVectorCode SIMD_NARROW = new SharedVectorCode(SharedVectorCode.MOVING / 2) {
        private final long memory = Native.allocate(4 * 64);
        private final int[] to = new int[48];
        private final int[] windows = new int[48];
        private int calls;

        @Override
        protected void exercise(Object register) {
            int valid = ++calls % 3 == 0 ? 0 : 1;
            windows[47] = calls % 5 == 0 ? -1 : 0;
            SimdLoads.loadNarrow(to, windows, memory, valid, 0, 1, 0, 48);
        }
    };

    /** From so many loads on, it pays to list the stretches of lanes that read one record. */
    private static final int MANY_LOADS = 3;

    /** A window is eight neighbouring words, which one vector can load. This is the offset of its last word. */
    private static final int WINDOW = 28;

    /**
     * The ways in which lanes without a stride can read: anywhere, within a window for each eight, or from one word for
     * each stretch.
     */
    private enum Pattern {
        SCATTERED,
        WINDOWS,
        BROADCASTS
    }

    private final LaneRanges ranges = new LaneRanges();
    private final ScatteredLoads scattered = new ScatteredLoads(ranges);
    private final StridedLoads strided = new StridedLoads(ranges, scattered);
    private final int[] broadcasts = new int[2 * RegisterFile.MAX_LANES];
    private final int[] unwanted = new int[RegisterFile.MAX_LANES];
    private int[] offsets = RegisterFile.LANE_INDICES;
    private int[] mask = RegisterFile.LANE_INDICES;
    private LiveLanes lanes = new LiveLanes();
    private int loads;

    /** The pattern, or null until a load needs it. */
    private @Nullable Pattern pattern;

    private int spread;
    private int broadcastCount;

    /**
     * Begins a series of loads from one range.
     *
     * @param count how many loads will follow
     */
    public void begin(long base, int limit, int[] laneOffsets, LiveLanes live, int count) {
        ranges.set(base, limit);
        begin(laneOffsets, live, count);
    }

    /** Begins a series of loads from a range for each lane. What the lanes outside the mask get means nothing. */
    public void begin(long[] bases, int[] limits, int[] laneOffsets, int[] laneMask, LiveLanes live, int count) {
        ranges.set(bases, limits, laneMask, live);
        mask = laneMask;
        begin(laneOffsets, live, count);
    }

    private void begin(int[] laneOffsets, LiveLanes live, int count) {
        offsets = laneOffsets;
        scattered.offsets = laneOffsets;
        lanes = live;
        loads = count;
        pattern = null;
        strided.begin(laneOffsets, live);
    }

    /**
     * Returns the pattern.
     *
     * @param together how many words the load that asks takes at once, which cost little more than one
     */
    private Pattern pattern(int together) {
        if (pattern != null) {
            return pattern;
        }
        int liveLanes = lanes.count();
        int last = lanes.bounds[lanes.ranges() - 1] - 8;
        spread = Math.max(spread(last), spread(lanes.bounds[0]));
        boolean inWindows = spread <= WINDOW && SIMD_LOADS.isReady(liveLanes);
        pattern = inWindows ? Pattern.WINDOWS : Pattern.SCATTERED;
        if ((spread == 0 ? loads : loads / together) >= MANY_LOADS
                && (spread == 0 || (spread > WINDOW && (repeats(last) || repeats(lanes.bounds[0]))))
                && SIMD_LOADS.isReady(liveLanes)) {
            broadcastCount = SimdLoads.findBroadcasts(offsets, lanes, broadcasts);
            pattern = 3 * broadcastCount < 2 * liveLanes ? Pattern.BROADCASTS : pattern;
        }
        return pattern;
    }

    /** Returns whether any two neighbours among eight lanes have one offset. */
    private boolean repeats(int first) {
        for (int lane = first; lane < first + 7; lane++) {
            if (offsets[lane] == offsets[lane + 1]) {
                return true;
            }
        }
        return false;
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
        if (ranges.differ) {
            fromOwnRanges(to, displacement, bytes);
            return;
        }
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            if (bytes < 4) {
                narrow(to, displacement, bytes, first, end);
            } else if (offsets == RegisterFile.LANE_OFFSETS
                    && displacement >= 0
                    && displacement < ranges.offsetsFor(4 * end)) {
                Native.readWords(ranges.base + displacement + 4L * first, to, first, end - first);
            } else {
                int stop = strided.words(to, displacement, first, end);
                if (stop < end && pattern(1) == Pattern.BROADCASTS) {
                    long valid = CheckedAccess.offsetsIn(ranges.base, ranges.limit, 4);
                    SimdLoads.loadBroadcasts(to, broadcasts, broadcastCount, ranges.base, valid, displacement);
                    return;
                }
                unstrided(to, displacement, Math.max(end + ((stop - end) & -SharedVectorCode.LANES), first), end);
            }
        }
    }

    private void unstrided(Object to, int displacement, int first, int end) {
        if (pattern == Pattern.WINDOWS && (end - first) % SharedVectorCode.LANES == 0) {
            windows(to, null, displacement, 4, first, end);
        } else if (first < end) {
            scattered.load(to, null, displacement, 4, first, end);
        }
    }

    private void narrow(Object to, int displacement, int bytes, int first, int end) {
        int lane = (first + end) / 2 & -8;
        int apart = (offsets[lane + 2] - offsets[lane]) | (offsets[lane + 7] - offsets[lane]);
        if (apart >>> 5 == 0 && (end - first) % SharedVectorCode.LANES == 0 && SIMD_NARROW.isReady(end - first)) {
            windows(to, null, displacement, bytes, first, end);
        } else {
            scattered.load(to, null, displacement, bytes, first, end);
        }
    }

    private void fromOwnRanges(Object to, int displacement, int bytes) {
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            ScalarGather.fromRanges(to, ranges, offsets, displacement, mask, bytes, first, end);
        }
    }

    /**
     * Loads by windows. Each time that some lanes fit no window, twice as many are loaded one by one before the next
     * try.
     *
     * @param high the register for the words after those of {@code low}, which then holds ints too, or null
     */
    private void windows(Object low, int @Nullable [] high, int displacement, int bytes, int first, int end) {
        int valid = ranges.offsetsFor(4 * SharedVectorCode.LANES);
        for (int lane = first, apart = SharedVectorCode.LANES; lane < end; lane += apart, apart += apart) {
            if (high != null) {
                lane = SimdLoads.loadRows((int[]) low, high, offsets, ranges.base, valid, displacement, lane, end);
            } else if (bytes < 4) {
                lane = SimdLoads.loadNarrow((int[]) low, offsets, ranges.base, valid, displacement, bytes, lane, end);
            } else {
                lane = SimdLoads.loadWindows(low, offsets, ranges.base, valid, displacement, lane, end);
            }
            if (lane < end) {
                scattered.load(low, high, displacement, bytes, lane, Math.min(lane + apart, end));
            }
        }
    }

    /** Loads two neighbouring words for each lane. */
    public void pair(Object low, Object high, int displacement) {
        if (!ranges.differ && strided.pairs(low, high, displacement)) {
            return;
        }
        if (ranges.differ
                || pattern(1) == Pattern.BROADCASTS
                || (pattern == Pattern.WINDOWS && !(low instanceof int[]))) {
            words(low, displacement, 4);
            words(high, displacement + 4, 4);
            return;
        }
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            if (low instanceof int[] lows && high instanceof int[] highs && seemsInRows(first, end)) {
                windows(lows, highs, displacement, 4, first, end);
            } else {
                scattered.load(low, high, displacement, 4, first, end);
            }
        }
    }

    private boolean seemsInRows(int first, int end) {
        int lane = (first + end) / 2 & -8;
        int apart = (offsets[lane + 5] - offsets[lane]) | (offsets[lane + 7] - offsets[lane + 2]);
        return (apart & ~WINDOW) == 0 && ScatteredLoads.hasVectors(first, end);
    }

    /** Loads four neighbouring words for each lane. */
    public void quad(Object a, Object b, Object c, Object d, int displacement) {
        if (!ranges.differ && strided.quads(a, b, c, d, displacement)) {
            return;
        }
        if (ranges.differ || pattern(4) == Pattern.BROADCASTS || (pattern == Pattern.WINDOWS && spread == WINDOW)) {
            pair(a, b, displacement);
            pair(c, d, displacement + 8);
            return;
        }
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            scattered.quads(a, b, c, d, displacement, lanes.bounds[range], lanes.bounds[range + 1]);
        }
    }

    /** Loads three neighbouring words for each lane. */
    public void triple(Object a, Object b, Object c, int displacement) {
        if (ranges.differ || !strided.quads(a, b, c, unwanted, displacement)) {
            pair(a, b, displacement);
            words(c, displacement + 8, 4);
        }
    }

    /** Loads 8 bytes into a register of longs or doubles. */
    public void wide(Object to, int displacement) {
        if (ranges.differ) {
            fromOwnRanges(to, displacement, 8);
            return;
        }
        long valid = CheckedAccess.offsetsIn(ranges.base, ranges.limit, 8);
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            ScalarGather.wide(
                    to, offsets, ranges.base, valid, displacement, lanes.bounds[range], lanes.bounds[range + 1]);
        }
    }
}
