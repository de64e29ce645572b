package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The device works on a copy of imported memory, which a valid program cannot tell from the memory itself. */
class ImportTest {
    private static final Program HOST = Program.compile("imports").withShaders();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "overlapping_submissions",
                "neighbouring_bytes",
                "overlapping_imports",
                "imported_again",
                "read_only_mapping",
                "write_to_a_freed_import_is_dropped",
                "linear_image",
                "through_a_descriptor_beside_an_unused_import"
            })
    void noWriteIsLost(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }
}
