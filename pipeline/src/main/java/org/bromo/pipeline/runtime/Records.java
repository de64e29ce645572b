package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;

/** The moves of single records, which C2 inlines into the unrolled loops of {@link SimdStores}. */
final class Records {
    private Records() {}

    /** Chooses a lane's address without a branch, which a ragged mask would mispredict. */
    static long orNowhere(long base, int[] offsets, int[] mask, long nowhere, long lane) {
        return nowhere + ((base - nowhere + Native.word(offsets, lane)) & Native.word(mask, lane));
    }

    static void put(long address, Object a, Object b, long lane) {
        Native.putInt(address, Native.word(a, lane));
        Native.putInt(address + 4, Native.word(b, lane));
    }

    static void put(long address, Object a, Object b, Object c, Object d, long lane) {
        put(address, a, b, lane);
        put(address + 8, c, d, lane);
    }
}
