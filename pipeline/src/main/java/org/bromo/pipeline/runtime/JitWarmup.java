package org.bromo.pipeline.runtime;

import org.bromo.pipeline.jdk.FallbackCounter;
import org.jspecify.annotations.Nullable;

/**
 * Calls vector code on scratch registers, through every branch, until a call makes no use of the intrinsics' fallbacks.
 * That shows that C2 has compiled it, and that it allocates nothing.
 */
final class JitWarmup {
    /** Whether the JVM has the driver's flags and directives, with which C2 takes vector code after 100 calls, not 5,000. */
    static final boolean IS_SHORT = Boolean.getBoolean("bromo.jit.directed");

    /** The calls without lanes in each round. HotSpot counts calls, so most of them can be empty and cheap. */
    private static final int EMPTY_CALLS = IS_SHORT ? 15 : 60;

    /** The calls after which the interpreter keeps a profile, if warm-ups are short. */
    private static final int UNPROFILED_CALLS = 24;

    private static final int MANY_VECTORS = 48;
    private static final int FEW_VECTORS = 3;

    private static final ThreadLocal<@Nullable JitWarmup> OWN = new ThreadLocal<>();

    final FallbackCounter fallbacks;

    private final RegisterFile scratch = new RegisterFile();

    /** The counter must be the one that counts the fallbacks of the calling thread. */
    JitWarmup(FallbackCounter fallbacks) {
        this.fallbacks = fallbacks;
    }

    /** Returns the warm-up that this thread keeps, since a first frame needs dozens and each takes 100 KB. */
    static JitWarmup ofThisThread() {
        JitWarmup warmup = OWN.get();
        if (warmup == null) {
            warmup = new JitWarmup(new FallbackCounter());
            OWN.set(warmup);
        }
        return warmup;
    }

    /**
     * Prepares a candidate and runs one long loop, since C2 keeps a loop's values in registers only if the profile says
     * that it repeats.
     */
    void begin(Promoter.Candidate candidate) {
        candidate.prepare(scratch);
        idle(candidate, UNPROFILED_CALLS);
        candidate.exercise(scratch, MANY_VECTORS);
    }

    /** Returns whether the candidate was promoted within so many rounds of calls. */
    boolean promotes(Promoter.Candidate candidate, int rounds) {
        for (int round = 0; round < rounds; round++) {
            fallbacks.reset();
            idle(candidate, EMPTY_CALLS);
            candidate.exercise(scratch, FEW_VECTORS);
            if (fallbacks.count() == 0) {
                candidate.promote();
                return true;
            }
        }
        return false;
    }

    private void idle(Promoter.Candidate candidate, int calls) {
        for (int call = 0; call < calls; call++) {
            candidate.exercise(scratch, 0);
        }
    }
}
