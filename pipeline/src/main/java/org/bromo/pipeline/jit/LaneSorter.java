package org.bromo.pipeline.jit;

import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RegisterFile;

/** Sorts a batch's lanes into groups that share a pair of longs. Each thread reuses its own instance. */
final class LaneSorter {
    private static final int LANES = RegisterFile.MAX_LANES;
    private static final int TABLE_BITS = 11;

    // These give each group's pair.
    final long[] firsts = new long[LANES];
    final long[] seconds = new long[LANES];

    /** The hash table holds one more than each group's number. */
    private final short[] table = new short[1 << TABLE_BITS];

    private final int[] slots = new int[LANES];

    // A group is a list of runs of lanes, each known by its first lane.
    private final int[] firstRuns = new int[LANES];
    private final int[] lastRuns = new int[LANES];
    private final int[] nextRuns = new int[LANES];
    private final int[] runEnds = new int[LANES];
    private final int[] shifts = new int[LANES];
    private int groups;

    /** Sorts the lanes of a mask, and returns the number of groups. */
    int sort(LiveLanes lanes, int[] mask, long[] first, long[] second) {
        while (groups > 0) {
            table[slots[--groups]] = 0;
        }
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int lane = lanes.bounds[range], end = lanes.bounds[range + 1]; lane < end; ) {
                int start = lane++;
                if (mask[start] == 0) {
                    continue;
                }
                long a = first[start];
                long b = second[start];
                while (lane < end && ((first[lane] ^ a) | (second[lane] ^ b) | ~mask[lane]) == 0) {
                    lane++;
                }
                runEnds[start] = lane;
                nextRuns[start] = -1;
                append(a, b, start);
            }
        }
        return groups;
    }

    private void append(long a, long b, int run) {
        int slot = (int) (((a * 0x9e3779b97f4a7c15L + b) * 0xbf58476d1ce4e5b9L) >>> (Long.SIZE - TABLE_BITS));
        for (; table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
            int group = table[slot] - 1;
            if (firsts[group] == a && seconds[group] == b) {
                nextRuns[lastRuns[group]] = run;
                lastRuns[group] = run;
                return;
            }
        }
        firsts[groups] = a;
        seconds[groups] = b;
        firstRuns[groups] = run;
        lastRuns[groups] = run;
        slots[groups] = slot;
        table[slot] = (short) ++groups;
    }

    /** Returns the first lane of a group's first run. */
    int firstRun(int group) {
        return firstRuns[group];
    }

    /** Returns the first lane of the next run in the same group, or -1. */
    int nextRun(int run) {
        return nextRuns[run];
    }

    int end(int run) {
        return runEnds[run];
    }

    /**
     * Places a group's runs one after another, and returns how many lanes they take.
     *
     * @param rounding 3 if each run brings the rest of its quads along, and otherwise 0
     */
    int pack(int group, int rounding) {
        int count = 0;
        int lastEnd = 0;
        for (int run = firstRuns[group]; run >= 0; run = nextRuns[run]) {
            // Two runs may share a quad.
            int shift = count - Math.max(run & ~rounding, lastEnd);
            shifts[run] = shift;
            lastEnd = (runEnds[run] + rounding) & ~rounding;
            count = lastEnd + shift;
        }
        return count;
    }

    /** Returns what {@link #pack} adds to the numbers of a run's lanes. */
    int shift(int run) {
        return shifts[run];
    }
}
