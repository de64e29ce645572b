package org.bromo.tools.compare;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

    /** A finding begins with its kind, and a source line or else a shader's name and a position in its module. */
    private static final Pattern PLACE =
            Pattern.compile("[a-z-]+: (?:[^:]* (?=word \\d))?(word \\d+ \\(opcode \\d+\\)|.*?:\\d+): ");

    private static final Pattern STRAY_STORE = Pattern.compile("out-of-bounds: .*?: an? [a-z ]*(store|atomic|write)");
    private static final Pattern STORE = Pattern.compile("reaches a store to .*?\\((set \\d+, binding \\d+)\\)");
    private static final Pattern OUTPUT = Pattern.compile("reaches output .*?\\((location \\d+)\\).*; pixel \\(");
    private static final Pattern NAN_SINK = Pattern.compile("a NaN from it reaches [^;]*;");
    private static final Pattern COMMAND = Pattern.compile(" of (draw|dispatch) \\d+ of submission \\d+");

    private Blame() {}

    /**
     * Returns the findings on which a command's differing results depend.
     *
     * @param alone the findings of a run of the one command, which for a draw shaded only the differing pixel
     * @param all the findings of the whole run
     * @param results what differs, or nothing if the other driver did not finish the command
     * @param slices what those results depend on in each of the command's shaders
     */
    static List<String> causes(List<String> alone, List<String> all, List<Slice.Result> results, List<Slice> slices) {
        Set<String> uses = results.stream().map(Slice.Result::use).collect(Collectors.toSet());
        Set<String> inside = slices.stream().flatMap(each -> each.places(true)).collect(Collectors.toSet());
        Set<String> idle = slices.stream()
                .flatMap(each -> each.places(false))
                .filter(place -> !inside.contains(place))
                .collect(Collectors.toSet());
        Stream<String> own = alone.stream()
                .filter(finding -> results.isEmpty() || isStrayStore(finding) || reaches(finding, uses, idle))
                .map(finding -> withOrigin(finding, all)
                        .orElseGet(() -> COMMAND.matcher(finding).replaceAll("")));
        // The sanitizer reports an infinity or a NaN only in the later command in which it does harm.
        boolean isFinite = results.stream().allMatch(Slice.Result::isFinite);
        Stream<String> later = all.stream()
                .filter(each -> !isFinite && each.startsWith("not-finite"))
                .filter(each -> place(each).filter(inside::contains).isPresent());
        return Stream.concat(own, later).distinct().toList();
    }

    private static Optional<String> place(String finding) {
        return Optional.of(PLACE.matcher(finding)).filter(Matcher::lookingAt).map(place -> place.group(1));
    }

    /** A command that runs alone finds a NaN in its input. The finding of the whole run tells where that was made. */
    private static Optional<String> withOrigin(String finding, List<String> all) {
        return NAN_SINK.matcher(finding)
                .results()
                .flatMap(sink -> all.stream().filter(each -> each.contains(sink.group())))
                .findFirst();
    }

    /** A store outside its resource may have damaged anything of the driver's. */
    static boolean isStrayStore(String finding) {
        return STRAY_STORE.matcher(finding).lookingAt();
    }

    private static boolean reaches(String finding, Set<String> uses, Set<String> idlePlaces) {
        return place(finding).filter(idlePlaces::contains).isEmpty()
                && Stream.of(STORE, OUTPUT)
                        .flatMap(sink -> sink.matcher(finding).results())
                        .allMatch(sink -> uses.contains(sink.group(1)));
    }

    /**
     * Returns the runs of bytes in which a result differs by more than is allowed.
     *
     * @param offset where the result begins in its binding
     */
    static Stream<Slice.Result> results(String use, long offset, Difference difference) {
        if (difference.degree() != Degree.DIFFERENT) {
            return Stream.empty();
        }
        Grid own = difference.first();
        boolean isFinite = own.fields().stream()
                .allMatch(field -> Double.isFinite(field.toDouble(own.value(difference.worst(), field))));
        if (own.isPicture()) {
            return Stream.of(new Slice.Result(use, 0, Long.MAX_VALUE, isFinite));
        }
        BitSet faulty = new BitSet();
        difference.faulty().forEach(faulty::set);
        long size = own.type().size();
        return IntStream.iterate(faulty.nextSetBit(0), i -> i >= 0, i -> faulty.nextSetBit(faulty.nextClearBit(i)))
                .mapToObj(i ->
                        new Slice.Result(use, offset + i * size, offset + faulty.nextClearBit(i) * size, isFinite));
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
