package org.bromo.tools.cts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.bromo.tools.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class CtsCommandTest {
    @TempDir
    Path folder;

    @Test
    void aCrashCostsOneCaseAndAFlakeIsNoFailure() throws IOException {
        FakeSuite suite = FakeSuite.of(
                folder,
                "a.pass",
                "a.flake",
                "a.crash",
                "a.skip",
                "a.lost",
                "a.warn",
                "b.dies_later",
                "b.long_message",
                "b.pass");

        assertEquals(1, suite.run().status());
        assertEquals(
                List.of(
                        "a.crash,Crash",
                        "a.flake,Flake",
                        "a.lost,Crash",
                        "a.pass,Pass",
                        "a.skip,Skip",
                        "a.warn,Warn",
                        "b.dies_later,Crash",
                        "b.long_message,Fail",
                        "b.pass,Pass"),
                suite.results());
        assertEquals(
                List.of("a.crash,Crash", "a.lost,Crash", "b.dies_later,Crash", "b.long_message,Fail"),
                suite.lines("out/failures.csv"));
        assertEquals(1, Collections.frequency(suite.lines("started"), "a.pass"));
        assertEquals(0, suite.run("*.pass", "*.flake", "*.warn,*.skip").status());
        assertEquals(List.of(), suite.lines("out/failures.csv"));
    }

    @Test
    void aHangIsKilledAndCostsOneCase() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.hang", "a.pass");

        assertEquals(1, suite.run("--timeout", "0.75").status());
        assertEquals(List.of("a.hang,Timeout", "a.pass,Pass"), suite.results());
        awaitDeath(suite);
    }

    @Test
    void casesThatTheBinaryLacksOrRefusesAreMissing() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.pass", "z.pass");
        String list = suite.write("list", "dEQP-VK.a.pass\ndEQP-VK.b.refused\ndEQP-VK.c.unknown\ndEQP-VK.z.pass\n");

        assertEquals(1, suite.run("--caselist", list).status());
        assertEquals(List.of("a.pass,Pass", "b.refused,Missing", "c.unknown,Missing", "z.pass,Pass"), suite.results());
    }

    @Test
    void theFailuresOfOneRunAreABaselineForTheNext() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.crash", "a.fail", "a.pass");
        suite.run();

        assertEquals(
                0,
                suite.run("--baseline", suite.file("out/failures.csv").toString())
                        .status());
        assertEquals(List.of("a.crash,ExpectedFail", "a.fail,ExpectedFail", "a.pass,Pass"), suite.results());

        assertEquals(
                1,
                suite.run(
                                "--baseline",
                                suite.write("old", "dEQP-VK.a.fail,Crash\ndEQP-VK.a.pass,Fail\ndEQP-VK.a.crash,Fail"))
                        .status());
        assertEquals(
                List.of("a.crash,Crash", "a.fail,UnexpectedImprovement(Fail)", "a.pass,UnexpectedImprovement(Pass)"),
                suite.lines("out/failures.csv"));
    }

    @Test
    void passesThatBecameSkipsAreReported() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.skip1", "a.skip2");
        var outcome = suite.run("--baseline", suite.write("old", "dEQP-VK.a.skip1,Pass,0.1\ndEQP-VK.a.skip2,Skip,0\n"));

        assertEquals(0, outcome.status());
        assertTrue(outcome.out().contains("became skips:\n  dEQP-VK.a.skip1: no such feature\nPass: 0"), outcome.out());
        suite.run("--caselist", suite.file("out/new-skips.txt").toString());
        assertEquals(List.of("a.skip1,Skip"), suite.results());
    }

    @Test
    void skippedCasesNeverRunAndKnownFlakesMayFail() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.crash", "a.fail", "a.hang", "a.pass", "b.fail");
        var outcome = suite.run(
                "--flakes",
                suite.write("flakes", "a\\.(fail|pass)$"),
                "--skips",
                suite.write("one", "# slow\r\n\r\nhang  # for ever\r\n"),
                suite.write("two", ".*crash.*"),
                "dEQP-VK.a.*");

        assertEquals(0, outcome.status(), outcome.err());
        assertEquals(List.of("a.crash,Skip", "a.fail,KnownFlake", "a.hang,Skip", "a.pass,Pass"), suite.results());
        assertEquals(List.of("a.fail", "a.pass"), suite.lines("started"));
    }

    @Test
    void theShippedBaselineAppliesToBromoAlone() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "api.driver_properties.driver_id_match");

        suite.run();
        assertEquals(List.of("api.driver_properties.driver_id_match,UnexpectedImprovement(Pass)"), suite.results());
        assertEquals(
                0,
                suite.run("--baseline", suite.write("own", "dEQP-VK.api.driver_properties.driver_id_match,Pass"))
                        .status());
        assertEquals(0, suite.run("--driver", suite.write("other.json", "{}")).status());
        assertEquals(
                suite.file("other.json").toString(), suite.lines("arguments").getFirst());
    }

    @Test
    void aFailureKeepsItsLogItsPicturesAndACommandThatRepeatsIt() throws Exception {
        String name = "a.fail<&\"'$HOME`/>";
        FakeSuite suite = FakeSuite.of(folder, "a.pass", name, "a.skip");
        suite.run("dEQP-VK.*", "--", "--deqp-base-seed=a b", "--help");

        String stem = "out/dEQP-VK.a.fail%3C%26%22%27%24HOME%60%2F%3E";
        assertEquals("picture", Files.readString(suite.file(stem + ".1.Error%2FMask.png")));
        assertEquals(
                List.of("#beginSession", "#beginTestCaseResult " + name),
                suite.lines(stem + ".qpa").subList(0, 2));
        assertFalse(Files.exists(suite.file("out/dEQP-VK.a.pass.qpa")));

        Element report = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(suite.file("out/junit.xml").toFile())
                .getDocumentElement();
        Element totals = (Element) report.getElementsByTagName("testsuite").item(0);
        assertEquals(
                List.of("3", "1", "1"),
                Stream.of("tests", "failures", "skipped")
                        .map(totals::getAttribute)
                        .toList());
        Element failure = (Element) report.getElementsByTagName("failure").item(0);
        assertEquals(FakeSuite.PREFIX + name, ((Element) failure.getParentNode()).getAttribute("name"));
        assertEquals("a < b & \"c\" ]]> ?[0m", failure.getAttribute("message"));

        Files.delete(suite.file("started"));
        Files.delete(suite.file("arguments"));
        new ProcessBuilder("sh", "-c", failure.getTextContent().split("repeat: ")[1])
                .start()
                .waitFor();
        assertEquals(List.of(name), suite.lines("started"));
        assertTrue(suite.lines("arguments")
                .containsAll(List.of(System.getProperty("bromo.manifest"), "--deqp-base-seed=a b", "--help")));
    }

    @Test
    void aSampleOfSquareRootsIsDrawnFromWhatIsNotExcluded() throws IOException {
        FakeSuite suite = FakeSuite.of(
                folder,
                IntStream.range(0, 200)
                        .mapToObj(i -> (i < 100 ? "a" : "b") + ".pass" + i)
                        .toArray(String[]::new));
        assertEquals(
                0, suite.run("--sample", "sqrt", "--exclude-tests", "\\.b\\.").status());
        assertEquals(
                Collections.nCopies(10, 'a'),
                suite.results().stream().map(line -> line.charAt(0)).toList());
        assertRefused(suite.run("--sample", "half"), "a number of cases or sqrt, not half");
        assertRefused(suite.run("--exclude-tests", "pass"), "no case is left");
    }

    @Test
    void shardsOfASampleCoverItOnce() throws IOException {
        FakeSuite suite = FakeSuite.of(
                folder, IntStream.range(0, 40).mapToObj(i -> "a.pass" + i).toArray(String[]::new));
        suite.run("--sample", "10", "--seed", "7", "--jobs", "3");
        List<String> whole = suite.results();
        List<String> parts = new ArrayList<>();
        for (String shard : List.of("1/3", "2/3", "3/3")) {
            suite.run("--sample", "10", "--seed", "7", "--shard", shard);
            assertEquals(shard.equals("1/3") ? 4 : 3, suite.results().size());
            parts.addAll(suite.results());
        }

        assertEquals(whole, parts.stream().sorted().toList());
        suite.run("--sample", "10", "--seed", "8");
        assertNotEquals(whole, suite.results());
        assertEquals(0, suite.run("--sample", "1", "--shard", "2/2").status());
        assertEquals(List.of(), suite.results());
    }

    @Test
    void aRunEndedByASignalResumesWithNothingLostOrRunTwice() throws Exception {
        FakeSuite suite = FakeSuite.of(folder, "a.pass", "b.flake", "c.stall", "d.pass");
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dbromo.manifest=" + System.getProperty("bromo.manifest"),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(suite.arguments());
        Process first = new ProcessBuilder(command)
                .redirectError(suite.file("said").toFile())
                .start();
        try {
            while (!Files.exists(suite.file("pid"))
                    || !Files.readString(suite.file("out/journal.tsv")).contains("b.flake")) {
                assertFalse(first.waitFor(20, TimeUnit.MILLISECONDS));
            }
            assertRefused(suite.run("--resume"), "another run is using out");
        } finally {
            first.destroy();
        }
        assertEquals(143, first.waitFor());
        assertTrue(Files.readString(suite.file("said")).contains("--resume"));
        awaitDeath(suite);
        assertFalse(Files.exists(suite.file("out/c2.r1.qpa")));

        suite.write("go", "");
        suite.write("out/journal.tsv", Files.readString(suite.file("out/journal.tsv")) + "FIRST\tdEQP-VK.d.pass\tFa");
        assertRefused(suite.run("--resume", "*.pass"), "had other cases");
        assertEquals(0, suite.run("--resume").status());
        assertEquals(0, suite.run("--resume").status());
        assertEquals(List.of("a.pass,Pass", "b.flake,Flake", "c.stall,Pass", "d.pass,Pass"), suite.results());
        assertEquals(List.of("a.pass", "b.flake", "c.stall", "c.stall", "d.pass", "b.flake"), suite.lines("started"));

        suite.write(
                "out/journal.tsv",
                Files.readString(suite.file("out/journal.tsv")).replace("version 1", "version 2"));
        assertRefused(suite.run("--resume"), "is not a bromo cts journal, version 1");
    }

    @Test
    void badInputIsNamedAndLeavesEarlierResultsAlone() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.pass");
        suite.run();

        assertRefused(suite.run("--deqp", suite.file("none").toString()), "no such file: none");
        assertRefused(suite.run("--deqp", suite.file("cases").toString()), "cases is not a program");
        assertRefused(suite.run("--driver", suite.file("none").toString()), "no driver manifest at none");
        assertRefused(suite.run("dEQP-VK.a.*", "dEQP-VK.b.*"), "matches dEQP-VK.b.*");
        assertRefused(suite.run("--caselist", suite.write("list", "dEQP-VK.a.pass\na.pass")), "list:2: \"a.pass\"");
        assertRefused(suite.run("--skips", suite.write("skips", "\n*.a")), "skips:2: \"*.a\" is not a regular");
        assertRefused(suite.run("--shard", "0/2"), "--shard");
        assertRefused(suite.run("--shard", "3/2"), "--shard");
        assertRefused(suite.run("--timeout", "NaN"), "--timeout");
        assertRefused(suite.run("--seed", "1"), "--seed needs --sample");
        assertRefused(suite.run("--", "--deqp-case=x"), "cannot pass --deqp-case=x");
        assertEquals(List.of("a.pass,Pass"), suite.results());
    }

    @Test
    void aDriverThatCannotStartEndsTheRun() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.pass");
        var outcome = suite.run("--driver", suite.write("broken.json", "{}"));

        assertEquals(4, outcome.status());
        assertTrue(outcome.err().contains("VK_ERROR_INCOMPATIBLE_DRIVER"), outcome.err());
    }

    @Test
    void aShortTimeoutLeavesTimeToStart() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.hang");
        suite.write("slow", "");

        assertEquals(1, suite.run("--timeout", "0.01").status());
        assertEquals(List.of("a.hang,Timeout"), suite.results());
    }

    @Test
    void theUserMayChooseTheShaderCache() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.pass");

        assertEquals(0, suite.run("--", "--deqp-shadercache=enable").status());
        assertTrue(suite.lines("arguments").contains("--deqp-shadercache=enable"));
    }

    @Test
    void aMessageGivesTheCauseBesideTheEffect() throws IOException {
        FakeSuite suite = FakeSuite.of(folder, "a.lost");

        assertTrue(suite.run().out().contains("a.lost: gone; bromo: the reason\n"));
        assertTrue(suite.run("--", "--deqp-x", "--deqp-x").err().contains("'--deqp-x' specified multiple times"));
    }

    @Test
    void theEstimateLeavesOutTheCasesOfAnEarlierRun() {
        assertEquals(
                "[##################------------] 60/100 in 0:00:30, about 0:02:00 left",
                Progress.bar(100, 50, 10, Duration.ofSeconds(30)));
    }

    private static void assertRefused(FakeSuite.Outcome outcome, String cause) {
        assertEquals(2, outcome.status(), outcome.err());
        assertTrue(outcome.err().startsWith("bromo: ") && outcome.err().contains(cause), outcome.err());
    }

    /** A killed process that nobody has reaped yet has no command. */
    private static void awaitDeath(FakeSuite suite) throws IOException {
        Optional<ProcessHandle> process =
                ProcessHandle.of(Long.parseLong(suite.lines("pid").getFirst()));
        assertTimeoutPreemptively(Duration.ofMinutes(1), () -> {
            while (process.flatMap(handle -> handle.info().command()).isPresent()) {
                Thread.sleep(10);
            }
        });
    }
}
