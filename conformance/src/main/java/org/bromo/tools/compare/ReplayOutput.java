package org.bromo.tools.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a driver's process printed.
 *
 * @param signal the name of the signal that HotSpot caught, or the empty string
 * @param library the library in which the signal struck, or the empty string
 */
record ReplayOutput(List<Finding> findings, List<String> others, String signal, String library) {
    private static final int MOST_LINES = 200;
    private static final String PREFIX = "bromo: ";
    private static final Pattern FINDING =
            Pattern.compile(PREFIX + "(out-of-bounds|uninitialised|undefined|divergent|race|hazard|not-finite)\\b");
    private static final Pattern SIGNAL = Pattern.compile("# +(SIG[A-Z]+) \\(0x");
    private static final Pattern CRASH_SITE = Pattern.compile("# C +\\[([^+\\]]+)");

    /** A line that the sanitizer printed, and the step that it came from. */
    record Finding(long step, String text) {}

    static boolean isFinding(String line) {
        return FINDING.matcher(line).lookingAt();
    }

    static ReplayOutput read(Stream<String> lines) {
        List<Finding> findings = new ArrayList<>();
        List<String> others = new ArrayList<>();
        String signal = "";
        String library = "";
        long step = 0;
        for (String whole : (Iterable<String>) lines::iterator) {
            String line = whole.replace(Replay.END_OF_STEP, "");
            Matcher caught = SIGNAL.matcher(line);
            Matcher site = CRASH_SITE.matcher(line);
            signal = caught.lookingAt() ? caught.group(1) : signal;
            library = site.lookingAt() ? site.group(1) : library;
            if (isFinding(line)) {
                findings.add(new Finding(step, line.substring(PREFIX.length())));
            } else if (!line.isBlank()
                    && !line.startsWith("#")
                    && !line.contains("hsdis")
                    && others.size() < MOST_LINES) {
                // The rest of HotSpot's report, whose lines begin with #, would send the reader to Java's makers.
                others.add(line);
            }
            step += whole.endsWith(Replay.END_OF_STEP) ? 1 : 0;
        }
        return new ReplayOutput(findings, others, signal, library);
    }
}
