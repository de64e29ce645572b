package org.bromo.pipeline.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HotnessTest {
    private final Hotness hotness = new Hotness(5_000_000);

    @ParameterizedTest
    @CsvSource({
        "a burst that has paid, 5000000, 10, false, true",
        "a first frame, 3000000, 100, true, false",
        "a high rate that holds, 1000000, 300, false, true",
        "a low rate on busy cores, 1000000, 1000, false, false",
        "a low rate beside a spare core, 1000000, 1000, true, true"
    })
    void compilationIsEarnedWhereItPays(String what, long lanes, long millis, boolean hasSpareCore, boolean expected) {
        assertEquals(expected, hotness.pays(lanes, lanes, millis, hasSpareCore), what);
    }

    @Test
    void itIsEarnedOnce() {
        assertEquals(
                1, IntStream.range(0, 200).filter(_ -> hotness.add(100_000)).count());
    }
}
