package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** Follows device addresses through the table of {@link BindingBlock#ALLOCATIONS}. */
public final class Allocations {
    /** No table has an entry with this index, and its offset still fits in an int. */
    private static final int NO_ENTRY = 1 << 26;

    private Allocations() {}

    /** Builds the loads of the table's own range, given the address of a {@link BindingBlock}. */
    public static Memory table(Builder b, Value resources) {
        Memory block = new Memory(Space.CONSTANT, resources, b.i32(BindingBlock.BYTES));
        return Range.read(b, Space.CONSTANT, block, b.i32(BindingBlock.ALLOCATIONS));
    }

    /** Returns at most so many bytes from a device address on, as far as its allocation goes. */
    public static Memory from(Builder b, Memory table, Space space, Value address, Value bytes) {
        Value index = b.umin(b.convert(Type.I32, b.shr(address, Integer.SIZE)), b.i32(NO_ENTRY));
        Memory allocation = Range.read(b, space, table, b.mul(index, Range.BYTES));
        return Range.part(b, allocation, b.convert(Type.I32, address), bytes);
    }

    /** Returns how many bytes its allocation has from a device address on. That is zero for a wild address. */
    public static long bytesFrom(long table, long tableBytes, long address) {
        long entry = entry(address);
        return entry < tableBytes ? Math.max(Range.size(table + entry) - offset(address), 0) : 0;
    }

    /** Returns the host address of a device address that is not wild. */
    public static long hostAddress(long table, long address) {
        return Range.address(table + entry(address)) + offset(address);
    }

    private static long entry(long address) {
        return (address >>> Integer.SIZE) * Range.BYTES;
    }

    private static long offset(long address) {
        return Integer.toUnsignedLong((int) address);
    }
}
