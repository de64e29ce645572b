package org.bromo.tools.cts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SelectionTest {
    /** Returns the sorted names of so many cases under each parent. */
    private static List<String> suite(Map<String, Integer> sizes) {
        return sizes.entrySet().stream()
                .flatMap(
                        each -> IntStream.range(0, each.getValue()).mapToObj(i -> "dEQP-VK." + each.getKey() + "." + i))
                .sorted()
                .toList();
    }

    private static Map<String, Long> drawn(Map<String, Integer> sizes) {
        return Selection.sampleSquareRoots(suite(sizes), 1).stream()
                .distinct()
                .collect(Collectors.groupingBy(
                        name -> name.substring("dEQP-VK.".length(), name.lastIndexOf('.')), Collectors.counting()));
    }

    @Test
    void aGroupGivesItsSquareRootRoundedUpAndAtLeastEight() {
        assertEquals(
                Map.of("a.square", 100L, "a.above", 101L, "a.small", 8L, "a.tiny", 3L, "flat", 20L),
                drawn(Map.of("a.square", 10_000, "a.above", 10_001, "a.small", 20, "a.tiny", 3, "flat", 400)));
    }

    @Test
    void aSmallSubgroupIsSeenBesideAHugeOne() {
        Map<String, Long> drawn = drawn(Map.of("a.b.huge", 39_978, "a.b.basic.deeper", 20, "a.b.tiny", 2));
        assertEquals(8, drawn.get("a.b.basic.deeper"));
        assertEquals(2, drawn.get("a.b.tiny"));
        assertEquals(200, drawn.get("a.b.huge"), 10);
    }

    @Test
    void aGroupsDrawDependsOnTheSeedAndNotOnOtherGroups() {
        List<String> alone = Selection.sampleSquareRoots(suite(Map.of("b.c", 400)), 5);
        List<String> together = Selection.sampleSquareRoots(suite(Map.of("a.c", 100, "b.c", 400)), 5);
        assertEquals(alone, together.subList(10, 30));
        assertNotEquals(alone, Selection.sampleSquareRoots(suite(Map.of("b.c", 400)), 6));
    }
}
