package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to a program or to its renderer costs at worst that program its device. */
class IsolationTest {
    private static final Program RUNNER = Program.compile("isolation").withShaders();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "killed_in_an_endless_shader",
                "killed_at_any_point",
                "renderer_of_a_lost_device_ends",
                "children_outlive_the_host",
                "garbage_in_the_shared_memory"
            })
    void otherProgramsNoticeNothing(String scenario) {
        assertEquals(SILENT_SUCCESS, RUNNER.run(scenario));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "renderer_killed_between_devices",
                "child_runs_destructors_and_makes_its_own",
                "raw_child_cannot_write",
                "opens_a_file_in_the_place_of_stderr",
                "closes_standard_streams"
            })
    void programLosesNothing(String scenario) {
        assertEquals(SILENT_SUCCESS, RUNNER.run(scenario));
    }

    @ParameterizedTest
    @CsvSource({"renderer_killed, renderer process was killed", "closes_all_descriptors, file descriptors"})
    void deviceIsLostWithOneLineAndANewOneWorks(String scenario, String cause) {
        Outcome outcome = RUNNER.run(scenario);
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("device lost", cause);
    }
}
