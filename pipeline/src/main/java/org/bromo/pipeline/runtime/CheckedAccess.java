package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.Native;

/** The checks of an access against its range, and the checked loads of single values. */
public final class CheckedAccess {
    private static final long UNSIGNED = 0xffffffffL;

    private CheckedAccess() {}

    /** Returns the bound below which an offset must be for an access of so many bytes to lie inside a range. */
    static long offsetsIn(long base, int limit, int bytes) {
        // An address that a skipped branch did not compute is zero.
        return base == 0 ? 0 : Math.max(Integer.toUnsignedLong(limit) - bytes + 1, 0);
    }

    /** Returns the address of an access, or zero if it is out of range. */
    private static long address(long base, int limit, int offset, int bytes) {
        long unsigned = Integer.toUnsignedLong(offset);
        return unsigned < offsetsIn(base, limit, bytes) ? base + unsigned : 0;
    }

    public static long load(long base, int limit, int offset, int displacement, int bytes) {
        return load(address(base, limit, offset + displacement, bytes), bytes);
    }

    private static long load(long address, int bytes) {
        if (address == 0) {
            return 0;
        }
        if (bytes >= 4) {
            return bytes == 4 ? Native.getInt(address) : Native.getLong(address);
        }
        return bytes == 2 ? Native.getShort(address) & 0xffff : Native.getByte(address) & 0xff;
    }

    /**
     * Loads uniform words from one record.
     *
     * @param fields pairs of a displacement and a register
     */
    public static void loadFields(RegisterFile registers, long base, int limit, int offset, int[] fields) {
        long valid = offsetsIn(base, limit, 4);
        long[] uniforms = registers.uniforms;
        for (int i = 0; i < fields.length; i += 2) {
            long field = Native.pair(fields, i);
            uniforms[(int) (field >> 32)] = word(base, valid, offset + field);
        }
    }

    private static int word(long base, long valid, long offset) {
        return (offset & UNSIGNED) < valid ? Native.getInt(base + (offset & UNSIGNED)) : 0;
    }
}
