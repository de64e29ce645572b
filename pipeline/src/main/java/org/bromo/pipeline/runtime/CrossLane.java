package org.bromo.pipeline.runtime;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;

/** The kernels in which a lane reads another. A subgroup is never split between live and dead blocks. */
public final class CrossLane {
    static final SharedVectorCode SIMD = new SharedVectorCode(SharedVectorCode.MOVING / 2) {
        private final int[] ballots = new int[64];

        @Override
        protected void exercise(Object register) {
            SimdCrossLane.shuffle(register, register, RegisterFile.LANE_INDICES, 8, 0, 64);
            SimdCrossLane.ballot(ballots, RegisterFile.LANE_INDICES, 8, 0, 64);
        }
    };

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
            Native.setWide(to, lane, Native.wide(from, quadSource(pattern, lane)));
        }
    }

    /** Returns the lane that a lane reads under the immediate of {@link Op#QUAD_SWIZZLE}. */
    private static int quadSource(int pattern, int lane) {
        return (lane & ~3) | ((pattern >> (2 * (lane & 3))) & 3);
    }

    private static boolean hasVectors(int size, int first, int end) {
        return size <= SharedVectorCode.LANES
                && (end - first) % SharedVectorCode.LANES == 0
                && SIMD.isReady(end - first);
    }

    public static void shuffle(Object to, Object from, int[] source, int size, int first, int end) {
        if (to instanceof long[] || to instanceof double[]) {
            for (int lane = first; lane < end; lane++) {
                Native.setWide(to, lane, Native.wide(from, (lane & -size) | (source[lane] & (size - 1))));
            }
        } else if (hasVectors(size, first, end)) {
            SimdCrossLane.shuffle(to, from, source, size, first, end);
        } else {
            for (int lane = first; lane < end; lane++) {
                Native.setWord(to, lane, Native.word(from, (lane & -size) | (source[lane] & (size - 1))));
            }
        }
    }

    /** Collects a ballot in a register of ints or, for a subgroup of 64, of longs. */
    public static void ballot(Object to, int[] condition, int size, int first, int end) {
        if (hasVectors(size, first, end)) {
            SimdCrossLane.ballot((int[]) to, condition, size, first, end);
            return;
        }
        for (int subgroup = first; subgroup < end; subgroup += size) {
            long bits = 0;
            for (int lane = 0; lane < size; lane++) {
                bits |= (condition[subgroup + lane] & 1L) << lane;
            }
            if (to instanceof int[] ints) {
                Arrays.fill(ints, subgroup, subgroup + size, (int) bits);
            } else {
                Arrays.fill((long[]) to, subgroup, subgroup + size, bits);
            }
        }
    }

    /** Returns the bits of the first lane that is in a mask, or zero if there is none. */
    public static long first(int[] mask, Object from, LiveLanes lanes) {
        int lane = lanes.first(mask);
        return lane < 0 ? 0 : RegisterBits.get(from, lane);
    }
}
