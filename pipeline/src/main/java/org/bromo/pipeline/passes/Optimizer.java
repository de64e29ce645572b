package org.bromo.pipeline.passes;

import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Validator;

/**
 * Runs the passes in their order. With assertions on, it validates the program after each pass that changed it.
 *
 * <p>The examples in the passes show programs as {@link Program#toString} prints them. A value named {@code v} is
 * varying and one named {@code u} is uniform; {@code $x} is a port. A memory access lists its base, limit, offset,
 * displacement and mask.
 */
public final class Optimizer {
    /**
     * The limit on rounds of simplification. Each round unwraps one more level of loops that never repeat, and any that
     * remain only make the program slower.
     */
    private static final int MAX_ROUNDS = 6;

    private Optimizer() {}

    public static void optimize(Program program) {
        DeadCode.run(program);
        Validator.validate(program);
        tidy(program);
        // From here on folding cannot change which NaNs count as computed.
        checked(program, NanBits.run(program));
        if (checked(program, FloatMoves.run(program))) {
            DeadCode.run(program);
            checked(program, UnseenNans.run(program));
            tidy(program);
        }
        if (checked(program, Unrolling.run(program))) {
            tidy(program);
        }
        if (checked(program, PrivateForwarding.run(program))) {
            checked(program, UnseenNans.run(program));
            simplify(program);
        }
        checked(program, UniformDivision.run(program));
        if (checked(program, Expansion.run(program))) {
            DeadCode.run(program);
            checked(program, UnseenNans.run(program));
        }
        checked(program, Addressing.run(program));
        checked(program, DeadCode.run(program));
        checked(program, Hoisting.run(program));
        if (checked(program, SteadyValues.run(program))) {
            checked(program, DeadCode.run(program));
        }
    }

    private static void tidy(Program program) {
        simplify(program);
        boolean unguarded = checked(program, GuardRemoval.run(program));
        if (checked(program, ReadMerging.run(program)) || unguarded) {
            simplify(program);
        }
    }

    private static void simplify(Program program) {
        boolean again = true;
        for (int round = 0; again && round < MAX_ROUNDS; round++) {
            Uniformity.run(program);
            again = checked(program, Simplification.run(program));
            checked(program, DeadCode.run(program));
        }
    }

    private static boolean checked(Program program, boolean changed) {
        if (changed && Optimizer.class.desiredAssertionStatus()) {
            Validator.validate(program);
        }
        return changed;
    }
}
