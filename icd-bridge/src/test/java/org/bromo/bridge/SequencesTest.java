package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests device-generated commands over the wire, and under the user's settings. */
class SequencesTest {
    private static final Program HOST = Program.compile("sequences").withShaders();

    @ParameterizedTest
    @ValueSource(strings = {"dispatches", "draws"})
    void soundStreamsRunAndGiveNoFinding(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
        assertEquals(SILENT_SUCCESS, HOST.with("BROMO_CHECK", "1").run(scenario));
    }

    @ParameterizedTest
    @CsvSource({
        "wild_index, the execution set token: the set has no pipeline at index 77; sequence 1",
        "vast_dispatch, maxComputeWorkGroupCount is 65535; sequence 1",
        "wild_vertices, the vertex buffer token: address 0xbad00000000 lies in no live allocation; sequence 1",
        "short_stream, hold 2 of 3 sequences; sequence 2"
    })
    void garbageIsHarmlessAndTheSanitizerNamesIt(String scenario, String finding) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
        Outcome outcome = HOST.with("BROMO_CHECK", "1").run(scenario);
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("out-of-bounds: ", finding + " of stream 1 of submission 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"endless_draw", "endless_empty_draws"})
    void timeoutEndsHugeCounts(String scenario) {
        Outcome outcome = HOST.with("BROMO_TIMEOUT", "0.2").run(scenario);
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("device lost", "BROMO_TIMEOUT=0.2, in shader vertex_main");
    }

    @ParameterizedTest
    @CsvSource({"'', 11", "dynamicGeneratedPipelineLayout, 10", "VK_EXT_device_generated_commands, 00"})
    void featuresCanBeHidden(String hidden, String features) {
        assertEquals(
                new Outcome(0, features, ""), HOST.with("BROMO_HIDE", hidden).run("print_features"));
    }
}
