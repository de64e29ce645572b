package org.bromo.tools.compare;

import java.util.List;
import java.util.Set;

/**
 * What a comparison found. Every string is plain text.
 *
 * @param facts the few lines that the terminal shows too
 */
record ComparisonReport(
        String title,
        String firstName,
        String secondName,
        List<String> facts,
        List<Section> sections,
        Verdict verdict) {
    /** The most comparisons on a page. More would make a page that a browser struggles to open. */
    static final int MOST_COMPARISONS = 12;

    sealed interface Section {
        String title();
    }

    record Comparison(String title, Difference difference) implements Section {}

    /** A result that has nothing to be compared with. */
    record Picture(String title, Grid grid) implements Section {}

    record Text(String title, String text) implements Section {}

    /** A long text that the reader may unfold. */
    record Folded(String title, String text) implements Section {}

    record Table(String title, List<String> heads, List<List<String>> rows) implements Section {}

    /** A script's text. The marks are the numbers of the lines to highlight. */
    record Listing(String title, List<String> lines, Set<Integer> marks) implements Section {}

    /**
     * The conclusion of the comparison.
     *
     * @param agree whether the two sides agree, which decides the exit status
     * @param details what the sentence points at
     * @param unchecked the causes that the comparison cannot rule out
     */
    record Verdict(boolean agree, String sentence, List<String> details, List<String> unchecked) {
        Verdict(boolean agree, String sentence) {
            this(agree, sentence, List.of(), List.of());
        }
    }
}
