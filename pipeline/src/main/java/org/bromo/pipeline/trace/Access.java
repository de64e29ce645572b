package org.bromo.pipeline.trace;

/**
 * The memory that one lane reads or writes.
 *
 * @param addresses the address of each scalar, or one for a whole texel. There are none if the access is out of range.
 * @param width the bytes at each address
 * @param view the address of the record of the image view, or else 0
 */
@SuppressWarnings("ArrayRecordComponent")
public record Access(Kind kind, long[] addresses, int width, long view) {
    public enum Kind {
        /** Push constants and uniform buffers, which the host mostly fills. */
        CONSTANTS,
        RESOURCE,
        SHARED
    }

    public boolean overlaps(long start, long end) {
        for (long address : addresses) {
            if (address < end && start < address + width) {
                return true;
            }
        }
        return false;
    }
}
