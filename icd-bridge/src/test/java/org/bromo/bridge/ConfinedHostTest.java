package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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

    @Test
    void rendererThatCannotStartAThreadSaysSo(@TempDir Path folder) throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Outcome outcome =
                DriverCopy.in(folder).serving(HOST).with("BROMO_LINGER", "0").run("no_more_threads_in_the_renderer");
        assumeFalse(outcome.err().contains("no JDK"), "only root can read the JDK");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("device lost", "cannot start a thread");
    }
}
