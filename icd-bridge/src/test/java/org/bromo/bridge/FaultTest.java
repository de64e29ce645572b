package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The host lives through what its shaders do wrong, and through what it does while they run. */
class FaultTest {
    private static final Program HOST = Program.compile("faults").withShaders();
    private static final Program DRASTIC = Program.compile("drastic").withShaders();
    private static final Outcome OWN_EXIT = new Outcome(7, "", "");

    /** The endless loop of endless.comp lies between two finite ones. */
    @ParameterizedTest
    @CsvSource({
        "endless_dispatch, 'compute_main, in the loop at endless.comp:8'",
        "endless_draw, 'fragment_main, in the loop at endless.frag:6'",
        "vast_dispatch, compute_main"
    })
    void timeoutLosesOnlyThatDeviceAndNamesThePlace(String scenario, String place) {
        Outcome outcome = HOST.with("BROMO_TIMEOUT", "0.2").run(scenario);
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("device lost", "BROMO_TIMEOUT=0.2, in shader " + place);
    }

    @Test
    void waitingForTheHostDoesNotCountTowardsTheTimeout() {
        assertEquals(SILENT_SUCCESS, HOST.with("BROMO_TIMEOUT", "2").run("long_wait"));
    }

    @Test
    void endlessShaderLetsTheProgramExitOrBeInterrupted() {
        assertEquals(OWN_EXIT, HOST.run("exit_while_spinning"));
        assertEquals(new Outcome(128 + 2, "", ""), HOST.run("interrupt_while_spinning"));
    }

    @Test
    void endlessShaderEndsWithItsDevice() {
        assertEquals(SILENT_SUCCESS, HOST.run("destroy_while_spinning"));
    }

    @Test
    void freedMemoryStaleDescriptorsAndWildAddressesReadZeroAndTakeNoWrites() {
        assertEquals(SILENT_SUCCESS, HOST.run("stray_accesses"));
    }

    @Test
    void whatARunningShaderUsesCanBeFreed() {
        assertEquals(SILENT_SUCCESS, HOST.run("free_while_spinning"));
        assertEquals(SILENT_SUCCESS, HOST.run("overwrite_and_free_while_spinning"));
    }

    @Test
    void damagedPipelineCacheIsIgnored() {
        assertEquals(SILENT_SUCCESS, HOST.run("damaged_pipeline_cache"));
    }

    /** Not even root can write in /proc. */
    @ParameterizedTest
    @ValueSource(strings = {"/proc", "/no/such/folder"})
    void homeAndTemporaryFoldersAreNotNeeded(String folder) {
        Program host = HOST.with("HOME", folder).with("TMPDIR", folder).with("XDG_CACHE_HOME", folder);
        assertEquals(SILENT_SUCCESS, host.run("draw_once"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit_while_rendering", "fork_while_rendering", "close_while_rendering"})
    void otherThreadsMayBeRenderingAndCreatingPipelines(String scenario) {
        assertEquals(OWN_EXIT, DRASTIC.run(scenario));
    }
}
