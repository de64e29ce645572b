package org.bromo.pipeline.runtime;

import java.util.Objects;
import org.bromo.pipeline.abi.FloatTable;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The kernels of {@code LOOK_UP}, which maps a byte of a word to a float through a table of 256 entries. */
public final class LookUps {
    /** The vector form, or null on a CPU where it would be no quicker. */
    static final @Nullable SharedVectorCode SIMD_LOOK_UPS = !Cpu.PERMUTES_BYTES
            ? null
            : new SharedVectorCode(SharedVectorCode.MOVING) {
                private final long planes = Native.allocate(FloatTable.PLANES);
                private final float[] results = new float[64];

                @Override
                protected void exercise(Object register) {
                    SimdLookUps.lookUp(results, results, results, RegisterFile.LANE_INDICES, planes, 0, results.length);
                }
            };

    private LookUps() {}

    /**
     * Looks up the lower three bytes of each word, into {@code a}, {@code b} and {@code c}. It skips a byte whose
     * register is null.
     *
     * @param table the address of a {@link FloatTable}
     */
    public static void lookUp(
            RegisterFile registers,
            float @Nullable [] a,
            float @Nullable [] b,
            float @Nullable [] c,
            int[] words,
            long table,
            LiveLanes lanes) {
        int wanted = (a == null ? 0 : 1) + (b == null ? 0 : 1) + (c == null ? 0 : 1);
        boolean vectors = SIMD_LOOK_UPS != null && SIMD_LOOK_UPS.isReady(wanted * lanes.count());
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range];
            int end = lanes.bounds[range + 1];
            if (vectors && (end - first) % Cpu.VECTOR_LANES == 0) {
                SimdLookUps.lookUp(
                        registers.orUnwanted(a),
                        registers.orUnwanted(b),
                        registers.orUnwanted(c),
                        words,
                        table + FloatTable.PLANES,
                        first,
                        end);
            } else if (a != null && b != null && c != null) {
                lookUpAll(a, b, c, words, table, first, end);
            } else {
                lookUpEach(a, words, table, 0, first, end);
                lookUpEach(b, words, table, 1, first, end);
                lookUpEach(c, words, table, 2, first, end);
            }
        }
    }

    /** The entries pass through integer registers, of which a CPU can store more in a cycle. */
    private static void lookUpAll(float[] a, float[] b, float[] c, int[] words, long table, int first, int end) {
        Objects.requireNonNull(words);
        for (long lane = first; lane < end; lane += 2) {
            long two = Native.pair(words, lane);
            int a0 = Native.getInt(table + 4 * (two & 0xff));
            int b0 = Native.getInt(table + 4 * (two >>> 8 & 0xff));
            int c0 = Native.getInt(table + 4 * (two >>> 16 & 0xff));
            Native.setWord(a, lane, a0);
            Native.setWord(a, lane + 1, Native.getInt(table + 4 * (two >>> 32 & 0xff)));
            Native.setWord(b, lane, b0);
            Native.setWord(b, lane + 1, Native.getInt(table + 4 * (two >>> 40 & 0xff)));
            Native.setWord(c, lane, c0);
            Native.setWord(c, lane + 1, Native.getInt(table + 4 * (two >>> 48 & 0xff)));
        }
    }

    private static void lookUpEach(float @Nullable [] to, int[] words, long table, int which, int first, int end) {
        if (to == null) {
            return;
        }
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

    /** Returns the bits of a uniform look-up. The immediate is the table's address plus the number of the byte. */
    public static long lookUp(int word, long immediate) {
        return Native.getInt((immediate & -4) + 4L * (word >> (8 * (immediate & 3)) & 0xff));
    }
}
