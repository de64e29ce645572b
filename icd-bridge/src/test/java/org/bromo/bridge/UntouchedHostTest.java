package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The driver leaves a program's signals, limits and end as they would be without it. */
class UntouchedHostTest {
    private static final Program HOST = Program.compile("untouched").withShaders();
    private static final int OWN_STATUS = 7;

    @Test
    void noJvmIsMappedAndSignalsLocaleLimitsAndEnvironmentStayAsTheyWere() {
        assertEquals(
                SILENT_SUCCESS,
                HOST.with("LANG", "C.UTF-8").with("BROMO_LINGER", "0").run("unchanged_process"));
        assertEquals(SILENT_SUCCESS, HOST.underRun().run("unchanged_process"));
    }

    @ParameterizedTest
    @CsvSource({"exit_while_busy, cleaned up", "device_in_destructor, cleaned up", "first_device_at_exit, drawn"})
    void exitKeepsItsStatusAndItsHandlersCanUseDevices(String scenario, String said) {
        Outcome expected = new Outcome(OWN_STATUS, said + "\n", "");
        assertEquals(expected, HOST.run(scenario));
        // With this variable the host waits for its renderer's end.
        assertEquals(expected, HOST.with("BROMO_JVM_OPTIONS", "-Xmn1m").run(scenario));
    }

    @Test
    void signalHandlerCanExitDuringAnEndlessWait() {
        assertEquals(new Outcome(OWN_STATUS, "", ""), HOST.run("exit_from_signal_during_wait"));
    }

    @Test
    void hostsOwnSegfaultStaysASegfault() {
        Outcome segfault = new Outcome(128 + 11, "", "");
        assertEquals(segfault, HOST.run("segfault"));
        assertEquals(segfault, HOST.underRun().run("segfault"));
    }

    @Test
    void noDriverThreadTakesASignalThatTheHostWaitsFor() {
        assertEquals(SILENT_SUCCESS, HOST.run("waits_for_signal"));
    }

    @Test
    void noFileIsMade() {
        assertEquals(SILENT_SUCCESS, HOST.with("BROMO_LINGER", "0").run("no_files"));
    }
}
