package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sparse resource shows the memory that is bound to it at the time, and no other. */
class SparseTest {
    private static final Program HOST = Program.compile("sparse").withShaders();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "buffer_blocks_lie_in_their_memory",
                "a_bind_waits_for_its_semaphore",
                "freed_memory_is_unbound",
                "texels_follow_their_memory",
                "an_image_takes_its_memory_back",
                "a_trace_writes_through_to_memory",
                "shaders_learn_what_is_resident"
            })
    void blocksShowTheirMemory(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }

    @Test
    void sanitizerAcceptsResidencyCodes() {
        assertEquals(SILENT_SUCCESS, HOST.with("BROMO_CHECK", "1").run("shaders_learn_what_is_resident"));
    }

    @Test
    void bindOutsideTheMemoryIsRefused() {
        HOST.run("bind_past_the_memory").assertRefused("vkQueueBindSparse", VK_ERROR_UNKNOWN, "allocation of 65536");
    }

    @Test
    void rendererKeepsMappingsForItself() {
        HOST.run("scatter_without_end").assertRefused("vkWaitForFences", VK_ERROR_DEVICE_LOST, "separate pieces");
    }
}
