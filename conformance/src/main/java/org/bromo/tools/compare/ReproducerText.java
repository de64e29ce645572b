package org.bromo.tools.compare;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.tools.cli.InputFiles;

/** The declarations of a reproducer as they are collected, and what AmberScript has had no words for. */
final class ReproducerText {
    static final String HEADER = "#!amber\n# Written by bromo compare: ";

    private static final int VALUES_IN_A_LINE = 16;

    /** This finds a string of SPIR-V assembly, and the letters END outside one. */
    private static final Pattern STRING_OR_END = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|END", Pattern.DOTALL);

    private final StringBuilder declarations = new StringBuilder();
    private final Set<String> missing = new LinkedHashSet<>();
    private boolean isImpossible;

    /** AmberScript's words are mostly the names of Vulkan's constants, in lower case. */
    static String word(String constant) {
        return constant.toLowerCase(Locale.ROOT);
    }

    /** Returns a text that cannot leave the comment in which it stands. */
    static String comment(String text) {
        return text.replaceAll("[\\p{Cntrl}\\\\\\u0085\\u2028\\u2029]", " ");
    }

    /**
     * Returns assembly for the same module without the letters END, at which Amber ends a shader even within a word such
     * as BLEND. In a string, a backslash before a letter changes nothing. Elsewhere they are part of an ID's name.
     */
    static String withoutEnd(String assembly) {
        return STRING_OR_END
                .matcher(assembly)
                .replaceAll(found -> found.group().equals("END")
                        ? "E_N_D"
                        : Matcher.quoteReplacement(found.group().replace("END", "E\\ND")));
    }

    /** Notes something that the script leaves out. It may still show the difference. */
    void omitIf(boolean condition, String what) {
        if (condition) {
            missing.add(what);
        }
    }

    /** Notes something without which there can be no script, and returns the condition. */
    boolean refuseIf(boolean condition, String what) {
        omitIf(condition, what);
        isImpossible |= condition;
        return condition;
    }

    List<String> missing() {
        return List.copyOf(missing);
    }

    boolean isImpossible() {
        return isImpossible;
    }

    void declare(String text) {
        declarations.append(text).append('\n');
    }

    String declarations() {
        return declarations.toString();
    }

    /** Returns the values that a script lists for one element. */
    static Stream<String> values(Grid grid, int element) {
        return grid.type().fields().stream()
                .map(field -> field.text(grid.value(element, field)).replace("Infinity", "inf"));
    }

    static boolean isUniform(Grid grid) {
        int size = grid.type().size();
        byte[] bytes = grid.bytes();
        return Arrays.equals(bytes, size, bytes.length, bytes, 0, bytes.length - size);
    }

    /** Declares a buffer or an image. The head ends with the size, which a list of values does not need. */
    void declare(String origin, String head, String size, Grid grid) {
        declare("# " + comment(origin));
        if (isUniform(grid) && values(grid, 0).distinct().count() == 1) {
            declare(head + size + " FILL " + values(grid, 0).findFirst().orElseThrow() + "\n");
            return;
        }
        declarations.append(head).append(grid.isPicture() ? size : "").append(" DATA");
        int inLine = Math.max(1, VALUES_IN_A_LINE / grid.type().fields().size());
        for (int i = 0; i < grid.elements() && !isImpossible; i++) {
            declarations
                    .append(i % inLine == 0 ? "\n" : "  ")
                    .append(values(grid, i).collect(Collectors.joining(" ")));
            refuseIf(declarations.length() > InputFiles.MAX_BYTES, "room for more than 64 MiB of data");
        }
        declare("\nEND\n");
    }
}
