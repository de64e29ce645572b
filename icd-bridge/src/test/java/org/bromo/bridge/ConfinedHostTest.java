package org.bromo.bridge;

import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program that cannot start a process gets a result, and one line that names the cause. */
class ConfinedHostTest {
    private static final Program HOST = Program.compile("confined");

    @ParameterizedTest
    @CsvSource({
        "no_clone, Operation not permitted",
        "no_execve, Operation not permitted",
        "no_socket, Operation not permitted",
        "no_more_processes, Resource temporarily unavailable"
    })
    void deviceIsRefused(String scenario, String cause) {
        HOST.run(scenario)
                .assertRefused("vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED, "cannot start the renderer", cause);
    }
}
