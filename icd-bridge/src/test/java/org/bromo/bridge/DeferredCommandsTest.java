package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;

/** Commands that wait in a batch behave as if they had gone to the renderer at once. */
class DeferredCommandsTest {
    private static final Program HOST = Program.compile("recording");

    @Test
    void mistakeIsReportedOnceAndUnderItsOwnCommand() {
        HOST.run("mistake")
                .assertRefused("vkEndCommandBuffer", VK_ERROR_UNKNOWN, "vkCmdDispatch", "no compute pipeline");
    }

    @Test
    void mistakeInAnAbandonedRecordingIsPrintedAndSpoilsNoLaterOne() {
        Outcome outcome = HOST.run("abandoned_mistake");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("vkCmdDispatch", "no compute pipeline");
    }

    @Test
    void dataThatCannotFitIsRefusedByName() {
        HOST.run("oversized_data").assertRefused("vkEndCommandBuffer", VK_ERROR_UNKNOWN, "maxPushConstantsSize");
    }
}
