package org.bromo.pipeline.trace;

/** One probe in traced code. While a batch runs its values are only logged, and the site later says what they mean. */
public interface ProbeSite {
    /** The bits that one lane showed to the probe, by their index. */
    interface Values {
        long bits(int index);

        /** Returns a value that is a 32-bit float. */
        default float number(int index) {
            return Float.intBitsToFloat((int) bits(index));
        }
    }

    /** Adds what the probe saw to the trace of the invocation that it saw it in. */
    void replay(Values values, TracedInvocation invocation);

    /** Whether the lane stores to any byte from one address up to another. */
    default boolean storesTo(Values values, long start, long end) {
        return false;
    }

    /** Whether the probe shows an input or an output, which even a full log takes. */
    default boolean isInterface() {
        return false;
    }

    /** Returns 1 at the start of a shader that another has called, -1 at its end, and else 0. */
    default int nesting() {
        return 0;
    }

    /** Whether the probe shows shared memory, so that a lane's trace needs those of the others. */
    default boolean isShared() {
        return false;
    }
}
