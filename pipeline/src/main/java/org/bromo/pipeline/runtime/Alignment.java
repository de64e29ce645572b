package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.HeapObjects;
import org.jspecify.annotations.Nullable;

/**
 * Makes registers whose first lane begins a cache line: a loop that mostly loads and stores is 2.2 times slower without
 * that. The JVM promises no such thing, so this looks at addresses, and tells when a collection may have moved them. If
 * it guesses wrong, only speed suffers.
 */
final class Alignment {
    private static final int LINE = 64;
    private static final int ATTEMPTS = 3;

    /** The number of bits by which the JVM shifts a compressed reference. */
    private static final int SHIFT = findShift();

    private final @Nullable Object[] holder = new Object[2];
    private Object witness = new Object();
    private int witnessAddress;

    private static int findShift() {
        Object[] neighbours = {new long[0], new long[0], new long[0]};
        int distance = Math.min(
                Math.abs(HeapObjects.referenceBits(neighbours, 1) - HeapObjects.referenceBits(neighbours, 0)),
                Math.abs(HeapObjects.referenceBits(neighbours, 2) - HeapObjects.referenceBits(neighbours, 1)));
        return distance < 16 ? 3 : 0;
    }

    private int address(Object object) {
        holder[0] = object;
        return HeapObjects.referenceBits(holder, 0) << SHIFT;
    }

    /** Returns how many bytes later the array would have to lie to be aligned. */
    private int shortfall(Object array) {
        return -(address(array) + HeapObjects.INT_ARRAY_HEADER) & (LINE - 1);
    }

    boolean isAligned(Object array) {
        return shortfall(array) == 0;
    }

    /** Returns whether a garbage collection may have moved objects since the last call. */
    boolean mayHaveMoved() {
        if (address(witness) == witnessAddress) {
            return false;
        }
        witness = new Object();
        witnessAddress = address(witness);
        return true;
    }

    int[] newInts(int length) {
        return (int[]) newRegister(false, length);
    }

    float[] newFloats(int length) {
        return (float[]) newRegister(true, length);
    }

    /**
     * Allocates an array, with padding before each further attempt. With its header, the array must fill whole cache
     * lines.
     */
    private Object newRegister(boolean floats, int length) {
        for (int attempt = 1; ; attempt++) {
            Object array = floats ? new float[length] : new int[length];
            int shortfall = shortfall(array);
            if (shortfall == 0 || attempt == ATTEMPTS) {
                return array;
            }
            holder[1] = new byte[shortfall + LINE - HeapObjects.BYTE_ARRAY_HEADER];
        }
    }
}
