package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A host that is built with AddressSanitizer and LeakSanitizer hears of its own faults, and of no others. */
class SanitizerTest {
    private static final Program HOST =
            Program.compile("sanitized", "-fsanitize=address").withShaders();

    @Test
    void healthyHostIsSilentUnderRun() {
        assertEquals(SILENT_SUCCESS, HOST.underRun().run("many_draws"));
    }

    @Test
    void hostMayHaveItsOwnSuppressions(@TempDir Path folder) throws IOException {
        Path own = Files.writeString(folder.resolve("own.supp"), "leak:^leak$\n");
        assertEquals(
                SILENT_SUCCESS,
                HOST.with("LSAN_OPTIONS", "suppressions='" + own + "'")
                        .underRun()
                        .run("leak"));
    }

    @Test
    void bareManifestNeedsOnlyTheDocumentedOptions() {
        String options = "intercept_tls_get_addr=0:print_suppressions=0:suppressions='"
                + Program.MANIFEST.resolveSibling("lsan.supp") + "'";
        assertEquals(SILENT_SUCCESS, HOST.with("LSAN_OPTIONS", options).run("many_draws"));
    }

    @ParameterizedTest
    @CsvSource({"leak, detected memory leaks", "overflow, heap-buffer-overflow", "segfault, SEGV on unknown address"})
    void hostsOwnFaultIsReported(String scenario, String report) {
        Outcome outcome = HOST.underRun().run(scenario);
        assertNotEquals(0, outcome.status());
        assertTrue(outcome.err().contains(report) && outcome.err().contains(" in " + scenario), outcome.toString());
        assertFalse(outcome.err().contains("libjvm"), outcome.toString());
    }
}
