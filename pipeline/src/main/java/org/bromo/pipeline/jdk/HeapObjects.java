package org.bromo.pipeline.jdk;

import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Shows where objects lie on the Java heap, and creates them without a constructor. */
public final class HeapObjects {
    /** The bytes of an int or float array's header, after which its first element lies. */
    public static final int INT_ARRAY_HEADER = (int) Unsafe.ARRAY_INT_BASE_OFFSET;

    public static final int BYTE_ARRAY_HEADER = (int) Unsafe.ARRAY_BYTE_BASE_OFFSET;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private HeapObjects() {}

    /** Returns the low 32 bits of a reference as the array stores it, which may be compressed. */
    public static int referenceBits(@Nullable Object[] array, int index) {
        return UNSAFE.getInt(array, Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) index * Unsafe.ARRAY_OBJECT_INDEX_SCALE);
    }

    /** Returns a new object whose fields are all zero. No constructor runs, and the class needs none. */
    public static Object allocate(Class<?> type) throws InstantiationException {
        return UNSAFE.allocateInstance(type);
    }
}
