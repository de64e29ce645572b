package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;

import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code BROMO_JVM_OPTIONS}, whose logs and recordings are complete when the program has exited. */
class JvmOptionsTest {
    private static final Program HOST = Program.compile("queries");

    /** HotSpot prints the heap's state as its last act. */
    private static final String LAST_LINES = "(?s).*\\[gc,exit *\\] Heap\n.*\n";

    @TempDir
    private Path folder;

    /** The shell runs the command that follows the host at once, so a file that is completed later comes too late. */
    private Outcome runInFolder(String options, String afterwards) {
        Program shell = Program.of("sh", "-c", "cd \"$0\" && \"$@\" && " + afterwards, folder.toString());
        return HOST.under(shell).with("BROMO_JVM_OPTIONS", options).run("work");
    }

    /** HotSpot returns an error for the first, and ends the process for the others. */
    @ParameterizedTest
    @ValueSource(strings = {"-XX:+NoSuchFlag", "-Xmx1k", "-agentlib:missing"})
    void wrongOptionIsRefusedWithOneLineForEachAttempt(String option) {
        Program host = HOST.with("BROMO_JVM_OPTIONS", option);
        Outcome once = host.run("work");
        once.assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, "BROMO_JVM_OPTIONS", option);
        assertEquals(new Outcome(once.status(), once.out(), once.err().repeat(2)), host.run("try_a_device_then_work"));
    }

    @Test
    void optionsMayChooseACollectorAndSpanLines() {
        Outcome outcome = runInFolder(" -XX:+UseParallelGC\r\n\t-Xlog:gc:file=gc.log\n", "cat gc.log");
        assertTrue(outcome.out().contains("Using Parallel"), outcome.toString());
    }

    @Test
    void logInTheHostsFolderIsComplete() {
        Outcome outcome = runInFolder("-Xlog:async -Xlog:gc,gc+exit:file=gc.log", "cat gc.log");
        assertTrue(outcome.out().contains("Using Serial") && outcome.out().matches(LAST_LINES), outcome.toString());
    }

    @Test
    void logOnTheHostsOutputIsComplete() {
        Outcome outcome = runInFolder("-Xlog:gc+exit", "echo after");
        assertTrue(outcome.out().matches(LAST_LINES + "after\n"), outcome.toString());
    }

    @Test
    void flightRecordingInTheHostsFolderIsComplete() throws IOException {
        Outcome outcome = runInFolder("-XX:StartFlightRecording=filename=own.jfr", "cp own.jfr copy.jfr");
        assertEquals(0, outcome.status(), outcome.toString());
        assertTrue(RecordingFile.readAllEvents(folder.resolve("copy.jfr")).stream()
                .filter(event -> event.getEventType().getName().equals("jdk.ThreadStart"))
                .anyMatch(event -> event.getThread("thread").getJavaName().startsWith("bromo")));
    }
}
