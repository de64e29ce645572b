package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests acceleration structures and ray queries over the wire, and under the user's settings. */
class RaysTest {
    private static final Program HOST = Program.compile("rays").withShaders();

    @Test
    void structuresSurviveSerialisationAndHaveTheSameBytesOnAnyThreads() {
        Outcome outcome = HOST.with("BROMO_THREADS", "1").run("moves");
        assertEquals(new Outcome(0, outcome.out(), ""), outcome);
        assertEquals(
                outcome,
                HOST.with("BROMO_THREADS", "5").with("BROMO_CHECK", "1").run("moves"));
    }

    @Test
    void aCompactedStructureOfMostlyInactiveInstancesCanBeUpdated() {
        assertEquals(Outcome.SILENT_SUCCESS, HOST.with("BROMO_CHECK", "1").run("compacted_update"));
    }

    @Test
    void theSanitizerKnowsThatSerialisedDataIsWritten() {
        assertEquals(Outcome.SILENT_SUCCESS, HOST.with("BROMO_CHECK", "1").run("shader_reads_data"));
    }

    @ParameterizedTest
    @CsvSource({
        "foreign_data, out-of-bounds, the data is not from this build of Bromo; in the whole of structure command 1",
        "wild_vertices, out-of-bounds, vkCmdBuildAccelerationStructuresKHR: a vertex of triangle 0 lies in no live",
        "wild_reference, out-of-bounds, instance 1 refers to no bottom-level structure that has been built",
        "wild_scene, out-of-bounds, a ray's acceleration structure lies in no live memory",
        "bottom_as_scene, out-of-bounds, is no top-level structure",
        "freed_bottom, out-of-bounds, meets an instance whose acceleration structure lies in no live memory",
        "overwritten, out-of-bounds, has been overwritten",
        "nan_ray, undefined, is infinite or NaN",
        "absent_hit, undefined, is asked about its committed hit",
        "absent_candidate, undefined, its candidate is no triangle",
        "uninitialised_query, uninitialised, is read before it is written"
    })
    void aMistakeIsHarmlessAndTheSanitizerNamesIt(String scenario, String category, String finding) {
        Outcome outcome = HOST.with("BROMO_CHECK", "1").run(scenario);
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine(category + ": ", finding);
    }

    @Test
    void aStructureThatDoesNotFitLosesTheDevice() {
        Outcome outcome = HOST.run("small_destination");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("an acceleration structure has ", " bytes, and needs ");
    }

    @Test
    void timeoutEndsALongTraversal() {
        Outcome outcome = HOST.with("BROMO_TIMEOUT", "1").run("endless_ray");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("device lost", "BROMO_TIMEOUT=1, in the traversal of a ray");
    }
}
