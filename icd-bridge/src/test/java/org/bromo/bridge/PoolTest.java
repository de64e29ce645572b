package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which programs share a renderer, and when a renderer ends. */
class PoolTest {
    private static final Program RUNNER = Program.compile("pooling").withShaders();
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    @Test
    void programsOfOneSessionShareARendererThatEndsWithIt() throws Exception {
        assertEnded(RUNNER.run("found_again"));
    }

    @Test
    void sessionThatHasLostItsLeaderIsStillAJob() {
        assertEquals(SILENT_SUCCESS, RUNNER.run("without_a_leader"));
    }

    @Test
    void programCannotTellAWarmRendererFromANewOne() {
        Outcome outcome = RUNNER.with("BROMO_CHECK", "1").run("warm_as_new");
        String[] halves = outcome.out().split("---\n", -1);
        assertEquals(new Outcome(0, halves[0] + "---\n" + halves[0], ""), outcome);
        assertTrue(halves[0].contains("bromo: out-of-bounds") && halves[0].contains("not a live VkFence"), halves[0]);
    }

    @Test
    void idleRendererEndsAfterItsTime() {
        assertEquals(SILENT_SUCCESS, RUNNER.run("lingering_ends"));
    }

    @Test
    void privateRendererEndsWithItsProgram() {
        assertEquals(SILENT_SUCCESS, RUNNER.with("BROMO_LINGER", "0").run("private_renderers"));
        assertEquals(SILENT_SUCCESS, RUNNER.with("BROMO_JVM_OPTIONS", "-Xmx1g").run("private_renderers"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"soon", "-1", "1,5", "1e3", ".", "86401", "99999999999999999999999"})
    void wrongLingerIsRefusedByName(String value) {
        Outcome outcome = RUNNER.with("BROMO_LINGER", value).run("found_again");
        assertTrue(outcome.out().contains("BROMO_LINGER is \"" + value + "\""), outcome.toString());
    }

    @Test
    void programThatArrivesAsARendererTimesOutStillRuns() {
        assertEquals(SILENT_SUCCESS, RUNNER.run("arriving_at_the_time_out"));
    }

    @Test
    void programsThatRunAtOnceGetOneRendererEachAndFewStayIdle() {
        assertEquals(SILENT_SUCCESS, RUNNER.run("crowd"));
    }

    @Test
    void programsInSessionsOfTheirOwnLeaveNoRenderers() throws Exception {
        int rounds = Program.FULL_LOAD ? 500 : 20;
        assertEquals(rounds, assertEnded(RUNNER.with("ROUNDS", "" + rounds).run("sessions")));
    }

    @Test
    void runSharesOneRendererAcrossSessionsAndLeavesNone() throws Exception {
        assertEquals(1, assertEnded(RUNNER.with("ROUNDS", "20").underRun().run("sessions")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"setting", "limit", "niceness", "privileges", "job"})
    void programThatDiffersGetsAnotherRenderer(String difference) {
        assertEquals(SILENT_SUCCESS, RUNNER.with("DIFFERENCE", difference).run("different_programs"));
    }

    @Test
    void anotherControlGroupGetsAnotherRenderer() {
        Program apart = Program.of("unshare", "--map-root-user", "--mount");
        assumeTrue(apart.run("true").status() == 0, "this user may not make a mount namespace");
        Program runner = apart.with("DIFFERENCE", "group").and(RUNNER.command().getFirst());
        assertEquals(SILENT_SUCCESS, runner.run("different_programs"));
    }

    @Test
    void anotherCopyOfTheDriverGetsAnotherRenderer(@TempDir Path folder) throws IOException {
        Program runner = RUNNER.with("DIFFERENCE", "build").with("OTHER_MANIFEST", copyOfDriver(folder));
        assertEquals(SILENT_SUCCESS, runner.run("different_programs"));
    }

    @Test
    void anotherUserGetsAnotherRendererAndIsRefusedOnBothSides(@TempDir Path folder) throws IOException {
        assumeTrue(IS_ROOT, "only root can become another user");
        Program runner = RUNNER.with("VK_ICD_FILENAMES", copyOfDriver(folder));
        assertEquals(SILENT_SUCCESS, runner.with("DIFFERENCE", "user").run("different_programs"));
        assertEquals(SILENT_SUCCESS, runner.run("strangers"));
    }

    @Test
    void hostSeesNoChildAndItsPipeClosesWithIt() {
        assertEquals(SILENT_SUCCESS, RUNNER.run("no_trace_in_the_host"));
    }

    /** Waits for the renderers whose IDs a runner has printed, and returns how many there were. */
    private static int assertEnded(Outcome outcome) throws InterruptedException {
        assertEquals(new Outcome(0, outcome.out(), ""), outcome);
        List<String> renderers = outcome.out().lines().distinct().toList();
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
        for (String renderer : renderers) {
            // A process that has ended has no program, even if nobody has waited for it yet.
            while (Files.exists(Path.of("/proc", renderer, "exe"))) {
                assertTrue(System.nanoTime() < end, "renderer " + renderer + " is still running");
                Thread.sleep(10);
            }
        }
        return renderers.size();
    }

    private static String copyOfDriver(Path folder) throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        try (Stream<Path> files = Files.list(Program.MANIFEST.getParent())) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
        return folder.resolve(Program.MANIFEST.getFileName()).toString();
    }
}
