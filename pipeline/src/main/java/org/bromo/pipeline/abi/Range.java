package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;

/** A native record of an address and a size in bytes. All zero is an empty range. */
public final class Range {
    public static final int ADDRESS = 0;

    /** An unsigned int. */
    public static final int SIZE = 8;

    public static final int BYTES = 16;

    private Range() {}

    public static void write(long record, long address, long size) {
        Native.putLong(record + ADDRESS, address);
        Native.putInt(record + SIZE, (int) Math.clamp(size, 0, 0xffffffffL));
    }

    /** The memory that the range at an offset in a table stands for. */
    public static Memory read(Builder b, Space space, Memory table, Value offset) {
        return new Memory(space, b.load(Type.I64, table, offset), b.load(Type.I32, table, b.add(offset, SIZE)));
    }
}
