package org.bromo.pipeline.runtime;

import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Makes registers whose first lane begins a cache line: a loop that mostly loads and stores is 2.2 times slower without
 * that. The JVM promises no such thing, so this looks at addresses, and tells when a collection may have moved them.
 * Where it fails, only speed suffers.
 */
final class Alignment {
    private static final int LINE = 64;
    private static final int ATTEMPTS = 3;
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** By how much a compressed reference is shifted. */
    private static final int SHIFT = findShift();

    private final @Nullable Object[] holder = new Object[2];
    private Object witness = new Object();
    private int witnessAddress;

    private static int findShift() {
        Object[] neighbours = {new long[0], new long[0], new long[0]};
        int distance = Math.min(
                Math.abs(reference(neighbours, 1) - reference(neighbours, 0)),
                Math.abs(reference(neighbours, 2) - reference(neighbours, 1)));
        return distance < 16 ? 3 : 0;
    }

    /** The low bits of an element. */
    private static int reference(@Nullable Object[] array, int index) {
        return UNSAFE.getInt(array, Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) index * Unsafe.ARRAY_OBJECT_INDEX_SCALE);
    }

    private int address(Object object) {
        holder[0] = object;
        return reference(holder, 0) << SHIFT;
    }

    /** How many bytes later the array would have to be. */
    private int shortfall(Object array) {
        return -(address(array) + (int) Unsafe.ARRAY_INT_BASE_OFFSET) & (LINE - 1);
    }

    boolean isAligned(Object array) {
        return shortfall(array) == 0;
    }

    /** Whether there may have been a collection since the last call. */
    boolean mayHaveMoved() {
        if (address(witness) == witnessAddress) {
            return false;
        }
        witness = new Object();
        witnessAddress = address(witness);
        return true;
    }

    /** With its header, the array must fill whole cache lines. */
    Object newRegister(boolean floats, int length) {
        for (int attempt = 1; ; attempt++) {
            Object array = floats ? new float[length] : new int[length];
            int shortfall = shortfall(array);
            if (shortfall == 0 || attempt == ATTEMPTS) {
                return array;
            }
            holder[1] = new byte[shortfall + LINE - (int) Unsafe.ARRAY_BYTE_BASE_OFFSET];
        }
    }
}
