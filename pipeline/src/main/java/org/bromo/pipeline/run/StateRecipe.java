package org.bromo.pipeline.run;

import java.util.Arrays;

/** A recipe whose state is a list of numbers. */
public abstract class StateRecipe implements Recipe {
    private final int[] state;

    protected StateRecipe(int... state) {
        this.state = state.clone();
    }

    @Override
    @SuppressWarnings("EqualsGetClass")
    public final boolean equals(Object other) {
        return other != null && other.getClass() == getClass() && Arrays.equals(state, ((StateRecipe) other).state);
    }

    @Override
    public final int hashCode() {
        return Arrays.hashCode(state);
    }
}
