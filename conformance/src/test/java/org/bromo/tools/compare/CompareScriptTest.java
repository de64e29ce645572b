package org.bromo.tools.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.bromo.tools.endtoend.Host;
import org.bromo.tools.endtoend.Host.Outcome;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bromo compare} on a script, against lavapipe. */
class CompareScriptTest {
    private static final Host HOST = new Host("BROMO_SUBGROUP_SIZE", "64");
    private static final Path STRAY_STORE = Host.resource("compare/stray_store.amber");

    @TempDir
    private Path folder;

    private Path page;

    @BeforeEach
    void namePage() {
        page = folder.resolve("report.html");
    }

    @AfterAll
    static void closeHost() throws IOException {
        HOST.close();
    }

    private Path manifest(Object library) throws IOException {
        return Files.writeString(folder.resolve("other.json"), """
                {"file_format_version": "1.0.0", "ICD": {"library_path": "%s", "api_version": "1.3.0"}}
                """.formatted(library));
    }

    private Path frailDriver() throws Exception {
        String source = Host.resource("compare/frail_driver.c").toString();
        Process compiler = new ProcessBuilder("gcc", "-shared", "-fPIC", source, "-o", "libfrail.so", "-ldl")
                .directory(folder.toFile())
                .start();
        assertEquals(0, compiler.waitFor());
        return manifest("./libfrail.so");
    }

    private static void assertHolds(String text, String... parts) {
        Stream.of(parts).forEach(part -> assertTrue(text.contains(part), part + " in " + text));
    }

    @Test
    void aCrashOfTheOtherDriverIsAResultAndTheStrayStoreIsNamed() throws Exception {
        Outcome outcome = HOST.run("compare", STRAY_STORE, "--against", frailDriver(), "-o", page);
        assertEquals(1, outcome.status(), outcome.output());
        String[] facts = {
            "crashed with SIGSEGV in libfrail.so during line 19 (RUN job 1 1 1)",
            "Verdict: the program relies on undefined behaviour, here:",
            "out-of-bounds",
            "stray_store.amber:8"
        };
        assertHolds(outcome.output(), facts);
        String html = Files.readString(page);
        assertHolds(html, facts);
        assertHolds(html, "<mark data-line=\"8\">", "&lt;script>alert(");
        assertFalse(html.contains("<script>alert("));
    }

    @Test
    void theFirstCommandThatDiffersIsExplainedAndALaterFaultIsNotBlamed() throws IOException {
        Path script = Host.resource("compare/subgroup_size.amber");
        Outcome outcome = HOST.run("compare", script, "--against", manifest("libvulkan_lvp.so"), "-o", page);
        assertEquals(1, outcome.status(), outcome.output());
        assertHolds(
                outcome.output(),
                "first differ after line 35 (RUN draw DRAW_RECT POS 10 4 SIZE 2 3)",
                "frame: 6 of 256 pixels differ, 6 beyond the tolerance; the worst is pixel 10,4",
                "that depends on no fault that was found",
                "the order of atomics");
        assertHolds(
                Files.readString(page), "How Bromo came to pixel 10,4 of frame", "share = 1", "subgroup_size.amber:17");
    }

    private Outcome compare(String script) throws IOException {
        return HOST.run(
                "compare", Host.resource("compare/" + script), "--against", manifest("libvulkan_lvp.so"), "-o", page);
    }

    @Test
    void faultsThatDoNotReachTheDifferingValueAreNotBlamed() throws IOException {
        Outcome outcome = compare("unrelated_faults.amber");
        assertEquals(1, outcome.status(), outcome.output());
        assertHolds(outcome.output(), "(RUN second 1 1 1)", "size: 1 of 1 elements", "depends on no fault");
    }

    @Test
    void ofTheFaultsThatReachOneBufferOnlyThatOfTheDifferingBytesIsBlamed() throws IOException {
        Outcome outcome = compare("one_buffer.amber");
        assertHolds(outcome.output(), "data: 1 of 4 elements", "Verdict: the program relies on", "one_buffer.amber:11");
        for (int line : new int[] {9, 16, 17}) {
            assertFalse(outcome.output().contains("one_buffer.amber:" + line), outcome.output());
            assertHolds(Files.readString(page), "one_buffer.amber:" + line + ": ");
        }
    }

    @Test
    void anOverflowThatDiffersIsPutDownToTheNanThatALaterDrawMakesOfIt() throws IOException {
        assertHolds(
                compare("overflow.amber").output(),
                "(RUN lit DRAW_RECT",
                "Verdict: the program relies on",
                "overflow.amber:7: 100000.0 overflows",
                "pipeline 'shown'");
    }

    @Test
    void aFaultThatWasFirstFoundInAHarmlessDrawIsBlamedWhereItShows() throws IOException {
        Outcome outcome = compare("repeated_fault.amber");
        assertEquals(1, outcome.status(), outcome.output());
        assertHolds(outcome.output(), "(RUN shown DRAW_RECT", "Verdict: the program relies on", "pow(-0.5, 2.0)");
    }

    @Test
    void pixelsOnATexelBoundaryAreCalledThatAndAFailedExpectationIsMentioned() throws IOException {
        Outcome outcome = compare("boundary.amber");
        assertEquals(0, outcome.status(), outcome.output());
        assertHolds(
                outcome.output(),
                "16 on edges or texel boundaries",
                "fails on both drivers",
                "where Vulkan allows either result, but an EXPECT fails");
    }

    @Test
    void driversThatAgreeAreIdentical() throws IOException {
        Path script = Host.resource("scripts/top_left_edges_own_their_pixels.amber");
        Outcome outcome = HOST.run("compare", script, "--against", manifest("libvulkan_lvp.so"), "-o", page);
        assertEquals(0, outcome.status(), outcome.output());
        assertTrue(outcome.output().endsWith("Verdict: identical"), outcome.output());
    }

    @Test
    void aDriverThatCannotStartIsBadInput() throws IOException {
        HOST.run("compare", STRAY_STORE, "--against", manifest("./missing.so"), "-o", page)
                .assertOneLine(2, "cannot start the driver", "other.json");
        assertFalse(Files.exists(page));
    }
}
