package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK10.VK_ERROR_EXTENSION_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A descriptor in a buffer leads to what it was made for, and any other bytes act as a null descriptor. */
class DescriptorBufferTest {
    private static final Program HOST = Program.compile("descriptor_buffers").withShaders();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "every_type_is_read",
                "a_draw_reads_its_own_bind_point",
                "accesses_stay_in_their_range",
                "garbage_is_null",
                "another_type_is_null",
                "flipped_bits_do_no_harm",
                "stale_descriptors_are_null",
                "a_set_of_the_other_kind_is_empty",
                "the_device_writes_descriptors",
                "descriptors_and_data_may_be_imported",
                "texel_buffers_know_what_is_resident",
                "a_million_descriptors_need_no_renderer",
                "a_reused_renderer_gives_the_same_bytes"
            })
    void shadersCheckWhatTheyRead(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }

    @Test
    void sanitizerAcceptsGoodDescriptors() {
        assertEquals(SILENT_SUCCESS, HOST.with("BROMO_CHECK", "1").run("every_type_is_read"));
    }

    @Test
    void sanitizerNamesEachBindingWithGarbage() {
        String findings = HOST.with("BROMO_CHECK", "1").run("read_garbage_once").err();
        for (String name : new String[] {"buffers", "texels", "counters", "pictures", "textures", "images"}) {
            assertTrue(
                    findings.contains("'" + name
                            + "' (set 1, binding 1) goes through a descriptor that is stale or was never valid"),
                    findings);
        }
    }

    @Test
    void offsetInAnUnboundBufferIsRefused() {
        HOST.run("name_an_unbound_buffer").assertRefused("vkEndCommandBuffer", VK_ERROR_UNKNOWN, "bound at index 1");
    }

    @Test
    void extensionCanBeHidden() {
        assertEquals(
                "vkCreateDevice " + VK_ERROR_EXTENSION_NOT_PRESENT + "\n",
                HOST.with("BROMO_HIDE", "VK_EXT_descriptor_buffer")
                        .run("every_type_is_read")
                        .out());
    }
}
