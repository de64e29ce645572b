package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a renderer and its host hold levels off. {@code -Dbromo.load.full=true} runs the long forms. */
class LoadTest {
    private static final String JDK = System.getProperty("java.home");

    /** Each run is a job of its own, so it gets a new renderer. */
    private static final Program HOST =
            Program.compile("load", "-O1").withShaders().underRun();

    @TempDir
    private static Path countingJdk;

    private static Program counted;

    /** The figures are the renderer's, apart from the last two. Sizes are in KiB. */
    private record Held(
            long resident,
            long threads,
            long descriptors,
            long sharedMappings,
            long classes,
            long javaHeap,
            long cHeap,
            long hostDescriptors,
            long hostHeap) {
        static Held parse(String line) {
            long[] n = Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
            return new Held(n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8]);
        }
    }

    /** Without C2, whose work comes and goes, a short run is both quick and exact. */
    @BeforeAll
    static void makeCountingJdk() throws IOException {
        Program library = Program.compile(
                "census_jvm",
                "-shared",
                "-fPIC",
                "-isystem" + JDK + "/include",
                "-isystem" + JDK + "/include/linux",
                "-DREAL_JVM=\"" + JDK + "/lib/server/libjvm.so\"",
                "-DADDED_OPTION=\"-XX:TieredStopAtLevel=" + (Program.FULL_LOAD ? 4 : 1) + "\"");
        Path server = Files.createDirectories(countingJdk.resolve("lib/server"));
        Files.copy(Path.of(library.command().getFirst()), server.resolve("libjvm.so"));
        Files.copy(Path.of(JDK, "release"), countingJdk.resolve("release"));
        counted = HOST.with("BROMO_JAVA_HOME", countingJdk.toString());
    }

    /** Half of the short run of pipelines fills the cache of shaders. The long run of frames has 60 a second. */
    @ParameterizedTest
    @CsvSource({
        "programs, 240, 2000",
        "allocations, 2, 20",
        "devices, 200, 1000",
        "pipelines, 1000, 10000",
        "threads, 1000, 10000",
        "frames, 2000, 36000"
    })
    void secondHalfHoldsNoMoreThanTheFirst(String scenario, String shortRounds, String longRounds) {
        Program host = Program.FULL_LOAD
                ? counted.with("ROUNDS", longRounds)
                : counted.with("ROUNDS", shortRounds).with("COLLECT", "1");
        Outcome outcome = host.run(scenario);
        assertEquals(new Outcome(0, outcome.out(), ""), outcome);
        List<Held> halves = outcome.out().lines().map(Held::parse).toList();
        System.out.println(scenario + ": " + halves);
        Held first = halves.getFirst();
        Held second = halves.getLast();
        assertTrue(second.threads <= first.threads + 4, halves.toString());
        assertTrue(second.descriptors <= first.descriptors + 6, halves.toString());
        assertTrue(second.sharedMappings <= first.sharedMappings + 2, halves.toString());
        assertTrue(second.hostDescriptors <= first.hostDescriptors + 2, halves.toString());
        assertTrue(second.hostHeap <= first.hostHeap + 64, halves.toString());
        if (Program.FULL_LOAD) {
            // Garbage piles up until the heap reaches JavaHeapTrimmer's least limit, which can take the whole run.
            long garbage = Math.max(second.javaHeap - first.javaHeap, 0);
            assertTrue(second.javaHeap <= Math.max(first.javaHeap * 1.15, 80 << 10), halves.toString());
            assertTrue(second.resident - garbage <= first.resident * 1.15, halves.toString());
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
        Outcome outcome = counted.with("ROUNDS", "100").run("large_recordings");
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
