package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests pipeline libraries through the C library, which must follow none of the pointers that Vulkan ignores. */
class PartialPipelineTest {
    private static final Program HOST = Program.compile("libraries").withShaders();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "four_libraries",
                "nested_library_that_discards",
                "primary_that_inherits_nothing",
                "mesh_pipeline"
            })
    void ignoredPointersMayBeWild(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }

    @Test
    void theVertexInputLibraryDecidesWhetherAttributesAreRobust() {
        Program checked = HOST.with("BROMO_CHECK", "1");
        assertEquals(SILENT_SUCCESS, checked.run("robust_input"));
        checked.run("plain_input").assertOneLine("out-of-bounds", "where vertex buffer 0 has 32 bytes");
    }
}
