package org.bromo.device.queue;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BusyWaitsTest {
    private static long heldBack(int gapMicroseconds, IntToLongFunction subjects) {
        BusyWaits waits = new BusyWaits();
        return IntStream.range(0, 300)
                .filter(poll ->
                        waits.isBusy(subjects.applyAsLong(poll), 1_000_000_000L + 1000L * gapMicroseconds * poll))
                .count();
    }

    @Test
    void aLoopOnOneFenceIsHeldBackAfterAMillisecond() {
        assertEquals(250, heldBack(20, _ -> 7));
    }

    @Test
    void aLoopOverTwoFencesIsHeldBackOnceInEachRound() {
        assertEquals(125, heldBack(20, poll -> poll % 2));
    }

    @Test
    void aWalkThroughManyQueriesIsNever() {
        assertEquals(0, heldBack(20, poll -> poll));
    }

    @Test
    void pollsBetweenOtherWorkAreNever() {
        assertEquals(0, heldBack(400, _ -> 7));
    }
}
