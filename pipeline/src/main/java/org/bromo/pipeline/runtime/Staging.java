package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;

/**
 * Native memory with room for four words of each lane, where records wait for their transposition. It begins a cache
 * line, is allocated on first use, and lasts as long as the process, like the worker that owns it.
 */
public final class Staging {
    private static final int LINE = 64;

    /** A loop may write two vectors past its last lane. */
    private static final int BYTES = 16 * RegisterFile.MAX_LANES + 2 * LINE;

    private long address;

    /** Takes records of four words to their registers. */
    public void unzipFour(Object a, Object b, Object c, Object d, int first, int end) {
        SimdTranspose.unzipFour(a, b, c, d, SimdTranspose.QUAD_OFFSETS, address(), BYTES, 0, first, end);
    }

    /** Warms {@link SimdTranspose#unzipFour} up through all its branches, since its other callers may leave the range. */
    public void exerciseUnzipFour(Object to) {
        SimdTranspose.unzipFour(to, to, to, to, SimdTranspose.QUAD_OFFSETS, address(), 16 * 48, 0, 0, 64);
        unzipFour(to, to, to, to, 0, 64);
    }

    public long address() {
        if (address == 0) {
            address = (Native.allocate(BYTES + LINE) + LINE - 1) & -LINE;
        }
        return address;
    }
}
