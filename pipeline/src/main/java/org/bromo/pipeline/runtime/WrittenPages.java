package org.bromo.pipeline.runtime;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;

/**
 * The parts of a large private memory that stores have touched. Each batch must find that memory zeroed, and zeroing
 * only those parts makes an array cost what is used of it.
 */
public final class WrittenPages {
    /** Private memory up to this size is quicker to zero whole, and stores to it are not noted. */
    public static final int ZEROED_WHOLE = 64 << 10;

    private static final int PAGE_BITS = 8;

    /** One bit for each page. */
    private long[] written = {};

    /** Notes the pages from the lowest word that a lane stores to the highest, whether or not it is masked off. */
    void note(int limit, int[] offsets, int displacement, int first, int end) {
        if (written.length <= limit >>> (PAGE_BITS + 6)) {
            written = Arrays.copyOf(written, (limit >>> (PAGE_BITS + 6)) + 1);
        }
        int least = offsets[first] + displacement;
        int most = offsets[end - 1] + displacement;
        for (int lane = offsets == RegisterFile.LANE_OFFSETS ? end : first; lane < end; lane++) {
            least = Math.min(least, offsets[lane] + displacement);
            most = Math.max(most, offsets[lane] + displacement);
        }
        int lowest = Math.clamp(least, 0, limit - 1) >>> PAGE_BITS;
        int highest = Math.clamp(most, 0, limit - 1) >>> PAGE_BITS;
        for (int word = lowest >>> 6; word <= highest >>> 6; word++) {
            written[word] |=
                    (word == lowest >>> 6 ? -1L << lowest : -1) & (word == highest >>> 6 ? -1L >>> ~highest : -1);
        }
    }

    /** Zeroes the noted pages of a memory with so many bytes, and forgets them. */
    public void zero(long address, int bytes) {
        for (int word = 0; word < written.length; word++) {
            for (long left = written[word]; left != 0; ) {
                long carried = left + Long.lowestOneBit(left);
                long start = (64L * word + Long.numberOfTrailingZeros(left)) << PAGE_BITS;
                long end = Math.min((64L * word + Long.numberOfTrailingZeros(carried)) << PAGE_BITS, bytes);
                Native.fill(address + start, Math.max(end - start, 0), (byte) 0);
                left &= carried;
            }
            written[word] = 0;
        }
    }
}
