package org.bromo.tools.cts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The options of {@code deqp-runner run} beyond its lists. */
class DeqpRunnerOptionsTest {
    @TempDir
    Path folder;

    private static List<String> lines(FakeSuite.Outcome outcome, String start) {
        return outcome.out().lines().filter(line -> line.startsWith(start)).toList();
    }

    @Test
    void testlogToXmlConvertsTheLogOfEachFailure() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.fail1", "a.fail2", "a.pass");
        String converter = suite.write("convert", "#!/bin/sh\ngrep beginTestCase \"$1\" >\"$2\"\n");
        assertTrue(Path.of(converter).toFile().setExecutable(true));
        String baseline = suite.write("old", "dEQP-VK.a.fail2,Fail\n");

        assertEquals(
                1,
                suite.run("--testlog-to-xml", converter, "--baseline", baseline).status());
        assertEquals(List.of("#beginTestCaseResult a.fail1"), suite.lines("out/dEQP-VK.a.fail1.xml"));
        assertFalse(Files.exists(suite.file("out/dEQP-VK.a.fail2.qpa")));

        suite.run("--testlog-to-xml", converter, "--baseline", baseline, "--save-xfail-logs");
        assertEquals(List.of("#beginTestCaseResult a.fail2"), suite.lines("out/dEQP-VK.a.fail2.xml"));
        assertFalse(Files.exists(suite.file("out/dEQP-VK.a.pass.xml")));
    }

    @Test
    void aMissingConverterIsNamedAndCostsNoResult() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.fail", "a.pass");
        var outcome = suite.run("--testlog-to-xml", "/no/converter");

        assertTrue(lines(outcome, "bromo: --testlog-to-xml").getFirst().contains("/no/converter"), outcome.out());
        assertEquals(List.of("a.fail,Fail", "a.pass,Pass"), suite.results());
    }

    @Test
    void includedTestsAndFractionsNarrowTheCases() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.p1", "a.p2", "a.p3", "a.p4", "b.p5");

        suite.run("-t", "p[13]", "VK.b", "--", "--deqp-log-images=disable");
        assertEquals(List.of("a.p1,Pass", "a.p3,Pass", "b.p5,Pass"), suite.results());
        suite.run("--fraction", "2", "--fraction-start", "2");
        assertEquals(List.of("a.p2,Pass", "a.p4,Pass"), suite.results());
        suite.run("--fraction", "2", "--fraction-start", "3");
        assertEquals(List.of("a.p3,Pass", "b.p5,Pass"), suite.results());
    }

    @Test
    void envSetsVariablesAndMayNameTheDriver() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.other", "a.variables");
        String driver = suite.write("other.json", "{}");

        assertEquals(
                0,
                suite.run("--env", "GREETING=a=b c", "VK_ICD_FILENAMES=" + driver, "*.variables")
                        .status());
        assertEquals(List.of("a.variables,Pass"), suite.results());
        assertEquals(List.of("a=b c"), suite.lines("variables"));
        assertEquals(driver, suite.lines("arguments").getFirst());
        assertEquals(
                2,
                suite.run("--env", "GREETING=hello", "VK_ICD_FILENAMES=" + driver, "--resume", "*.variables")
                        .status());
    }

    @Test
    void aShaderCacheFolderSwitchesTheCacheOn() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.pass");
        suite.run("--shader-cache-dir", suite.file("cache").toString());

        assertEquals(
                List.of(
                        "--deqp-shadercache-filename=" + suite.file("cache/t0.shader_cache"),
                        "--deqp-shadercache-truncate=disable"),
                suite.lines("arguments").stream()
                        .filter(word -> word.contains("shadercache"))
                        .toList());
        assertTrue(Files.isDirectory(suite.file("cache")));
    }

    @Test
    void anotherRendererRunsNothing() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.pass", "info.device");

        var refused = suite.run("--renderer-check", "llvmpipe", "*.pass");
        assertEquals(2, refused.status());
        assertTrue(refused.err().contains("the device is Stand-in (CPU)"), refused.err());
        assertEquals(List.of("info.device"), suite.lines("started"));
        assertEquals(
                0,
                suite.run("--renderer-check", "^Stand", "--version-check", "4.6", "--extensions-check", "gl.txt")
                        .status());
    }

    @Test
    void groupsHaveTheirSizeAndSingleThreadedCasesComeLast() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.p1", "a.p2", "a.p3", "a.p4");
        var outcome = suite.run("-v", "--tests-per-group", "2", "--single-thread", suite.write("alone", "p1$\n"));

        assertEquals(
                List.of("Batch of 2 from dEQP-VK.a.p2", "Batch of 1 from dEQP-VK.a.p4", "Batch of 1 from dEQP-VK.a.p1"),
                lines(outcome, "Batch"));
        assertEquals(
                4,
                lines(suite.run("-v", "--jobs", "2", "--min-tests-per-group", "1"), "Batch")
                        .size());
        assertEquals(
                2,
                lines(suite.run("-v", "--jobs", "2", "--min-tests-per-group", "0"), "Batch")
                        .size());
    }

    @Test
    void maxFailsStopsARunThatCanBeResumed() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.fail1", "a.fail2", "a.fail3", "a.pass");

        assertEquals(1, suite.run("--max-fails", "2", "--tests-per-group", "3").status());
        assertEquals(List.of("a.fail1,Fail", "a.fail2,Fail"), suite.results());
        suite.run("--resume");
        assertEquals(List.of("a.fail1,Fail", "a.fail2,Fail", "a.fail3,Fail", "a.pass,Pass"), suite.results());
    }

    @Test
    void theSummaryHasItsLimitAndLinesHaveTheirTime() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.fail1", "a.fail2", "a.pass");
        var outcome = suite.run("--summary-limit", "1", "-vv", "--timestamp", "ms");

        assertEquals(List.of("  dEQP-VK.a.fail1,Fail"), lines(outcome, "  dEQP-VK"));
        assertTrue(
                outcome.out().matches("(?s).*T\\d\\d:\\d\\d:\\d\\d\\.\\d{3}[+-]\\S+ Pass dEQP-VK.a.pass.*"),
                outcome.out());
        assertEquals(2, lines(suite.run("--summary-limit", "0"), "  dEQP-VK").size());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--fraction=0",
                "--tests-per-group=0",
                "--max-fails=-1",
                "--env=NAME",
                "--env==1",
                "-t=(",
                "-t=none",
                "--renderer-check=(",
                "--timestamp=h"
            })
    void aWrongValueGetsOneLine(String option) throws IOException {
        var outcome = FakeSuite.of(folder, "a.pass").run(option);

        assertEquals(2, outcome.status());
        assertTrue(outcome.err().matches("bromo: .*\n"), outcome.err());
    }
}
