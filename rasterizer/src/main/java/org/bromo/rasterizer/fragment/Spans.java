package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.SharedVectorCode;
import org.bromo.pipeline.vector.RunCopies;

/** A batch's long runs of pixels, or of quads, in which every sample is covered. They move as blocks. */
final class Spans {
    /** In columns. */
    static final int SHORTEST = RunCopies.SHORTEST;

    private static final SharedVectorCode ROWS = new Rehearsed(0);
    private static final SharedVectorCode QUADS = new Rehearsed(1);

    /** As {@link RunCopies} takes them. */
    private final int[] runs = new int[3 * Frame.BATCH / SHORTEST];

    private int size;

    /** 1 for runs of quads, which have two lanes a column, and else 0. */
    private int quads;

    private boolean vectors;

    void begin(boolean inQuads) {
        quads = inQuads ? 1 : 0;
    }

    void clear() {
        size = 0;
    }

    void add(int lane, int pixel, int columns) {
        runs[size] = lane;
        runs[size + 1] = pixel;
        runs[size + 2] = columns;
        size += 3;
    }

    int count() {
        return size / 3;
    }

    int start(int run) {
        return runs[3 * run];
    }

    int end(int run) {
        return runs[3 * run] + (runs[3 * run + 2] << quads);
    }

    /** Gives their lanes their pixels. This comes first in each batch. */
    void place(int[] pixels, int lanes) {
        vectors = size > 0 && (quads == 0 ? ROWS : QUADS).isReady(lanes);
        if (vectors) {
            RunCopies.place(runs, size, quads, pixels);
            return;
        }
        for (int run = 0; run < count(); run++) {
            long pair = Fragments.pair(runs[3 * run + 1]);
            int lane = start(run);
            int end = end(run);
            for (; lane < end - 1; lane += 2 << quads, pair += 2 * Fragments.BOTH) {
                // Without quads the second pair replaces the first.
                Native.setPair(pixels, lane + 2 * quads, pair + (Fragments.BOTH << 16));
                Native.setPair(pixels, lane, pair);
            }
            if (lane < end) {
                pixels[lane] = (int) pair;
            }
        }
    }

    /** Copies a range of the runs between a register and a plane with one word a texel. */
    void copy(int first, int end, long plane, long pitch, int[] words, boolean stores) {
        if (!vectors) {
            copyInScalars(first, end, plane, pitch, words, stores);
        } else if (quads == 0) {
            RunCopies.rows(runs, 3 * first, 3 * end, plane, pitch, words, stores);
        } else {
            RunCopies.quads(runs, 3 * first, 3 * end, plane, pitch, words, stores);
        }
    }

    private void copyInScalars(int first, int end, long plane, long pitch, int[] words, boolean stores) {
        for (int run = 3 * first; run < 3 * end; run += 3) {
            long address = plane + (runs[run + 1] >>> 16) * pitch + 4L * (runs[run + 1] & 0xffff);
            int lane = runs[run];
            int columns = runs[run + 2];
            if (quads != 0) {
                copyQuads(address, pitch, words, lane, columns, stores);
            } else if (stores) {
                Native.write(words, lane, address, columns);
            } else {
                Native.read(address, words, lane, columns);
            }
        }
    }

    private static void copyQuads(long first, long pitch, int[] words, int firstLane, int columns, boolean stores) {
        for (long address = first, lane = firstLane; address < first + 4L * columns; address += 8, lane += 4) {
            if (stores) {
                Native.putLong(address, Native.pair(words, lane));
                Native.putLong(address + pitch, Native.pair(words, lane + 2));
            } else {
                Native.setPair(words, lane, Native.getLong(address));
                Native.setPair(words, lane + 2, Native.getLong(address + pitch));
            }
        }
    }

    private static final class Rehearsed extends SharedVectorCode {
        private final long memory = Native.allocate(4 * 64);
        private final int[] words = new int[128];
        private final int[] runs = {0, 0, SHORTEST, 0, 0, 64};
        private final int quads;
        private int calls;

        Rehearsed(int quads) {
            this.quads = quads;
        }

        @Override
        protected void exercise(Object register) {
            int size = ++calls % 2 == 0 ? 3 : 6;
            RunCopies.place(runs, size, quads, words);
            for (int stores = 0; stores < 2; stores++) {
                if (quads == 0) {
                    RunCopies.rows(runs, 0, size, memory, 0, words, stores != 0);
                } else {
                    RunCopies.quads(runs, 0, size, memory, 0, words, stores != 0);
                }
            }
        }
    }
}
