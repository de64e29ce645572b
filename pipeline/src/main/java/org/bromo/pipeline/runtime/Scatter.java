package org.bromo.pipeline.runtime;

import java.util.concurrent.atomic.AtomicInteger;
import org.bromo.pipeline.jdk.Native;

/**
 * Stores and atomics at an offset for each lane in a mask. One {@link #begin} serves the accesses that follow, which
 * differ in their displacements. Each access leaves what it would if its lanes took their turns in order.
 */
public final class Scatter {
    static final SharedVectorCode SIMD_WORDS = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final long memory = Native.allocate(4 * RegisterFile.MAX_LANES);

        @Override
        protected void exercise(Object register) {
            SimdStores.words(memory, 64, RegisterFile.LANE_INDICES, 0, RegisterFile.LANE_INDICES, register, 0, 64);
        }
    };

    static final SharedVectorCode SIMD_PAIRS = new RecordLoops(8);
    static final SharedVectorCode SIMD_QUADS = new RecordLoops(16);

    static final SharedVectorCode SIMD_ROWS = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final long memory = Native.allocate(4 * 64);
        private final int[] none = new int[64];

        @Override
        protected void exercise(Object register) {
            SimdStores.row(memory, none, register, 0, 64);
        }
    };

    private static final class RecordLoops extends SharedVectorCode {
        private final Staging staging = new Staging();
        private final int[] none = new int[64];
        private final int[] placed = new int[64];
        private final int bytes;

        RecordLoops(int bytes) {
            super(MOVING / 4);
            this.bytes = bytes;
        }

        @Override
        protected void exercise(Object register) {
            long records = staging.address();
            SimdStores.place(placed, none, 0, none, 1, 7, 0, 0, 64);
            if (bytes == 8) {
                SimdTranspose.zip(records, register, register, 0, 64);
                SimdStores.pairs(records, none, none, records, records, 0, 32, 64);
            } else {
                SimdTranspose.zipFour(records, register, register, register, register, 0, 64);
                SimdStores.quads(records, none, none, records, records, 0, 32, 64);
            }
        }
    }

    private static final int SINK_COUNT = 256;
    private static final long SINK_BYTES = 128;
    private static final long SINKS = Native.allocate(SINK_COUNT * SINK_BYTES);
    private static final AtomicInteger NEXT_SINK = new AtomicInteger();

    public final WrittenPages privatePages = new WrittenPages();

    private final LaneRanges ranges = new LaneRanges();
    private final int[] placed = new int[RegisterFile.MAX_LANES];
    private final Staging staging = new Staging();

    /** For each range of live lanes, the lane before which all are in the mask. */
    private final int[] fullEnds = new int[RegisterFile.MAX_LANES / 16 + 1];

    /** Lanes that must not store write here instead. Each thread needs its own place, or they would share its line. */
    private final long nowhere = SINKS + SINK_BYTES * (NEXT_SINK.getAndIncrement() & (SINK_COUNT - 1));

    private int[] offsets = RegisterFile.LANE_INDICES;
    private int[] mask = RegisterFile.LANE_INDICES;
    private LiveLanes lanes = new LiveLanes();
    private boolean isPrivate;

    /** Begins a series of accesses to one range. */
    public void begin(long base, int limit, int[] laneOffsets, int[] laneMask, LiveLanes live, boolean toPrivate) {
        ranges.set(base, limit);
        begin(laneOffsets, laneMask, live, toPrivate);
    }

    /** Begins a series of accesses to a range for each lane. */
    public void begin(
            long[] bases, int[] limits, int[] laneOffsets, int[] laneMask, LiveLanes live, boolean toPrivate) {
        ranges.set(bases, limits, laneMask, live);
        begin(laneOffsets, laneMask, live, toPrivate);
    }

    private void begin(int[] laneOffsets, int[] laneMask, LiveLanes live, boolean toPrivate) {
        offsets = laneOffsets;
        mask = laneMask;
        lanes = live;
        isPrivate = toPrivate;
    }

    /** Stores 1, 2, 4 or 8 bytes from a register. */
    public void store(Object data, int displacement, int bytes) {
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            if (isPrivate && ranges.limit > WrittenPages.ZEROED_WHOLE) {
                privatePages.note(ranges.limit, offsets, displacement, first, end);
            }
            if (bytes != 4 || ranges.differ) {
                long[] addresses = ranges.addresses(offsets, displacement, mask, bytes, nowhere, first, end);
                ScalarScatter.at(addresses, data, bytes, first, end);
            } else if (isRow(displacement, first, end)) {
                SimdStores.row(ranges.base + displacement, mask, data, first, end);
            } else {
                words(data, displacement, first, end);
            }
        }
    }

    /** Only in private memory may the words of the lanes that are masked off be written back. */
    private boolean isRow(int displacement, int first, int end) {
        return isPrivate
                && offsets == RegisterFile.LANE_OFFSETS
                && displacement >= 0
                && displacement < ranges.offsetsFor(4 * end)
                && (end - first) % SharedVectorCode.LANES == 0
                && SIMD_ROWS.isReady(end - first);
    }

    private void words(Object data, int displacement, int first, int end) {
        long base = ranges.base;
        long valid = CheckedAccess.offsetsIn(base, ranges.limit, 4);
        boolean vectors = SIMD_WORDS.isReady(end - first);
        for (int start = first; start < end; start += Long.SIZE) {
            int stop = Math.min(start + Long.SIZE, end);
            if (vectors) {
                SimdStores.words(base, valid, offsets, displacement, mask, data, start, stop);
                continue;
            }
            long chosen = 0;
            for (int lane = start; lane < stop; lane++) {
                chosen |= (mask[lane] & 1L) << (lane - start);
            }
            ScalarScatter.words(base, valid, offsets, displacement, data, start, chosen);
        }
    }

    /** Stores two neighbouring words for each lane. */
    public void pair(Object low, Object high, int displacement) {
        if (!placeRecords(SIMD_PAIRS, displacement, 8)) {
            store(low, displacement, 4);
            store(high, displacement + 4, 4);
            return;
        }
        long records = staging.address();
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            SimdTranspose.zip(records, low, high, first, end);
            SimdStores.pairs(ranges.base, placed, mask, nowhere, records, first, fullEnds[range / 2], end);
        }
    }

    /** Stores four neighbouring words for each lane. */
    public void quad(Object a, Object b, Object c, Object d, int displacement) {
        if (!placeRecords(SIMD_QUADS, displacement, 16)) {
            pair(a, b, displacement);
            pair(c, d, displacement + 8);
            return;
        }
        long records = staging.address();
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            SimdTranspose.zipFour(records, a, b, c, d, first, end);
            SimdStores.quads(ranges.base, placed, mask, nowhere, records, first, fullEnds[range / 2], end);
        }
    }

    /**
     * Finds the offset of each lane's record, and returns whether the records can be stored one after another. They must
     * all be in range, and no two may overlap in part, since word by word another lane would then win.
     */
    private boolean placeRecords(SharedVectorCode loops, int displacement, int bytes) {
        int leader = lanes.first(mask);
        if (leader < 0 || isPrivate || ranges.differ || !loops.isReady(lanes.count())) {
            return false;
        }
        int valid = ranges.offsetsFor(bytes);
        int phase = offsets[leader] + displacement;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            fullEnds[range / 2] = (end - first) % SharedVectorCode.LANES == 0
                    ? SimdStores.place(placed, offsets, displacement, mask, valid, bytes - 1, phase, first, end)
                    : -1;
            if (fullEnds[range / 2] < 0) {
                return false;
            }
        }
        return true;
    }

    /** Does an atomic operation. A lane that is masked off, misaligned or out of range gets zero as its old value. */
    public void atomic(Object results, Object data, Object comparands, int displacement, AtomicUpdates updates) {
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            long[] addresses = ranges.addresses(offsets, displacement, mask, updates.bytes(), 0, first, end);
            updates.run(results, addresses, data, comparands, first, end);
        }
    }
}
