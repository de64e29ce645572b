package org.bromo.device.structs;

import java.nio.charset.StandardCharsets;
import org.bromo.pipeline.jdk.Native;

/**
 * The renderer's copy of a structure of the application's, valid only during the command that passed it. A getter of an
 * array or a pointer gives its address without an index, and an element with one. A pointer {@code pName} is set with
 * {@code pNameAt}.
 */
public abstract class Struct {
    private static final int HEADER_BYTES = 16;
    private static final int NEXT_OFFSET = 8;

    protected final long address;

    protected Struct(long address) {
        this.address = address;
    }

    public final long address() {
        return address;
    }

    public final boolean isNull() {
        return address == 0;
    }

    /**
     * Returns the address that follows {@code sType} and {@code pNext}. From there, many a "2" structure is laid out as
     * the one that it replaced.
     */
    public final long afterHeader() {
        return address + HEADER_BYTES;
    }

    /** Returns the address of the structure of that type in this one's {@code pNext} chain, or 0. */
    final long findNext(int type) {
        long next = Native.getLong(address + NEXT_OFFSET);
        while (next != 0 && Native.getInt(next) != type) {
            next = Native.getLong(next + NEXT_OFFSET);
        }
        return next;
    }

    /** Reads a C string. */
    public static String string(long address) {
        int length = 0;
        while (Native.getByte(address + length) != 0) {
            length++;
        }
        return new String(bytes(address, length), StandardCharsets.UTF_8);
    }

    public static byte[] bytes(long address, int count) {
        byte[] bytes = new byte[count];
        Native.read(address, bytes, 0, count);
        return bytes;
    }

    /** Copies a C array of 32-bit values; a null pointer gives an empty one. */
    public static int[] ints(long address, int count) {
        int[] values = new int[address == 0 ? 0 : count];
        Native.read(address, values, 0, values.length);
        return values;
    }
}
