package org.bromo.pipeline.runtime;

import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Native;

/** Stores and atomics on words of one range, at an offset for each lane. Lanes take their turns in order. */
public final class Scatter {
    private static final SharedVectorCode SIMD_STORES = new SharedVectorCode(SharedVectorCode.MOVING) {
        private final long memory = Native.allocate(4 * RegisterFile.MAX_LANES);

        @Override
        protected void exercise(Object register) {
            SimdStores.store(memory, 64, RegisterFile.LANE_INDICES, 0, RegisterFile.LANE_INDICES, register, 0, 64);
        }
    };

    private static final Atomic[] ATOMICS = Atomic.values();

    private Scatter() {}

    /** Stores a word for each lane in the mask, from a register of ints or floats. */
    public static void store(
            long base, int limit, int[] offsets, int displacement, int[] mask, Object data, int first, int end) {
        long valid = CheckedAccess.offsetsIn(base, limit, 4);
        boolean vectors = SIMD_STORES.isReady(end - first);
        for (int start = first; start < end; start += Long.SIZE) {
            int stop = Math.min(start + Long.SIZE, end);
            if (vectors) {
                SimdStores.store(base, valid, offsets, displacement, mask, data, start, stop);
                continue;
            }
            long lanes = 0;
            for (int lane = start; lane < stop; lane++) {
                lanes |= (mask[lane] & 1L) << (lane - start);
            }
            storeEach(base, valid, offsets, displacement, data, start, lanes);
        }
    }

    /**
     * Stores for the lanes whose bits are set, where bit 0 is lane {@code first}. A branch on each lane would often be
     * mispredicted.
     */
    public static void storeEach(
            long base, long valid, int[] offsets, int displacement, Object data, int first, long lanes) {
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = first + Long.numberOfTrailingZeros(rest);
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            if (offset < valid) {
                Native.putInt(base + offset, Native.word(data, lane));
            }
        }
    }

    /**
     * Does an atomic operation on a word for each lane in the mask. Only generated code calls this, and the parameters
     * from {@code base} to {@code comparands} are the operands of {@code ATOMIC} in the IR's order.
     *
     * @param results receives each lane's old value, or zero if the lane is masked off, misaligned or out of range
     * @param kind the ordinal of an {@link Atomic}
     * @param alone whether no other thread can reach the range
     */
    public static void atomic(
            int[] results,
            long base,
            int limit,
            int[] offsets,
            int displacement,
            int[] mask,
            int[] data,
            int[] comparands,
            int kind,
            boolean alone,
            int first,
            int end) {
        long valid = CheckedAccess.offsetsIn(base, limit, 4);
        for (int lane = first; lane < end; lane++) {
            long offset = Integer.toUnsignedLong(offsets[lane] + displacement);
            long address = base + offset;
            if (mask[lane] == 0 || offset >= valid || (address & 3) != 0) {
                results[lane] = 0;
                continue;
            }
            int seen = Native.getInt(address);
            int old;
            do {
                old = seen;
                int next = combine(ATOMICS[kind], old, data[lane], comparands[lane]);
                if (alone) {
                    Native.putInt(address, next);
                } else {
                    seen = Native.compareAndExchange(address, old, next);
                }
            } while (seen != old);
            results[lane] = old;
        }
    }

    private static int combine(Atomic kind, int old, int data, int comparand) {
        return kind == Atomic.ADD ? old + data : (int) CheckedAccess.combine(kind, Type.I32, old, data, comparand);
    }
}
