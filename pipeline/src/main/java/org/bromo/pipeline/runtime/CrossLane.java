package org.bromo.pipeline.runtime;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;

/** The kernels in which a lane reads another. A subgroup is never split between live and dead blocks. */
public final class CrossLane {
    private CrossLane() {}

    /** The permutations by which vector loops swizzle quads. Few programs need them, so they are made on first use. */
    public static final class QuadSources {
        /** Each pattern has enough source lanes for the widest vector. */
        public static final int PER_PATTERN = 16;

        @SuppressWarnings("MutablePublicArray")
        public static final int[] LANES = new int[256 * PER_PATTERN];

        static {
            for (int i = 0; i < LANES.length; i++) {
                LANES[i] = quadSource(i / PER_PATTERN, i % PER_PATTERN);
            }
        }

        private QuadSources() {}
    }

    public static void quadSwizzle(Object to, Object from, int pattern, int first, int end) {
        if (to instanceof float[] || to instanceof int[]) {
            for (long quad = first; quad < end; quad += 4) {
                Native.setWord(to, quad, Native.word(from, quad + quadSource(pattern, 0)));
                Native.setWord(to, quad + 1, Native.word(from, quad + quadSource(pattern, 1)));
                Native.setWord(to, quad + 2, Native.word(from, quad + quadSource(pattern, 2)));
                Native.setWord(to, quad + 3, Native.word(from, quad + quadSource(pattern, 3)));
            }
            return;
        }
        for (int lane = first; lane < end; lane++) {
            RegisterBits.set(to, lane, RegisterBits.get(from, quadSource(pattern, lane)));
        }
    }

    /** Returns the lane that a lane reads under the immediate of {@link Op#QUAD_SWIZZLE}. */
    private static int quadSource(int pattern, int lane) {
        return (lane & ~3) | ((pattern >> (2 * (lane & 3))) & 3);
    }

    public static void shuffle(Object to, Object from, int[] source, int size, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            RegisterBits.set(to, lane, RegisterBits.get(from, (lane & -size) | (source[lane] & (size - 1))));
        }
    }

    public static void ballot(long[] to, int[] condition, int size, int first, int end) {
        for (int subgroup = first; subgroup < end; subgroup += size) {
            long bits = 0;
            for (int lane = 0; lane < size; lane++) {
                bits |= (condition[subgroup + lane] & 1L) << lane;
            }
            Arrays.fill(to, subgroup, subgroup + size, bits);
        }
    }

    /** Returns the bits of the first lane that is in a mask, or zero if there is none. */
    public static long first(int[] mask, Object from, LiveLanes lanes) {
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int lane = lanes.bounds[range]; lane < lanes.bounds[range + 1]; lane++) {
                if (mask[lane] != 0) {
                    return RegisterBits.get(from, lane);
                }
            }
        }
        return 0;
    }
}
