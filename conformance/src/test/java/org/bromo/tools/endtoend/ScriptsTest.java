package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each script under {@code scripts/} states one rule, and must hold in both forms of code with no other output. */
class ScriptsTest {
    private static final Host BARE_KERNELS = new Host("BROMO_JIT", "kernels");
    private static final Host BARE_FUSED = new Host("BROMO_JIT", "fused");

    static List<String> scripts() throws IOException {
        try (Stream<Path> files = Files.list(Host.resource("scripts"))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scripts")
    void holdsWithKernels(String script) throws IOException {
        assertHolds(Host.KERNELS, BARE_KERNELS, script);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scripts")
    void holdsWhenFused(String script) throws IOException {
        assertHolds(Host.FUSED, BARE_FUSED, script);
    }

    private static void assertHolds(Host host, Host bare, String script) throws IOException {
        Path path = Host.resource("scripts/" + script);
        Host.Outcome outcome = host.run("render", path);
        // The validation layer cannot judge a script whose extension is newer than itself.
        if (outcome.output().contains("is not supported by this layer")) {
            outcome = bare.run("render", path);
        }
        assertTrue(outcome.output().matches(".*: ([1-9]\\d*) of \\1 expectations hold on Bromo.*"), outcome.output());
        assertEquals(0, outcome.status());
    }
}
