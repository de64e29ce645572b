package org.bromo.tools.cts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.tools.cli.Failure;

/** Narrows a set of cases. Each step keeps them sorted, and depends on nothing but the names and its arguments. */
final class Selection {
    /** A group is named by this many parts of a case's name, as in {@code dEQP-VK.api.buffer}. */
    private static final int GROUP_PARTS = 3;

    private static final int LEAST_OF_SUBGROUP = 8;

    private Selection() {}

    /** In a pattern, as for deqp-vk, {@code *} stands for any text, dots included. */
    static List<String> matching(Collection<String> cases, List<String> patterns, String source) {
        List<Predicate<String>> tests = new ArrayList<>();
        for (String pattern : patterns) {
            Predicate<String> test = Pattern.compile(Arrays.stream(pattern.split("\\*+", -1))
                            .map(Pattern::quote)
                            .collect(Collectors.joining(".*")))
                    .asMatchPredicate();
            if (cases.stream().noneMatch(test)) {
                throw Failure.badInput("no case of " + source + " matches " + pattern
                        + "; a pattern covers the whole name, as in 'dEQP-VK.api.smoke.*'");
            }
            tests.add(test);
        }
        return cases.stream()
                .filter(name -> tests.isEmpty() || tests.stream().anyMatch(test -> test.test(name)))
                .sorted()
                .distinct()
                .toList();
    }

    /** The specifications of {@link Random} and of the shuffle fix their algorithms, so a seed keeps its meaning. */
    static List<String> sample(List<String> cases, int count, long seed) {
        List<String> shuffled = new ArrayList<>(cases);
        Collections.shuffle(shuffled, new Random(seed));
        return shuffled.stream().limit(count).sorted().toList();
    }

    /**
     * Draws a stratified sample. A group of n cases gives the square root of n, rounded up. Each of its subgroups is
     * then topped up to {@value #LEAST_OF_SUBGROUP} cases, so that basic tests are seen beside huge families. Each group
     * has its own random numbers, so leaving one out does not change the draw from the others.
     */
    static List<String> sampleSquareRoots(List<String> cases, long seed) {
        List<String> drawn = new ArrayList<>();
        cases.stream()
                .collect(Collectors.groupingBy(name -> ancestor(name, GROUP_PARTS)))
                .forEach((group, members) -> {
                    List<String> shuffled = new ArrayList<>(members);
                    Collections.shuffle(shuffled, new Random(seed ^ group.hashCode()));
                    double root = Math.sqrt(shuffled.size());
                    Map<String, Integer> seen = new HashMap<>();
                    for (int i = 0; i < shuffled.size(); i++) {
                        int rankInSubgroup = seen.merge(ancestor(shuffled.get(i), GROUP_PARTS + 1), 1, Integer::sum);
                        if (i < root || rankInSubgroup <= LEAST_OF_SUBGROUP) {
                            drawn.add(shuffled.get(i));
                        }
                    }
                });
        return drawn.stream().sorted().toList();
    }

    /** Returns the first parts of a case's name, but never its last part, which names the case itself. */
    private static String ancestor(String name, int parts) {
        int end = 0;
        for (int part = 0; part < parts; part++) {
            end = Math.max(end, name.indexOf('.', end + 1));
        }
        return name.substring(0, end);
    }

    /** The cases are dealt out in turn, so that slow groups are shared. {@code index} counts from 1. */
    static List<String> shard(List<String> cases, int index, int count) {
        return IntStream.range(0, cases.size())
                .filter(i -> i >= index - 1 && (i - index + 1) % count == 0)
                .mapToObj(cases::get)
                .toList();
    }
}
