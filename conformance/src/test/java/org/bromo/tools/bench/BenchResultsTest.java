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

/** What is made of given trials. */
class BenchResultsTest {
    private static final Trial CRASHED = new Trial(CRASH, "signal 11", "", Map.of(), null);

    /** Of its 1,000 pixels, some are at this level and the others at 0. */
    private static Trial trial(double figure, int pixels, int level) {
        byte[] bytes = new byte[4000];
        Arrays.fill(bytes, 0, 4 * pixels, (byte) level);
        var figures = Stream.of(Measure.values()).collect(Collectors.toMap(measure -> measure, _ -> figure));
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
        return new BenchResults(
                Stream.of("Bromo", "other")
                        .map(name -> new BenchResults.Driver(name, name, Path.of(name)))
                        .toList(),
                judge(trial(10), trial(5)),
                List.of(scenes),
                scalings);
    }

    @Test
    void picturesAgreeUpToFourLevelsAndHalfAPercent() {
        assertEquals(List.of(OK, OK), verdicts(trial(1), trial(1, 1000, 4)));
        assertEquals(List.of(OK, OK), verdicts(trial(1), trial(1, 5, 255)));
        assertEquals(List.of(DIFFERS, DIFFERS), verdicts(trial(1), trial(1, 6, 5)));
        assertEquals(List.of(UNCHECKED, CRASH), verdicts(trial(1), CRASHED));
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
