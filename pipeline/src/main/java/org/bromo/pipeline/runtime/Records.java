package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;

/** The moves of single records, which C2 inlines into the unrolled loops of {@link SimdStores}. */
final class Records {
    private Records() {}

    /** Chooses a lane's address without a branch, which a ragged mask would mispredict. */
    static long orNowhere(long base, int[] offsets, int[] mask, long nowhere, long lane) {
        return nowhere + ((base - nowhere + Native.word(offsets, lane)) & Native.word(mask, lane));
    }

    /** Copies four neighbouring records of two words, each to its own address. */
    static void putPairs(long from, long first, long second, long third, long fourth) {
        long a = Native.getLong(from);
        long b = Native.getLong(from + 8);
        long c = Native.getLong(from + 16);
        long d = Native.getLong(from + 24);
        Native.putLong(first, a);
        Native.putLong(second, b);
        Native.putLong(third, c);
        Native.putLong(fourth, d);
    }
}
