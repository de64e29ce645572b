package org.bromo.pipeline.vector;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.run.Lanes;

/** Gathers in which neighbouring lanes read one word, or neighbouring words. */
public final class RunLoads {

    private RunLoads() {}

    /**
     * Loads on the guess that each eight lanes read neighbouring words, and returns whether it was right.
     *
     * @param valid the offsets that are in range are those below this
     */
    public static boolean loadNeighbours(
            Object to, int[] offsets, long base, long valid, int displacement, int first, int end) {
        IntVector wrong = Eights.broadcast(0);
        IntVector words = Eights.load(Eights.WORD_OFFSETS, 0);
        for (int lane = first; lane < end; lane += Eights.LANES) {
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            if (offset >= valid - 28) {
                return false;
            }
            wrong = Eights.or(
                    wrong, Eights.xor(Eights.load(offsets, lane), Eights.add(Eights.broadcast(offsets[lane]), words)));
            Eights.store(to, lane, Eights.load(base + offset));
        }
        return Eights.equal(wrong, Eights.broadcast(0)) == Eights.ALL;
    }

    /** The same, on the guess that each eight lanes read one word. */
    public static boolean loadSame(
            Object to, int[] offsets, long base, long valid, int displacement, int first, int end) {
        IntVector wrong = Eights.broadcast(0);
        for (int lane = first; lane < end; lane += Eights.LANES) {
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            if (offset >= valid) {
                return false;
            }
            wrong = Eights.or(wrong, Eights.xor(Eights.load(offsets, lane), Eights.broadcast(offsets[lane])));
            Eights.store(to, lane, Eights.broadcast(Native.getInt(base + offset)));
        }
        return Eights.equal(wrong, Eights.broadcast(0)) == Eights.ALL;
    }

    /**
     * Cuts each eight lanes into runs with one offset, and lists the first lane and the offset of each.
     *
     * @return the number of runs
     */
    public static int findRuns(int[] offsets, Lanes lanes, int[] runs) {
        Objects.requireNonNull(offsets);
        int count = 0;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int first = lanes.bounds[range], end = lanes.bounds[range + 1]; first < end; first += 64) {
                long starts = 0;
                for (int lane = first, stop = Math.min(first + 64, end); lane < stop; lane += Eights.LANES) {
                    int same = Eights.equal(Eights.load(offsets, lane), Eights.load(offsets, lane + 1));
                    starts |= (long) (~(same << 1) & Eights.ALL) << (lane - first);
                }
                for (; starts != 0; starts &= starts - 1) {
                    int lane = first + Long.numberOfTrailingZeros(starts);
                    Native.setPair(runs, 2L * count++, (long) offsets[lane] << 32 | lane);
                }
            }
        }
        return count;
    }

    /** A run is one whole vector store, and the next overwrites what it wrote past its end. */
    public static void loadRuns(Object to, int[] runs, int count, long base, long valid, int displacement) {

        for (int run = 0; run < count; run++) {
            long pair = Native.pair(runs, 2L * run);
            long offset = Integer.toUnsignedLong((int) (pair >> 32) + displacement);
            Eights.store(to, (int) pair, Eights.broadcast(offset < valid ? Native.getInt(base + offset) : 0));
        }
    }
}
