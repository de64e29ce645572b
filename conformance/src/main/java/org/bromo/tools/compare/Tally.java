package org.bromo.tools.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.bromo.tools.compare.Difference.Degree;
import org.bromo.tools.replay.Action;
import org.bromo.tools.replay.Action.Kind;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Operand.Role;

/** What the comparison of a program has been through so far. */
final class Tally {
    private final Map<Kind, Long> compared = new EnumMap<>(Kind.class);
    private final Map<Degree, Example> examples = new EnumMap<>(Degree.class);
    private final Map<Degree, Long> counts = new EnumMap<>(Degree.class);
    private final Set<String> unread = new TreeSet<>();
    private final List<String> firstLeftOut = new ArrayList<>();
    private long leftOut;
    private int firstFrame = Integer.MAX_VALUE;
    private int lastFrame;

    /** The first result that differed to some degree. */
    record Example(Action action, Operand operand, Difference difference) {}

    void reach(Action action) {
        lastFrame = Math.max(lastFrame, action.frame());
    }

    void leaveOut(Action action) {
        if (leftOut++ == 0) {
            firstLeftOut.add(action.name());
        }
    }

    void noteUnread(Operand output) {
        if (output.role() != Role.INTERNAL) {
            unread.add(output.name());
        }
    }

    void add(Action action, Map<Operand, Difference> differences) {
        firstFrame = Math.min(firstFrame, action.frame());
        compared.merge(action.kind(), 1L, Long::sum);
        differences.entrySet().stream()
                .max(Comparator.comparing(each -> each.getValue().degree()))
                .ifPresent(gravest -> {
                    Degree degree = gravest.getValue().degree();
                    counts.merge(degree, 1L, Long::sum);
                    examples.putIfAbsent(degree, new Example(action, gravest.getKey(), gravest.getValue()));
                });
    }

    /** The last frame in which the program drew, dispatched or transferred anything, or 0. */
    int lastFrame() {
        return lastFrame;
    }

    boolean isEmpty() {
        return compared.isEmpty();
    }

    boolean isComplete() {
        return leftOut == 0;
    }

    Optional<Example> example(Degree degree) {
        return Optional.ofNullable(examples.get(degree));
    }

    private static String count(long number, String noun) {
        return String.format(
                Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
    }

    List<String> facts() {
        List<String> facts = new ArrayList<>();
        if (!isEmpty()) {
            facts.add("compared "
                    + compared.entrySet().stream()
                            .map(each -> count(each.getValue(), each.getKey().word()))
                            .collect(Collectors.joining(", "))
                    + (firstFrame == lastFrame ? " in frame " : " in frames " + firstFrame + " to ") + lastFrame);
        }
        Map<Degree, String> phrases = new TreeMap<>(Map.of(
                Degree.TOLERATED, "differed within the tolerance",
                Degree.ON_BOUNDARIES, "differed on edges or texel boundaries"));
        phrases.forEach((degree, phrase) -> example(degree)
                .ifPresent(first -> facts.add(count(counts.getOrDefault(degree, 0L), "command") + " " + phrase
                        + ", first " + first.action.name())));
        firstLeftOut.forEach(first -> facts.add("left out " + count(leftOut, "command")
                + " whose device addresses could not be found, first " + first));
        if (!unread.isEmpty()) {
            facts.add("multisampled depth and stencil were not compared: " + String.join(", ", unread));
        }
        return facts;
    }
}
