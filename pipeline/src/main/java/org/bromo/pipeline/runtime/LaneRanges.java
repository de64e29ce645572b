package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;

/**
 * The range of memory that each lane of an access may reach. Ranges that the compiler could not prove equal mostly are,
 * and the access then takes the fast forms of a single range.
 */
final class LaneRanges {
    /** The range of all lanes, unless they {@link #differ}. */
    long base;

    int limit;
    boolean differ;

    private final long[] addresses = new long[RegisterFile.MAX_LANES];
    long[] bases = addresses;
    int[] limits = RegisterFile.LANE_INDICES;

    void set(long address, int size) {
        base = address;
        limit = size;
        differ = false;
    }

    /** Takes a range for each lane. Those of the lanes outside the mask mean nothing. */
    void set(long[] laneBases, int[] laneLimits, int[] mask, LiveLanes lanes) {
        bases = laneBases;
        limits = laneLimits;
        int leader = lanes.first(mask);
        set(leader < 0 ? 0 : bases[leader], leader < 0 ? 0 : limits[leader]);
        for (int range = 0, used = lanes.ranges(); range < used && !differ; range += 2) {
            differ = anyDiffers(mask, lanes.bounds[range], lanes.bounds[range + 1]);
        }
    }

    private boolean anyDiffers(int[] mask, int first, int end) {
        for (long lane = first; lane < end; lane += 2) {
            long lower = (Native.wide(bases, lane) ^ base) | (Native.word(limits, lane) ^ limit);
            long upper = (Native.wide(bases, lane + 1) ^ base) | (Native.word(limits, lane + 1) ^ limit);
            if (((lower & Native.word(mask, lane)) | (upper & Native.word(mask, lane + 1))) != 0) {
                return true;
            }
        }
        return false;
    }

    /** Returns the bound below which an offset must be for an access of so many bytes to lie in the lanes' one range. */
    int offsetsFor(int bytes) {
        return (int) Math.min(CheckedAccess.offsetsIn(base, limit, bytes), Integer.MAX_VALUE);
    }

    /** Returns the address that each lane accesses, or {@code nowhere} if the lane is masked off or out of range. */
    long[] addresses(int[] offsets, int displacement, int[] mask, int bytes, long nowhere, int first, int end) {
        long[] found = addresses;
        if (differ) {
            for (int lane = first; lane < end; lane++) {
                long valid = CheckedAccess.offsetsIn(bases[lane], limits[lane], bytes);
                found[lane] = address(bases[lane], valid, offsets[lane] + displacement, mask[lane], nowhere);
            }
        } else {
            long valid = CheckedAccess.offsetsIn(base, limit, bytes);
            for (int lane = first; lane < end; lane++) {
                found[lane] = address(base, valid, offsets[lane] + displacement, mask[lane], nowhere);
            }
        }
        return found;
    }

    /** Chooses without a branch, which a ragged mask would mispredict. */
    private static long address(long start, long valid, int offset, int mask, long nowhere) {
        long unsigned = Integer.toUnsignedLong(offset);
        return nowhere + ((start + unsigned - nowhere) & ((unsigned - valid) >> 63) & mask);
    }
}
