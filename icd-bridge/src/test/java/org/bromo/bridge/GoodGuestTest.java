package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JVM inside a C program leaves that program as it was. */
class GoodGuestTest {
    private static final Program HOST = Program.compile("guest").withShaders();
    private static final Program WITH_SAFEPOINTS =
            HOST.with("BROMO_JVM_OPTIONS", "-Xbatch -XX:+SafepointALot -XX:GuaranteedSafepointInterval=1");
    private static final Path LIBJSIG = Path.of(System.getProperty("java.home"), "lib/libjsig.so");
    private static final int OWN_STATUS = 7;
    private static final Outcome SEGFAULT = new Outcome(128 + 11, "", "");

    @Test
    void mainThreadKeepsItsWholeStack() {
        Program shell = Program.of("sh", "-c", "ulimit -s 8192 && exec \"$0\" deep_stack");
        assertEquals(SILENT_SUCCESS, shell.run(HOST.command().getFirst()));
    }

    @Test
    void exitKeepsItsStatusAndLaterHandlersCanJoinThreadsAndCleanUp() {
        assertEquals(
                new Outcome(OWN_STATUS, "cleaned up\n", ""),
                HOST.with("BROMO_JVM_OPTIONS", "-Xmn1m").run("exit_while_busy"));
    }

    @Test
    void signalHandlerCanExitDuringAnEndlessWait() {
        assertEquals(new Outcome(OWN_STATUS, "", ""), HOST.run("exit_from_signal_during_wait"));
    }

    @Test
    void hostsOwnSegfaultStaysASegfault() {
        assertEquals(SEGFAULT, HOST.run("segfault"));
        assertEquals(SEGFAULT, HOST.preloading(LIBJSIG).run("segfault"));
        assertEquals(SEGFAULT, HOST.underRun().run("segfault"));
    }

    @Test
    void handlerInstalledEarlierSeesOnlyTheHostsFaults() {
        assertEquals(SILENT_SUCCESS, WITH_SAFEPOINTS.run("earlier_handler"));
        assertEquals(SILENT_SUCCESS, WITH_SAFEPOINTS.preloading(LIBJSIG).run("earlier_handler"));
    }

    @Test
    void handlerInstalledLaterSeesOnlyTheHostsFaults() {
        assertEquals(SILENT_SUCCESS, WITH_SAFEPOINTS.run("later_handler"));
        assertEquals(SILENT_SUCCESS, WITH_SAFEPOINTS.preloading(LIBJSIG).run("later_handler"));
    }

    @Test
    void handlersCanBeChainedAndRestored() {
        assertEquals(new Outcome(0, "chained\n", ""), HOST.run("swapped_handlers"));
    }

    @Test
    void handlerCanBeSwappedDuringASubmissionUnderRun() {
        String scenario = "swapped_during_a_submission";
        assertEquals(new Outcome(0, "chained\n", ""), WITH_SAFEPOINTS.underRun().run(scenario));
        assertNotEquals(0, WITH_SAFEPOINTS.run(scenario).status());
    }

    @Test
    void runLeavesTheSignalsOfAProgramThatIsAJvmAlone() {
        Program java = Program.of(System.getProperty("java.home") + "/bin/java", "-Xcheck:jni")
                .and("-XX:+UnlockDiagnosticVMOptions", "-XX:+SafepointALot", "-XX:GuaranteedSafepointInterval=1");
        assertEquals(java.run("--version"), java.underRun().run("--version"));
    }

    @Test
    void signalsLocaleLimitsAndEnvironmentStayAsTheyWere() {
        assertEquals(SILENT_SUCCESS, HOST.with("LANG", "C.UTF-8").run("unchanged_process"));
        assertEquals(SILENT_SUCCESS, HOST.underRun().run("unchanged_process"));
    }

    /** HotSpot refuses the flag if it reads it with a decimal comma. */
    @ParameterizedTest
    @ValueSource(strings = {"comma_in_the_process", "comma_in_the_thread"})
    void hostsLocaleNeitherReachesTheJvmNorChangesForAMoment(String scenario, @TempDir Path folder) throws IOException {
        Path characters =
                Files.writeString(folder.resolve("characters"), "CHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
        Path numbers = Files.writeString(folder.resolve("numbers"), """
                LC_NUMERIC
                decimal_point ","
                thousands_sep "."
                grouping 3
                END LC_NUMERIC
                """);
        // It warns of the categories that are left out, and the host checks that the locale was made.
        Program.of("localedef", "-c", "-f", characters.toString(), "-i", numbers.toString())
                .run(folder.resolve("comma").toString());
        Program host = HOST.with("LOCPATH", folder.toString()).with("BROMO_JVM_OPTIONS", "-XX:MaxRAMPercentage=12.5");
        assertEquals(SILENT_SUCCESS, host.run(scenario));
    }

    @Test
    void noDriverThreadTakesASignalThatTheHostWaitsFor() {
        assertEquals(SILENT_SUCCESS, HOST.run("waits_for_signal"));
    }

    @Test
    void threadWithASmallStackCanCall() {
        assertEquals(SILENT_SUCCESS, HOST.run("small_stack"));
    }

    @Test
    void fiberCanCall() {
        assertEquals(SILENT_SUCCESS, HOST.run("fiber"));
    }

    @Test
    void threadsLeaveTheJvmWhenTheyEnd(@TempDir Path folder) throws IOException {
        Path log = folder.resolve("threads");
        assertEquals(
                SILENT_SUCCESS,
                HOST.with("BROMO_JVM_OPTIONS", "-Xlog:os+thread:file=" + log).run("short_lived_threads"));
        long detached = Files.readAllLines(log).stream()
                .filter(line -> line.contains("JavaThread detaching"))
                .count();
        assertTrue(detached >= 200, detached + " of 200 threads were detached");
    }

    @Test
    void driverWorksAgainAfterTheLoaderHasClosedIt() {
        assertEquals(SILENT_SUCCESS, HOST.run("reopened"));
    }

    @Test
    void forkedChildLosesTheDeviceAndTheParentKeepsIt() {
        Outcome outcome = HOST.run("forked");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("forked");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xnonsense", "-Xmx1k", "-XX:+UseG1GC"})
    void optionsMeantForOtherJvmsAreIgnored(String option) {
        Program host = HOST.with("JAVA_TOOL_OPTIONS", option)
                .with("_JAVA_OPTIONS", option)
                .with("JDK_JAVA_OPTIONS", option);
        assertEquals(SILENT_SUCCESS, host.run("work"));
    }

    @Test
    void jvmFitsALimitedAddressSpace() {
        assertEquals(SILENT_SUCCESS, HOST.run("little_address_space"));
    }

    @Test
    void tooSmallAnAddressSpaceIsAnErrorAndNotAnExit() {
        HOST.run("too_little_address_space")
                .assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, "ulimit -v");
    }

    @Test
    void noFileIsMade() {
        assertEquals(SILENT_SUCCESS, HOST.run("no_files"));
    }
}
