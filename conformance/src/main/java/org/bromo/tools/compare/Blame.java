package org.bromo.tools.compare;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.tools.compare.ComparisonReport.Verdict;
import org.bromo.tools.compare.Difference.Degree;

/** Decides which of the sanitizer's findings a differing value depends on, and words the verdict. */
final class Blame {
    private static final String UNDEFINED = "the program relies on undefined behaviour, here:";
    private static final List<String> NOT_CHECKED = List.of(
            "misuse of the API, which the Khronos validation layer finds",
            "results that depend on the order of atomics",
            "what Vulkan leaves to the driver: precision, filtering, lines, sample positions, subgroup size, tessellation",
            "paths through the shaders that Bromo did not take");

    private static final Pattern STORE = Pattern.compile("reaches a store to .*?\\((set \\d+, binding \\d+)\\)");
    private static final Pattern OUTPUT = Pattern.compile("reaches output .*?\\((location \\d+)\\).*; pixel \\(");
    private static final Pattern COMMAND = Pattern.compile(" of (draw|dispatch) \\d+ of submission \\d+");

    private Blame() {}

    /**
     * Returns the findings that can reach a result. They come from a run of the one command, which for a draw shaded
     * only the differing pixel.
     *
     * @param uses how the command reaches the result, such as {@code set 0, binding 1} or {@code location 0}
     */
    static List<String> reaching(List<String> findings, Set<String> uses) {
        return findings.stream()
                .filter(finding -> Stream.of(STORE, OUTPUT)
                        .flatMap(sink -> sink.matcher(finding).results())
                        .allMatch(sink -> uses.isEmpty() || uses.contains(sink.group(1))))
                .map(finding -> COMMAND.matcher(finding).replaceFirst(""))
                .toList();
    }

    /** Returns the verdict on drivers whose gravest difference is allowed. A flaw is a phrase that follows "but". */
    static Verdict ofAgreement(Degree gravest, Tolerance tolerance, List<String> flaws, List<String> findings) {
        String agreement =
                switch (gravest) {
                    case IDENTICAL -> "identical";
                    case TOLERATED -> "within the tolerance (" + tolerance.ofScripts() + ")";
                    case ON_BOUNDARIES, DIFFERENT ->
                        "the drivers agree, apart from pixels on edges or texel boundaries, where Vulkan allows"
                                + " either result";
                };
        String buts = Stream.concat(flaws.stream(), findings.stream().limit(1).map(_ -> UNDEFINED))
                .collect(Collectors.joining(", and "));
        return new Verdict(true, agreement + (buts.isEmpty() ? "" : ", but " + buts), findings, List.of());
    }

    /**
     * Returns the verdict on drivers that differ.
     *
     * @param findings how many findings there are in all
     * @param unfinished the name of the driver that crashed, failed or hung, or the empty string
     */
    static Verdict ofDisagreement(
            List<String> causes, int findings, String unfinished, Tolerance tolerance, List<String> unchecked) {
        if (!causes.isEmpty()) {
            return new Verdict(false, UNDEFINED, causes, List.of());
        }
        String sentence = (unfinished.isEmpty() ? "the drivers disagree" : unfinished + " fails")
                + (findings == 0
                        ? " on a program in which no fault was found"
                        : ", and that depends on no fault that was found");
        return new Verdict(
                false,
                sentence + (unfinished.isEmpty() ? " (tolerance: " + tolerance.ofScripts() + ")" : ""),
                List.of(),
                Stream.concat(unchecked.stream(), NOT_CHECKED.stream()).toList());
    }
}
