package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;

/** The layout of a native record with an address and a size in bytes. All zeros make an empty range. */
public final class Range {
    public static final int ADDRESS = 0;

    /** The size is an unsigned int. */
    public static final int SIZE = 8;

    public static final int BYTES = 16;

    private Range() {}

    public static void write(long record, long address, long size) {
        Native.putLong(record + ADDRESS, address);
        Native.putInt(record + SIZE, (int) Math.clamp(size, 0, 0xffffffffL));
    }

    public static long address(long record) {
        return Native.getLong(record + ADDRESS);
    }

    public static long size(long record) {
        return Integer.toUnsignedLong(Native.getInt(record + SIZE));
    }

    /** Returns as much of a range as lies inside the memory. */
    public static Memory part(Builder b, Memory whole, Value offset, Value bytes) {
        Value start = b.umin(offset, whole.limit());
        return new Memory(
                whole.space(),
                b.add(whole.base(), b.convertUnsigned(Type.I64, start)),
                b.umin(bytes, b.sub(whole.limit(), start)));
    }

    /** Builds the loads of the range at an offset in a table, and returns the memory that it stands for. */
    public static Memory read(Builder b, Space space, Memory table, Value offset) {
        return new Memory(space, b.load(Type.I64, table, offset), b.load(Type.I32, table, b.add(offset, SIZE)));
    }
}
