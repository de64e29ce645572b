package org.bromo.tools.bench;

import static org.bromo.tools.bench.Verdict.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.bromo.tools.bench.scenes.BenchScene;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.cli.ExitStatus;
import org.junit.jupiter.api.Test;

/** Tests the verdicts, ratios and reports that follow from given trials. */
class BenchResultsTest {
    private static final Trial CRASHED = new Trial(CRASH, "signal 11", "", Map.of(), null);

    /** Makes a trial whose picture has 1,000 pixels, some at this level and the others at 0. */
    private static Trial trial(double figure, int pixels, int level) {
        byte[] bytes = new byte[4000];
        Arrays.fill(bytes, 0, 4 * pixels, (byte) level);
        var figures = Stream.of(Measure.values()).collect(Collectors.toMap(measure -> measure, _ -> List.of(figure)));
        return new Trial(UNCHECKED, "", "", figures, new Picture(new Size(100, 10), bytes));
    }

    private static Trial trial(double figure) {
        return trial(figure, 0, 0);
    }

    private static Comparison judge(Trial... trials) {
        return Comparison.judge("scene", List.of(trials));
    }

    private static List<Verdict> verdicts(Trial... trials) {
        return judge(trials).trials().stream().map(Trial::verdict).toList();
    }

    private static BenchResults report(List<Scaling> scalings, Comparison... scenes) {
        return report(1, scalings, scenes);
    }

    private static Trial runs(double... figures) {
        return Arrays.stream(figures)
                .mapToObj(BenchResultsTest::trial)
                .reduce(Trial::followedBy)
                .orElseThrow();
    }

    private static BenchResults report(int runs, List<Scaling> scalings, Comparison... scenes) {
        return new BenchResults(
                Stream.of("Bromo", "other")
                        .map(name -> new BenchResults.Driver(name, name, Path.of(name)))
                        .toList(),
                runs,
                judge(trial(10), trial(5)),
                List.of(scenes),
                scalings,
                List.of(),
                null,
                0);
    }

    @Test
    void picturesAgreeUpToFourLevelsAndHalfAPercent() {
        assertEquals(List.of(OK, OK), verdicts(trial(1), trial(1, 1000, 4)));
        assertEquals(List.of(OK, OK), verdicts(trial(1), trial(1, 5, 255)));
        assertEquals(List.of(DIFFERS, DIFFERS), verdicts(trial(1), trial(1, 6, 5)));
        assertEquals(List.of(UNCHECKED, CRASH), verdicts(trial(1), CRASHED));
    }

    @Test
    void oneWrongFrameAmongManyIsNotTolerated() {
        byte[] bytes = trial(1, 1, 255).picture().bytes();
        Size size = new Size(1, 1000);
        assertEquals(1, new Picture(size, bytes, 1000).shareApart(new Picture(size, new byte[4000], 1000)));
    }

    @Test
    void aWarmProcessMustDrawWhatTheColdOneDid() {
        Measure warm = Measure.WARM_FIRST_PICTURE;
        assertEquals(2, trial(9).with(warm, trial(2), Measure.FIRST_PICTURE).figure(warm));
        assertEquals(
                UNSTABLE,
                trial(9).with(warm, trial(2, 1, 1), Measure.FIRST_PICTURE).verdict());
    }

    @Test
    void aWrongOrUnstableDriverDoesNotWin() {
        Trial wrong = trial(1, 500, 255);
        Trial unstable = trial(2).judged(UNSTABLE, "");
        assertEquals(
                OptionalDouble.of(3),
                judge(trial(10), wrong, unstable, CRASHED, trial(50), trial(30)).ratio(Measure.STEADY));
        assertEquals(OptionalDouble.empty(), judge(wrong, trial(50), trial(30)).ratio(Measure.STEADY));
    }

    @Test
    void onlyBromosFaultsSetTheStatus() {
        assertEquals(
                ExitStatus.PASSED, report(List.of(), judge(trial(1), CRASHED)).status());
        assertEquals(
                ExitStatus.EXPECTATION_FAILED,
                report(List.of(), judge(trial(1, 500, 255), trial(1))).status());
        assertEquals(
                ExitStatus.DRIVER_FAILED,
                report(List.of(), judge(CRASHED, trial(1))).status());
    }

    @Test
    void everyFormGivesTheGeometricMeanOfTheScenesThatCount() throws Exception {
        BenchResults report =
                report(List.of(), judge(trial(1), trial(18)), judge(trial(2), trial(1)), judge(trial(1), CRASHED));
        String text = BenchText.of(report);
        assertTrue(text.lines().anyMatch(line -> line.matches("geometric mean of 2 +3.00")), text);
        assertTrue(text.contains("scene on other: crash: signal 11"), text);
        String json = BenchJson.of(report).replaceAll("\\s", "");
        assertTrue(json.contains("\"geometricMeans\":{\"steadyMs\":3.0,"), json);
        assertTrue(json.contains("\"other\":{\"verdict\":\"crash\",\"cause\":\"signal11\"}"), json);
        String words = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(Chart.of(report).getBytes(StandardCharsets.UTF_8)))
                .getDocumentElement()
                .getTextContent();
        assertTrue(words.contains("18.00\n\n0.50\nno ratio\n\n3.00"), words);
    }

    @Test
    void repeatedRunsGiveTheMedianAndTheRange() {
        assertEquals(new Spread(3, 1, 9), runs(9, 1, 4, 2).spread(Measure.STEADY));

        // The scenes' ratios are 1 and 1 in the first run, 8 and 2 in the second, and 2 and 2 in the third.
        BenchResults report =
                report(3, List.of(), judge(runs(4, 1, 2), runs(4, 8, 4)), judge(runs(1, 1, 1), runs(1, 2, 2)));
        String text = BenchText.of(report).replaceAll(" +", " ");
        assertTrue(text.contains("scene 2.0 (1.0 to 4.0) 4.0 (4.0 to 8.0) 2.00\n"), text);
        assertTrue(text.contains("run by run 2.00 (1.00 to 4.00)\n"), text);
        String json = BenchJson.of(report).replaceAll("\\s", "");
        String spread = "{\"steadyMs\":{\"median\":2.0,\"least\":1.0,\"greatest\":4.0}";
        assertTrue(json.contains("\"peakMemoryMiB\":2.0,\"spreads\":" + spread), json);
        assertTrue(json.contains("\"geometricMeanSpreads\":" + spread), json);
    }

    @Test
    void aLaterRunThatFailsOrDrawsAnotherPictureSpoilsTheTrial() {
        assertEquals(CRASH, trial(1).followedBy(CRASHED).verdict());
        assertEquals(UNSTABLE, trial(1).followedBy(trial(1, 1, 1)).verdict());
    }

    @Test
    void scalingCountsOnlyIfThreadsChangeNoByte() {
        Scaling right = new Scaling(BenchScene.MESH, trial(10), trial(18), trial(10), trial(95), 3 << 20);
        String text = BenchText.of(report(List.of(right)));
        assertTrue(text.lines().anyMatch(line -> line.matches("mesh +1.80 +triangles +9.50 +9.50 +85.0 +3.0")), text);

        BenchResults racy =
                report(List.of(new Scaling(BenchScene.MESH, trial(10), trial(18, 1, 1), trial(10), trial(95), 0)));
        assertEquals(ExitStatus.EXPECTATION_FAILED, racy.status());
        assertFalse(BenchJson.of(racy).contains("twoThreadSpeedUp"));
    }
}
