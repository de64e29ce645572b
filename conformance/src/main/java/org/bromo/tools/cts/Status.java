package org.bromo.tools.cts;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** deqp-runner's statuses. The first seven are what one run of a case can give; the others are judgements. */
enum Status {
    PASS("Pass", true),
    FAIL("Fail", false),
    CRASH("Crash", false),
    WARN("Warn", true),
    SKIP("Skip", true),
    TIMEOUT("Timeout", false),
    MISSING("Missing", false),
    EXPECTED_FAIL("ExpectedFail", true),
    FLAKE("Flake", true),
    KNOWN_FLAKE("KnownFlake", true),
    NOW_PASS("UnexpectedImprovement(Pass)", false),
    NOW_FAIL("UnexpectedImprovement(Fail)", false),
    NOW_WARN("UnexpectedImprovement(Warn)", false),
    NOW_SKIP("UnexpectedImprovement(Skip)", false);

    /** The results that deqp-vk prints. */
    static final Map<String, Status> OF_DEQP = Map.ofEntries(
            Map.entry("Pass", PASS),
            Map.entry("NotSupported", SKIP),
            Map.entry("QualityWarning", WARN),
            Map.entry("CompatibilityWarning", WARN),
            Map.entry("Waiver", WARN),
            Map.entry("Fail", FAIL),
            Map.entry("Pending", FAIL),
            Map.entry("ResourceError", FAIL),
            Map.entry("InternalError", FAIL),
            Map.entry("Crash", CRASH),
            Map.entry("DeviceLost", CRASH),
            Map.entry("Timeout", TIMEOUT));

    private final String label;
    private final boolean succeeds;

    Status(String label, boolean succeeds) {
        this.label = label;
        this.succeeds = succeeds;
    }

    /** {@code UnexpectedPass} is what older versions of deqp-runner write. */
    static Optional<Status> named(String name) {
        return name.equalsIgnoreCase("UnexpectedPass")
                ? Optional.of(NOW_PASS)
                : Arrays.stream(values())
                        .filter(each -> each.label.equalsIgnoreCase(name))
                        .findFirst();
    }

    /** Whether a run that has this result may end with exit status 0. */
    boolean succeeds() {
        return succeeds;
    }

    /** Whether the user is told of a case with this status, and its logs are kept. */
    boolean isNotable() {
        return !succeeds || this == FLAKE || this == KNOWN_FLAKE;
    }

    /** Returns what this result means for a case that has the status {@code before} in the baseline. */
    Status against(Status before) {
        boolean failed = before == FAIL || before == CRASH;
        boolean died = before == CRASH || before == TIMEOUT;
        boolean broken = failed || died || before == MISSING;
        return switch (this) {
            case PASS -> broken ? NOW_PASS : PASS;
            case SKIP -> broken ? NOW_SKIP : SKIP;
            case WARN -> before == WARN ? EXPECTED_FAIL : failed ? NOW_WARN : WARN;
            case FAIL -> before == FAIL || before == EXPECTED_FAIL ? EXPECTED_FAIL : died ? NOW_FAIL : FAIL;
            case CRASH -> before == CRASH || before == EXPECTED_FAIL ? EXPECTED_FAIL : CRASH;
            case TIMEOUT -> before == TIMEOUT ? EXPECTED_FAIL : TIMEOUT;
            default -> this;
        };
    }

    @Override
    public String toString() {
        return label;
    }
}
