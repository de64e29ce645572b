package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With nothing but the manifest, debuggers and sanitizers report a host's own faults, and no others. */
class DebuggingToolsTest {
    private static final Program PLAIN = build("plain");
    private static final Program ADDRESS = build("address", "-fsanitize=address");
    private static final Program THREAD = build("thread", "-fsanitize=thread");
    private static final Program VALGRIND =
            PLAIN.under(Program.of("valgrind", "--quiet", "--leak-check=full", "--error-exitcode=1")
                    .and("--trace-children=yes", "--vgdb=no"));
    private static final Program GDB = PLAIN.under(Program.of("gdb", "-nx", "-batch", "-ex", "run", "--args"));

    /** Each run starts a renderer, since a tool watches that step too. */
    private static Program build(String name, String... options) {
        Path built = Path.of(Program.compile("sanitized", options).command().getFirst());
        Path own = built.resolveSibling(built.getFileName() + "-" + name);
        assertTrue(built.toFile().renameTo(own.toFile()));
        return Program.of(own.toString()).withShaders().with("BROMO_LINGER", "0");
    }

    /** The host makes a mistake on purpose, for its messenger to hear of. */
    private static void assertSilent(Outcome outcome) {
        String others = outcome.err().replaceAll("(?m)^bromo: vkGetFenceStatus: .*\n", "");
        assertEquals(SILENT_SUCCESS, new Outcome(outcome.status(), outcome.out(), others));
    }

    private static void assertReported(Outcome outcome, String report, String function) {
        assertNotEquals(0, outcome.status());
        assertTrue(outcome.err().contains(report) && outcome.err().contains(" " + function + " "), outcome.toString());
        assertFalse(outcome.err().contains("libvulkan_bromo"), outcome.toString());
    }

    @Test
    void addressAndLeakSanitizersAreSilent() {
        assertSilent(ADDRESS.run("healthy"));
    }

    @ParameterizedTest
    @CsvSource({"leak, detected memory leaks", "overflow, heap-buffer-overflow", "segfault, SEGV on unknown address"})
    void addressSanitizerReportsTheHostsOwnFault(String scenario, String report) {
        assertReported(ADDRESS.without("BROMO_LINGER").run(scenario), report, scenario);
    }

    @Test
    void threadSanitizerReportsOnlyTheHostsOwnRace() {
        assertSilent(THREAD.run("healthy"));
        assertReported(THREAD.run("race"), "data race", "race");
    }

    @Test
    void valgrindReportsOnlyTheHostsOwnLeak() {
        assertSilent(VALGRIND.run("healthy"));
        assertReported(VALGRIND.run("leak"), "definitely lost", "leak");
    }

    @Test
    void gdbStopsOnlyAtTheHostsOwnFault() {
        Outcome healthy = GDB.run("healthy");
        assertTrue(healthy.out().endsWith("exited normally]\n"), healthy.toString());
        Outcome crash = GDB.run("segfault");
        assertTrue(crash.out().matches("(?s).*signal SIGSEGV.* in segfault \\(\\).*"), crash.toString());
    }
}
