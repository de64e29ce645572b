package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that the library follows none of the pointers that pipeline libraries and inheritance leave ignored. */
class PartialPipelineTest {
    private static final Program HOST = Program.compile("libraries").withShaders();

    @ParameterizedTest
    @ValueSource(strings = {"four_libraries", "nested_library_that_discards", "primary_that_inherits_nothing"})
    void ignoredPointersMayBeWild(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }
}
