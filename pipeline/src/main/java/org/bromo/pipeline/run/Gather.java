package org.bromo.pipeline.run;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.vector.RunLoads;

/** Loads from one range at an offset for each lane. One {@link #begin} serves the loads at several displacements. */
public final class Gather {
    private static final SharedVectorCode RUN_LOADS = new SharedVectorCode() {
        private final Gather scratch = new Gather();
        private final int[] to = new int[Frame.MAX_LANES];
        private final long memory = Native.allocate(2 * Frame.MAX_LANES);

        @Override
        public void exercise(Frame frame, Lanes live) {
            RunLoads.findRuns(Frame.LANE_INDICES, live, 1, scratch.starts);
            RunLoads.broadcastEach(to, scratch.runs, 8 * live.size, memory);
            RunLoads.copyEach(to, scratch.runs, 8 * live.size, memory);
        }
    };

    private static final int SCATTERED = -1;

    private final byte[] starts = new byte[Frame.MAX_LANES / 8 + 8];
    private final int[] runs = new int[2 * Frame.MAX_LANES];
    private int[] offsets = Frame.LANE_INDICES;
    private Lanes lanes = new Lanes();
    private long base;
    private int limit;

    /** The difference between neighbouring offsets in a run: 0, 4, or {@link #SCATTERED}. */
    private int step;

    private int runCount;
    private long least;
    private long greatest;

    /**
     * @param loads how many loads will follow
     */
    public void begin(long address, int size, int[] laneOffsets, Lanes live, int loads) {
        base = address;
        limit = size;
        offsets = laneOffsets;
        lanes = live;
        int span = live.span();
        step = span < 16 ? SCATTERED : guessStep(live.bounds[0], loads);
        if (step == SCATTERED || !RUN_LOADS.isReady(span)) {
            step = SCATTERED;
            return;
        }
        runCount = RunLoads.findRuns(offsets, live, step, starts);
        // Listing a run costs as much as gathering two lanes, and loading it as much as one.
        if (runCount * (loads + 2) >= span * loads) {
            step = SCATTERED;
            return;
        }
        long extremes = RunLoads.listRuns(offsets, live, starts, runs);
        least = (int) extremes;
        greatest = extremes >> 32;
    }

    /** Looks at a few lanes, so that a scattered load does not pay for a search. */
    private int guessStep(int lane, int loads) {
        int first = offsets[lane + 3] - offsets[lane];
        int second = offsets[lane + 15] - offsets[lane + 12];
        if (first == 12 || second == 12) {
            return 4;
        }
        return loads > 2 || (first | second) == 0 ? 0 : SCATTERED;
    }

    /** Returns false if the lanes must be loaded one by one. */
    private boolean loadRuns(Object to, int displacement) {
        if (step == SCATTERED
                || least + displacement < 0
                || greatest + displacement >= Accesses.offsetsIn(base, limit, 4 + 7 * step)) {
            return false;
        }
        if (step == 0) {
            RunLoads.broadcastEach(to, runs, runCount, base + displacement);
        } else {
            RunLoads.copyEach(to, runs, runCount, base + displacement);
        }
        return true;
    }

    public void words(int[] to, int displacement) {
        if (!loadRuns(to, displacement)) {
            long valid = Accesses.offsetsIn(base, limit, 4);
            for (int range = 0; range < lanes.size; range += 2) {
                words(to, offsets, base, valid, displacement, lanes.bounds[range], lanes.bounds[range + 1]);
            }
        }
    }

    public void words(float[] to, int displacement) {
        if (!loadRuns(to, displacement)) {
            long valid = Accesses.offsetsIn(base, limit, 4);
            for (int range = 0; range < lanes.size; range += 2) {
                words(to, offsets, base, valid, displacement, lanes.bounds[range], lanes.bounds[range + 1]);
            }
        }
    }

    private static void words(int[] to, int[] offsets, long base, long valid, int displacement, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            to[lane] = offset < valid ? Native.getInt(base + offset) : 0;
        }
    }

    private static void words(float[] to, int[] offsets, long base, long valid, int displacement, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            to[lane] = offset < valid ? Native.getFloat(base + offset) : 0;
        }
    }

    /** Loads 1, 2 or 8 bytes. */
    public void other(Object to, int displacement, int bytes) {
        for (int range = 0; range < lanes.size; range += 2) {
            int end = lanes.bounds[range + 1];
            for (int lane = lanes.bounds[range]; lane < end; lane++) {
                RegisterBits.set(to, lane, Accesses.load(base, limit, offsets[lane], displacement, bytes));
            }
        }
    }
}
