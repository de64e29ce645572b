package org.bromo.pipeline.jdk;

import java.util.Objects;
import jdk.internal.misc.Unsafe;

/**
 * Unchecked access to native memory. While still interpreted, {@code MemorySegment} costs ten times as much per
 * access, and most of a short test's calls are interpreted. Addresses need no alignment.
 */
public final class Native {
    /** Generated code reads this field, through {@link Bytecode}. */
    public static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private Native() {}

    /** Returns zeroed memory, aligned to 16 bytes; throws {@link OutOfMemoryError} when there is none. */
    public static long allocate(long bytes) {
        long address = UNSAFE.allocateMemory(Math.max(bytes, 1));
        UNSAFE.setMemory(address, bytes, (byte) 0);
        return address;
    }

    /** Like C's {@code realloc}: new bytes are not zeroed, so their pages cost nothing until they are used. */
    public static long resize(long address, long bytes) {
        return UNSAFE.reallocateMemory(address, bytes);
    }

    public static void free(long address) {
        UNSAFE.freeMemory(address);
    }

    /** Copies bytes between two ranges, which may overlap. */
    public static void copy(long from, long to, long bytes) {
        UNSAFE.copyMemory(from, to, bytes);
    }

    public static void fill(long address, long bytes, byte value) {
        UNSAFE.setMemory(address, bytes, value);
    }

    public static void read(long from, byte[] to, int index, int count) {
        Objects.checkFromIndexSize(index, count, to.length);
        UNSAFE.copyMemory(null, from, to, Unsafe.ARRAY_BYTE_BASE_OFFSET + index, count);
    }

    public static void write(byte[] from, int index, long to, int count) {
        Objects.checkFromIndexSize(index, count, from.length);
        UNSAFE.copyMemory(from, Unsafe.ARRAY_BYTE_BASE_OFFSET + index, null, to, count);
    }

    public static void read(long from, int[] to, int index, int count) {
        Objects.checkFromIndexSize(index, count, to.length);
        UNSAFE.copyMemory(null, from, to, Unsafe.ARRAY_INT_BASE_OFFSET + 4L * index, 4L * count);
    }

    public static void write(int[] from, int index, long to, int count) {
        Objects.checkFromIndexSize(index, count, from.length);
        UNSAFE.copyMemory(from, Unsafe.ARRAY_INT_BASE_OFFSET + 4L * index, null, to, 4L * count);
    }

    public static byte getByte(long address) {
        return UNSAFE.getByte(null, address);
    }

    public static void putByte(long address, byte value) {
        UNSAFE.putByte(null, address, value);
    }

    public static short getShort(long address) {
        return UNSAFE.getShort(null, address);
    }

    public static void putShort(long address, short value) {
        UNSAFE.putShort(null, address, value);
    }

    public static int getInt(long address) {
        return UNSAFE.getInt(null, address);
    }

    public static void putInt(long address, int value) {
        UNSAFE.putInt(null, address, value);
    }

    public static long getLong(long address) {
        return UNSAFE.getLong(null, address);
    }

    public static void putLong(long address, long value) {
        UNSAFE.putLong(null, address, value);
    }

    public static float getFloat(long address) {
        return UNSAFE.getFloat(null, address);
    }

    public static void putFloat(long address, float value) {
        UNSAFE.putFloat(null, address, value);
    }

    /** Returns two neighbouring elements as one long. The index is not checked. */
    public static long pair(int[] array, long index) {
        return UNSAFE.getLong(array, Unsafe.ARRAY_INT_BASE_OFFSET + 4L * index);
    }

    /**
     * Compares and exchanges a word with sequential consistency, and returns the old value. The address must be
     * aligned.
     */
    public static int compareAndExchange(long address, int expected, int value) {
        return UNSAFE.compareAndExchangeInt(null, address, expected, value);
    }

    public static long compareAndExchange(long address, long expected, long value) {
        return UNSAFE.compareAndExchangeLong(null, address, expected, value);
    }

    /** Adds to an aligned word with sequential consistency, and returns the old value. */
    public static int getAndAdd(long address, int more) {
        return UNSAFE.getAndAddInt(null, address, more);
    }

    public static long getAndAdd(long address, long more) {
        return UNSAFE.getAndAddLong(null, address, more);
    }

    public static int getIntVolatile(long address) {
        return UNSAFE.getIntVolatile(null, address);
    }

    public static long getLongVolatile(long address) {
        return UNSAFE.getLongVolatile(null, address);
    }

    public static void putLongVolatile(long address, long value) {
        UNSAFE.putLongVolatile(null, address, value);
    }

    public static void setPair(int[] array, long index, long pair) {
        UNSAFE.putLong(array, Unsafe.ARRAY_INT_BASE_OFFSET + 4L * index, pair);
    }

    /** Sets an element of an array of ints or floats to these bits, with no check of the index. */
    public static void setWord(Object array, long index, int bits) {
        UNSAFE.putInt(array, Unsafe.ARRAY_INT_BASE_OFFSET + 4 * index, bits);
    }

    public static void setFloat(float[] array, long index, float value) {
        UNSAFE.putFloat(array, Unsafe.ARRAY_FLOAT_BASE_OFFSET + 4 * index, value);
    }

    /** Returns one of an array's bytes as an unsigned number. The index is not checked. */
    public static int byteOf(int[] array, long index) {
        return UNSAFE.getByte(array, Unsafe.ARRAY_INT_BASE_OFFSET + index) & 0xff;
    }

    /** Returns the bits of an element of an array of longs or doubles. The index is not checked. */
    public static long wide(Object array, long index) {
        return UNSAFE.getLong(array, Unsafe.ARRAY_LONG_BASE_OFFSET + 8 * index);
    }

    public static void setWide(Object array, long index, long bits) {
        UNSAFE.putLong(array, Unsafe.ARRAY_LONG_BASE_OFFSET + 8 * index, bits);
    }

    /** Copies words into an array of ints or floats. The index is not checked. */
    public static void readWords(long from, Object array, long index, long count) {
        UNSAFE.copyMemory(null, from, array, Unsafe.ARRAY_INT_BASE_OFFSET + 4 * index, 4 * count);
    }

    public static int word(Object array, long index) {
        return UNSAFE.getInt(array, Unsafe.ARRAY_INT_BASE_OFFSET + 4 * index);
    }
}
