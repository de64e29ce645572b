package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.junit.jupiter.api.Test;

/** Commands that wait in C behave as if they had gone to Java at once. */
class BacklogTest {
    private static final Program HOST = Program.compile("recording");

    @Test
    void mistakeIsReportedOnceAndUnderItsOwnCommand() {
        HOST.run("mistake")
                .assertRefused("vkEndCommandBuffer", VK_ERROR_UNKNOWN, "vkCmdDispatch", "no compute pipeline");
    }

    @Test
    void resettingThePoolDropsWhatWaits() {
        assertEquals(SILENT_SUCCESS, HOST.run("abandoned_mistake"));
    }

    @Test
    void dataThatCannotFitIsRefusedByJava() {
        HOST.run("oversized_data").assertRefused("vkEndCommandBuffer", VK_ERROR_UNKNOWN, "maxPushConstantsSize");
    }
}
