package org.bromo.pipeline.run;

import org.bromo.pipeline.host.Native;

/** Loads from one range at an offset for each lane. One {@link #begin} serves the loads at several displacements. */
public final class Gather {
    private int[] offsets = Frame.LANE_INDICES;
    private Lanes lanes = new Lanes();
    private long base;
    private int limit;

    /**
     * @param loads how many loads will follow
     */
    public void begin(long address, int size, int[] laneOffsets, Lanes live, int loads) {
        base = address;
        limit = size;
        offsets = laneOffsets;
        lanes = live;
    }

    public void words(int[] to, int displacement) {
        long valid = Accesses.offsetsIn(base, limit, 4);
        for (int range = 0; range < lanes.size; range += 2) {
            words(to, offsets, base, valid, displacement, lanes.bounds[range], lanes.bounds[range + 1]);
        }
    }

    public void words(float[] to, int displacement) {
        long valid = Accesses.offsetsIn(base, limit, 4);
        for (int range = 0; range < lanes.size; range += 2) {
            words(to, offsets, base, valid, displacement, lanes.bounds[range], lanes.bounds[range + 1]);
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
