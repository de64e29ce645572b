package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a process holds levels off, however long it goes on. {@code -Dbromo.load.full=true} runs the long forms. */
class LoadTest {
    private static final String JDK = System.getProperty("java.home");
    private static final Program HOST = Program.compile(
                    "load", "-O1", "-isystem" + JDK + "/include", "-isystem" + JDK + "/include/linux")
            .withShaders();

    /** Sizes are in KiB. */
    private record Held(long resident, long threads, long classes, long javaHeap, long cHeap) {
        static Held parse(String line) {
            long[] figures =
                    Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
            return new Held(figures[0], figures[1], figures[2], figures[3], figures[4]);
        }
    }

    /** Half of the short run of pipelines fills the cache of shaders. The long run of frames has 60 a second. */
    @ParameterizedTest
    @CsvSource({"devices, 200, 1000", "pipelines, 1000, 10000", "threads, 1000, 10000", "frames, 2000, 36000"})
    void secondHalfHoldsNoMoreThanTheFirst(String scenario, String shortRounds, String longRounds) {
        // Without C2, whose work comes and goes, a short run is both quick and exact.
        Program host = Program.FULL_LOAD
                ? HOST.with("ROUNDS", longRounds)
                : HOST.with("ROUNDS", shortRounds)
                        .with("COLLECT", "1")
                        .with("BROMO_JVM_OPTIONS", "-XX:TieredStopAtLevel=1");
        Outcome outcome = host.run(scenario);
        assertEquals(new Outcome(0, outcome.out(), ""), outcome);
        List<Held> halves = outcome.out().lines().map(Held::parse).toList();
        System.out.println(scenario + ": " + halves);
        Held first = halves.getFirst();
        Held second = halves.getLast();
        assertTrue(second.threads <= first.threads + 4, halves.toString());
        if (Program.FULL_LOAD) {
            assertTrue(second.resident <= first.resident * 1.15, halves.toString());
            assertTrue(second.classes <= first.classes * 1.15, halves.toString());
        } else {
            assertTrue(second.classes <= first.classes + 50, halves.toString());
            assertTrue(second.javaHeap <= first.javaHeap + 512, halves.toString());
            assertTrue(second.cHeap <= first.cHeap + 8192, halves.toString());
        }
    }

    /** Each recording outlives a young collection, and together they take 400 MiB. */
    @Test
    void deadRecordingsAreCollected() {
        Outcome outcome = HOST.with("ROUNDS", "100").run("large_recordings");
        assertEquals(0, outcome.status(), outcome.toString());
        Held second = Held.parse(outcome.out().lines().toList().getLast());
        assertTrue(second.javaHeap < 128 << 10, second.toString());
    }

    @Test
    void sixteenThreadsDrawRightPicturesOnFourDevices() {
        Program host = HOST.with("ROUNDS", Program.FULL_LOAD ? "200" : "10").with("BROMO_THREADS", "4");
        assertEquals(SILENT_SUCCESS, host.run("crowd"));
    }
}
