package org.bromo.pipeline.lower;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bromo.pipeline.ir.Value;

/**
 * Collects the indices into arrays that are kept as scalars. Scalars are the best place for an array whose loops get
 * unrolled, and a poor one where a loop counter remains, so only the optimised program shows which arrays belong in
 * memory.
 */
public final class SelectedArrays {
    /** Among more scalars than this, selects take longer than an access at which all lanes have the same index. */
    private static final int FEW = 6;

    private final List<Index> indices = new ArrayList<>();

    private record Index(int variable, Value value) {}

    void note(int variable, int scalars, Value index) {
        if (scalars > FEW) {
            indices.add(new Index(variable, index));
        }
    }

    /** Returns the variables with an index that is uniform but not constant after optimisation. */
    public Set<Integer> betterInMemory() {
        Set<Integer> variables = new HashSet<>();
        for (Index index : indices) {
            if (!index.value.current().varying && !index.value.current().isConstant()) {
                variables.add(index.variable);
            }
        }
        return variables;
    }
}
