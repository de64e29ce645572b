package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory, semaphores and fences pass between devices and processes as file descriptors. */
class SharingTest {
    private static final Program HOST = Program.compile("sharing");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "between_two_processes",
                "memory_outlives_its_exporter",
                "another_process_sees_a_reset",
                "temporary_import_ends_at_a_reset",
                "nothing_is_left_open",
                "descriptors_run_out"
            })
    void bothSidesSeeOneObject(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }

    @Test
    void eachWrongDescriptorIsRefusedWithALine() {
        Outcome outcome = HOST.run("wrong_descriptors_are_refused");
        assertEquals(0, outcome.status(), outcome.toString());
        assertEquals(
                8,
                outcome.err()
                        .lines()
                        .filter(line -> line.contains("file descriptor"))
                        .count(),
                outcome.err());
    }
}
