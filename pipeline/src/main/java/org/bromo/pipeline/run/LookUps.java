package org.bromo.pipeline.run;

import java.util.Objects;
import org.bromo.pipeline.host.Cpu;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.vector.RunLookUps;

/** The kernels of {@code LOOK_UP}. */
public final class LookUps {
    static final SharedVectorCode RUN_LOOK_UPS = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final long table = Native.allocate(4 * 256);
        private final float[] results = new float[64];

        @Override
        protected void exercise(Object register) {
            RunLookUps.lookUp(results, Frame.LANE_INDICES, table, 0, 0, results.length);
        }
    };

    private LookUps() {}

    public static void lookUp(float[] to, int[] words, long immediate, int first, int end) {
        int lanes = end - first;
        if (Cpu.VECTOR_LANES == RunLookUps.TABLE_LANES
                && lanes % RunLookUps.TABLE_LANES == 0
                && RUN_LOOK_UPS.isReady(lanes)) {
            RunLookUps.lookUp(to, words, immediate & -4, 8 * ((int) immediate & 3), first, end);
        } else {
            each(to, words, immediate & -4, (int) immediate & 3, first, end);
        }
    }

    private static void each(float[] to, int[] words, long table, int which, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(words);
        for (long lane = first; lane < end; lane += 4) {
            int a = Native.byteOf(words, 4 * lane + which);
            int b = Native.byteOf(words, 4 * lane + which + 4);
            int c = Native.byteOf(words, 4 * lane + which + 8);
            int d = Native.byteOf(words, 4 * lane + which + 12);
            Native.setFloat(to, lane, Native.getFloat(table + 4L * a));
            Native.setFloat(to, lane + 1, Native.getFloat(table + 4L * b));
            Native.setFloat(to, lane + 2, Native.getFloat(table + 4L * c));
            Native.setFloat(to, lane + 3, Native.getFloat(table + 4L * d));
        }
    }

    /** The bits of a uniform one. */
    public static long lookUp(int word, long immediate) {
        return Native.getInt((immediate & -4) + 4L * (word >> (8 * (immediate & 3)) & 0xff));
    }
}
