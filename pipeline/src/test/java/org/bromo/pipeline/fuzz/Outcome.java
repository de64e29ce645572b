package org.bromo.pipeline.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bromo.pipeline.fuzz.Tree.Var;

/**
 * All that a program leaves behind.
 *
 * @param variables the bits of each of the main function's interfaces, in each lane
 */
record Outcome(long[][] variables, byte[] own, byte[] common) {
    /**
     * Describes the first difference.
     *
     * @param anyNan whether all NaNs count as one
     */
    Optional<String> difference(Outcome actual, Tree tree, Batch batch, boolean anyNan) {
        List<Var> interfaces = tree.main().interfaces();
        for (int i = 0; i < variables.length; i++) {
            Var variable = interfaces.get(i);
            for (int lane = 0; lane < batch.lanes(); lane++) {
                long expected = variables[i][lane];
                long found = actual.variables[i][lane];
                boolean excused = anyNan && isNan(variable, expected) && isNan(variable, found);
                if (batch.present()[lane] && expected != found && !excused) {
                    return Optional.of(
                            "v%d in lane %d is %#x, not %#x".formatted(variable.number(), lane, found, expected));
                }
            }
        }
        return difference("own", own, actual.own).or(() -> difference("common", common, actual.common));
    }

    private static Optional<String> difference(String name, byte[] expected, byte[] found) {
        int at = Arrays.mismatch(expected, found);
        return at < 0
                ? Optional.empty()
                : Optional.of("byte %d of %s is %#x, not %#x".formatted(at, name, found[at], expected[at]));
    }

    private static boolean isNan(Var variable, long bits) {
        return variable.type().isFloat() && Double.isNaN(Operation.real(variable.type(), bits));
    }
}
