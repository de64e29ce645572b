package org.bromo.pipeline.run;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.vector.RunLoads;

/** Loads from one range at an offset for each lane. One {@link #begin} serves the loads at several displacements. */
public final class Gather {
    static final SharedVectorCode RUN_LOADS = new SharedVectorCode() {
        private final int[] runs = new int[2 * Frame.MAX_LANES];
        private final int[] offsets = {
            0, 4, 8, 12, 16, 20, 24, 28, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 99, 99, 99, 99, 99, 99, 99, 99,
            40, 44, 48, 52, 56, 60, 64, 68
        };
        private final long memory = Native.allocate(64);

        private final Lanes lanes = new Lanes();

        @Override
        protected void exercise(Object register) {
            RunLoads.load(register, offsets, memory, 61, 0, 0, offsets.length);
            lanes.cover(0, register instanceof int[] ? 16 : 72, 8);
            RunLoads.findRuns(Frame.LANE_INDICES, lanes, runs);
            RunLoads.loadRuns(register, runs, 4, memory, 2, 0);
        }
    };

    /** From so many loads on, it pays to list the runs of lanes that read one record. */
    private static final int MANY_LOADS = 3;

    private enum Pattern {
        SCATTERED,
        EIGHTS,
        RUNS
    }

    private final int[] runs = new int[2 * Frame.MAX_LANES];
    private int[] offsets = Frame.LANE_INDICES;
    private Lanes lanes = new Lanes();
    private long base;
    private int limit;
    private Pattern pattern = Pattern.SCATTERED;
    private int runCount;

    /**
     * @param loads how many loads will follow
     */
    public void begin(long address, int size, int[] laneOffsets, Lanes live, int loads) {
        base = address;
        limit = size;
        offsets = laneOffsets;
        lanes = live;
        int span = live.span();
        boolean regular = isRegular(live.bounds[0]) || isRegular(live.bounds[live.size - 1] - 8);
        pattern = Pattern.SCATTERED;
        if ((regular || loads >= MANY_LOADS) && RUN_LOADS.isReady(span)) {
            pattern = regular ? Pattern.EIGHTS : Pattern.SCATTERED;
            if (loads >= MANY_LOADS) {
                runCount = RunLoads.findRuns(offsets, live, runs);
                pattern = 3 * runCount < 2 * span ? Pattern.RUNS : pattern;
            }
        }
    }

    /** A guess from three of eight lanes, so that a scattered load does not pay for a search. */
    private boolean isRegular(int lane) {
        int step = offsets[lane + 1] - offsets[lane];
        return (step & ~4) == 0 && offsets[lane + 7] - offsets[lane] == 7 * step;
    }

    /** Into a register of ints or floats. */
    public void words(Object to, int displacement) {
        long valid = Accesses.offsetsIn(base, limit, 4);
        if (pattern == Pattern.RUNS) {
            RunLoads.loadRuns(to, runs, runCount, base, valid, displacement);
            return;
        }
        for (int range = 0; range < lanes.size; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            if (pattern == Pattern.EIGHTS) {
                RunLoads.load(to, offsets, base, valid, displacement, first, end);
            } else {
                Accesses.gather(to, offsets, base, valid, displacement, first, end);
            }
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
