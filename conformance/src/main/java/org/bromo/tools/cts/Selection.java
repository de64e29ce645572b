package org.bromo.tools.cts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.tools.cli.Failure;

/** Narrows a set of cases. Each step keeps them sorted, and depends on nothing but the names and its arguments. */
final class Selection {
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

    /** The cases are dealt out in turn, so that slow groups are shared. {@code index} counts from 1. */
    static List<String> shard(List<String> cases, int index, int count) {
        return IntStream.range(0, cases.size())
                .filter(i -> i >= index - 1 && (i - index + 1) % count == 0)
                .mapToObj(cases::get)
                .toList();
    }
}
