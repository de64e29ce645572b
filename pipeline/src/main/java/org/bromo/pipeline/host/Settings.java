package org.bromo.pipeline.host;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code BROMO_*} variables that the Java side reads.
 *
 * @param vectorBits the width of fused loops, or 0 for the CPU's own
 * @param timeoutNanos how long a submission may run, or 0 for any time
 * @param check whether shaders are checked, and may print
 * @param relaxed whether results with {@code RelaxedPrecision} are rounded to half floats
 */
public record Settings(Jit jit, int vectorBits, int threads, long timeoutNanos, boolean check, boolean relaxed) {
    public static final int MAX_THREADS = 256;
    public static final int DEFAULT_SUBGROUP_SIZE = 8;
    public static final String HIGH_ADDRESSES = "BROMO_HIGH_ADDRESSES";

    private static final List<String> CHECKS = List.of(
            "out-of-bounds",
            "uninitialised",
            "undefined",
            "divergent",
            "race",
            "hazard",
            "not-finite",
            "resource-race",
            "resource-uninitialised");

    private static @Nullable Settings current;
    private static volatile @Nullable List<String> skippedChecks;

    /**
     * The choices of {@code BROMO_JIT}: kernels until code is hot and fused loops afterwards, or only one of the two.
     */
    public enum Jit {
        AUTO,
        KERNELS,
        FUSED
    }

    /** Thrown when a variable holds an invalid value. The message names the variable and the value. */
    public static final class InvalidSettingException extends RuntimeException {
        private static final long serialVersionUID = 1;

        InvalidSettingException(String name, String value, String expected) {
            super(name + " is \"" + value + "\"; it must be " + expected);
        }
    }

    /**
     * Returns the process's settings. Every call throws {@link InvalidSettingException} while one of them is invalid.
     */
    public static synchronized Settings current() {
        if (current == null) {
            current = parse(System.getenv());
        }
        return current;
    }

    /** Parses the variables. An empty value counts as unset, and case and surrounding blanks do not matter. */
    public static Settings parse(Map<String, String> environment) {
        String jit = choice(environment, "BROMO_JIT", List.of("auto", "kernels", "fused"), "auto");
        var _ = skippedChecks(environment);
        String bits = choice(environment, "BROMO_VECTOR_BITS", List.of("128", "256", "512"), "0");
        return new Settings(
                Jit.valueOf(jit.toUpperCase(Locale.ROOT)),
                Integer.parseInt(bits),
                threads(environment),
                timeoutNanos(environment),
                choice(environment, "BROMO_CHECK", List.of("0", "1"), "0").equals("1"),
                choice(environment, "BROMO_RELAXED", List.of("16", "32"), "32").equals("16"));
    }

    /**
     * Returns the subgroup size for a tool that compiles without a device. A device has the size that its instance
     * reports.
     */
    public static int subgroupSize(Map<String, String> environment) {
        List<String> sizes = List.of("4", "8", "16", "32", "64");
        return Integer.parseInt(
                choice(environment, "BROMO_SUBGROUP_SIZE", sizes, Integer.toString(DEFAULT_SUBGROUP_SIZE)));
    }

    /** Says whether {@code bromo compare} needs device addresses that it can tell from other data. */
    public static boolean highAddresses() {
        return "1".equals(System.getenv(HIGH_ADDRESSES));
    }

    /** Returns the kinds of finding that {@code BROMO_CHECK_SKIP} switches off in this process. */
    public static List<String> skippedChecks() {
        List<String> skipped = skippedChecks;
        if (skipped == null) {
            skipped = skippedChecks(System.getenv());
            skippedChecks = skipped;
        }
        return skipped;
    }

    /** Commas, blanks or line breaks separate the kinds. */
    static List<String> skippedChecks(Map<String, String> environment) {
        String value = environment.getOrDefault("BROMO_CHECK_SKIP", "");
        if (value.isBlank()) {
            return List.of();
        }
        List<String> kinds =
                List.of(value.replace(',', ' ').strip().toLowerCase(Locale.ROOT).split("\\s+"));
        if (!CHECKS.containsAll(kinds)) {
            throw new InvalidSettingException(
                    "BROMO_CHECK_SKIP", value.strip().replaceAll("\\s+", " "), "some of " + String.join(", ", CHECKS));
        }
        return kinds;
    }

    private static String choice(Map<String, String> environment, String name, List<String> allowed, String unset) {
        String value = environment.getOrDefault(name, "").strip();
        if (value.isEmpty()) {
            return unset;
        }
        String chosen = value.toLowerCase(Locale.ROOT);
        if (!allowed.contains(chosen)) {
            throw new InvalidSettingException(name, value, "one of " + String.join(", ", allowed));
        }
        return chosen;
    }

    private static long timeoutNanos(Map<String, String> environment) {
        String value = environment.getOrDefault("BROMO_TIMEOUT", "").strip();
        if (value.isEmpty()) {
            return 0;
        }
        if (!value.matches("\\d{1,9}(\\.\\d*)?|\\.\\d+")) {
            throw new InvalidSettingException("BROMO_TIMEOUT", value, "a number of seconds, such as 30 or 0.5");
        }
        return new BigDecimal(value)
                .movePointRight(9)
                .setScale(0, RoundingMode.UP)
                .longValue();
    }

    private static int threads(Map<String, String> environment) {
        String value = environment.getOrDefault("BROMO_THREADS", "").strip();
        if (value.isEmpty()) {
            return Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
        }
        int count;
        try {
            count = Integer.parseInt(value);
        } catch (NumberFormatException e) {
            count = 0;
        }
        if (count < 1 || count > MAX_THREADS) {
            throw new InvalidSettingException("BROMO_THREADS", value, "a whole number from 1 to " + MAX_THREADS);
        }
        return count;
    }
}
