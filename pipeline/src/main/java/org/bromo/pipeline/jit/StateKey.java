package org.bromo.pipeline.jit;

import java.util.Arrays;

/** A routine key whose state is a list of numbers. */
public abstract class StateKey implements RoutineKey {
    private final int[] state;

    protected StateKey(int... state) {
        this.state = state.clone();
    }

    @Override
    @SuppressWarnings("EqualsGetClass")
    public final boolean equals(Object other) {
        return other != null && other.getClass() == getClass() && Arrays.equals(state, ((StateKey) other).state);
    }

    @Override
    public final int hashCode() {
        return Arrays.hashCode(state);
    }
}
