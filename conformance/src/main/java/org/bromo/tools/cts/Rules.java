package org.bromo.tools.cts;

import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the user expects of each case. */
record Rules(Map<String, Status> baseline, Predicate<String> skips, Predicate<String> flakes) {
    /** Returns the status of one attempt at a case, in the light of the baseline and the known flakes. */
    Status judge(Result result) {
        if (result.status() == Status.MISSING) {
            return Status.MISSING;
        }
        Status status = result.status().against(baseline.getOrDefault(result.name(), Status.PASS));
        return !status.succeeds() && flakes.test(result.name()) ? Status.KNOWN_FLAKE : status;
    }

    boolean needsRepeat(Result first) {
        return first.status() != Status.MISSING && !judge(first).succeeds();
    }

    /** Returns the final result, which takes the repeat into account if there was one. */
    Result verdict(Result first, @Nullable Result repeat) {
        boolean differs = repeat != null
                && needsRepeat(first)
                && repeat.status() != Status.MISSING
                && repeat.status() != first.status();
        return first.as(differs ? Status.FLAKE : judge(first));
    }

    boolean isLostPass(Result verdict) {
        return verdict.status() == Status.SKIP && baseline.get(verdict.name()) == Status.PASS;
    }
}
