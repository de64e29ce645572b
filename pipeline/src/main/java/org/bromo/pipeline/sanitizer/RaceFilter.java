package org.bromo.pipeline.sanitizer;

import java.util.Arrays;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * A quick filter in front of the {@link AccessHistory}. It tells whether any cell that was written since the last
 * {@link #forget} was also touched by another lane. It has no branches, because masks and offsets follow the data and
 * cannot be predicted.
 */
final class RaceFilter {
    private static final int LANE_BITS = Integer.numberOfTrailingZeros(RegisterFile.MAX_LANES);
    private static final int SEVERAL = 1 << LANE_BITS;
    private static final int WRITTEN = SEVERAL << 1;
    private static final int PERIOD_SHIFT = LANE_BITS + 2;

    /**
     * Each cell packs the period in which it was last touched, the two flags, and the first lane that touched it then.
     * A lane that is masked off touches a spare cell of its own at the array's start.
     */
    private int[] cells = new int[0];

    private int period;

    void reserve(int count) {
        if (RegisterFile.MAX_LANES + count > cells.length) {
            cells = new int[RegisterFile.MAX_LANES + count];
        }
    }

    void forget() {
        period += 1 << PERIOD_SHIFT;
        if (period == 0) {
            Arrays.fill(cells, 0);
            period = 1 << PERIOD_SHIFT;
        }
    }

    /** Notes an access to the cell at each offset plus {@code part}, and returns whether there may be a race. */
    boolean touch(int[] offsets, int[] mask, int shift, int first, int end, int part, int cellBits, boolean writes) {
        int[] all = cells;
        int now = period;
        int flag = writes ? WRITTEN : 0;
        int contested = 0;
        for (int lane = first; lane < end; lane++) {
            int here = mask[shift + lane];
            int cell =
                    ((RegisterFile.MAX_LANES + ((offsets[shift + lane] + part) >> cellBits)) & here) | (lane & ~here);
            int old = all[cell];
            int own = now | lane;
            int stale = -((old ^ own) >>> PERIOD_SHIFT) >> 31;
            int another = (-((old ^ own) & (SEVERAL - 1)) >> 31) & SEVERAL;
            int state = (own & stale) | ((old | another) & ~stale) | flag;
            all[cell] = state;
            contested |= state & (state >> 1);
        }
        return (contested & SEVERAL) != 0;
    }
}
