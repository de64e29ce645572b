package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every advertised size works up to its last element. {@code -Dbromo.load.full=true} adds those of 2 GiB. */
class LimitsTest {
    private static final Program BUFFER_ENDS =
            Program.compile("buffer_ends", "-O1").withShaders();
    private static final Program IMAGE_ENDS = Program.compile("image_ends").withShaders();
    private static final Program COUNTS = Program.compile("counts").withShaders();

    @ParameterizedTest
    @ValueSource(strings = {"shaders", "vertices", "indices_and_arguments", "feedback", "transfers"})
    void importedBufferWorksUpToBothEndsAndNoAccessPassesThem(String scenario) {
        assertEquals(SILENT_SUCCESS, BUFFER_ENDS.run(scenario));
        if (Program.FULL_LOAD) {
            assertEquals(SILENT_SUCCESS, BUFFER_ENDS.with("LARGEST", "1").run(scenario));
        }
    }

    /** A shape is a width, a height, a depth, layers and samples. */
    @ParameterizedTest
    @ValueSource(strings = {"16384 2 1 1 1", "2 16384 1 1 1", "2 2 2048 1 1", "2 2 1 2048 1", "16384 2 1 1 8"})
    void lastTexelAlongEachAxisWorks(String shape) {
        assertEquals(SILENT_SUCCESS, IMAGE_ENDS.run(shape.split(" ")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"16384 16384 1 1 1", "2048 2048 64 1 1", "512 256 1 2048 1", "8192 4096 1 1 8"})
    @EnabledIfSystemProperty(named = "bromo.load.full", matches = "true")
    void lastTexelOfTwoGibibytesWorks(String shape) {
        assertEquals(SILENT_SUCCESS, IMAGE_ENDS.run(shape.split(" ")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"workgroups", "allocations"})
    void lastThatALimitCountsWorks(String scenario) {
        assertEquals(SILENT_SUCCESS, COUNTS.run(scenario));
    }

    @ParameterizedTest
    @ValueSource(strings = {"samplers", "heap"})
    @EnabledIfSystemProperty(named = "bromo.load.full", matches = "true")
    void largestCountsCanBeReached(String scenario) {
        assertEquals(SILENT_SUCCESS, COUNTS.run(scenario));
    }
}
