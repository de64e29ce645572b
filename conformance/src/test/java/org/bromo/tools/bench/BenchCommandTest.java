package org.bromo.tools.bench;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.bromo.tools.Main;
import org.bromo.tools.bench.scenes.BenchScene;
import org.bromo.tools.bench.scenes.ScenePlan;
import org.bromo.tools.bench.scenes.SuiteTests;
import org.bromo.tools.bench.scenes.SweepCase;
import org.bromo.tools.client.Manifests;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the real player, on Bromo and on drivers that go wrong as they load. */
class BenchCommandTest {
    private static final Path BROMO = Manifests.choose(null);

    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int bench(Object... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of("bench"), Stream.of(arguments).map(String::valueOf))
                        .toArray(String[]::new));
    }

    /** The manifest of a library that runs this C statement when it is loaded. */
    private Path driverThat(String name, String statement) throws IOException, InterruptedException {
        Files.writeString(
                folder.resolve("driver.c"),
                "#include <stdlib.h>\n#include <unistd.h>\n__attribute__((constructor)) void load(void) {" + statement
                        + "}");
        Process compiler = new ProcessBuilder("gcc", "-shared", "-fPIC", "driver.c", "-o", name + ".so")
                .directory(folder.toFile())
                .start();
        assertEquals(0, compiler.waitFor());
        return Files.writeString(
                folder.resolve(name + ".json"),
                "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"./" + name
                        + ".so\", \"api_version\": \"1.1.0\"}}");
    }

    @ParameterizedTest
    @EnumSource
    void everySceneIsValidAndDrawsOneVariedPictureAgainAndAgain(BenchScene scene) throws Exception {
        ScenePlan plan = scene.plan(0.02);
        plan.write(folder);
        Player player = new Player(folder, 0, Duration.ofMinutes(3));
        Trial trial = player.run(
                folder, plan.pictureSize(), BROMO, Map.of("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"));
        String log = Files.readString(player.log());
        assertEquals(Verdict.UNCHECKED, trial.verdict(), log);
        assertTrue(log.lines().allMatch(line -> line.matches("[a-z_]+ [\\d.]+|device Bromo.*")), log);
        int[] words = words(trial.picture().bytes());
        assertTrue(Arrays.stream(words).distinct().count() > 100);
        if (scene == BenchScene.SORT) {
            int[] sorted = Arrays.stream(words(Files.readAllBytes(folder.resolve("1.bin"))))
                    .boxed()
                    .sorted(Comparator.comparingLong(Integer::toUnsignedLong))
                    .mapToInt(key -> key)
                    .toArray();
            assertArrayEquals(sorted, words);
        }
    }

    @Test
    void everyCaseOfTheSweepIsValidAndDrawsAVariedPicture() throws Exception {
        Player player = new Player(folder, 0, Duration.ofMinutes(3));
        Map<String, String> validated = Map.of("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
        try (Series series = new Series(player, BROMO)) {
            for (SweepCase each : SweepCase.named("sweep")) {
                ScenePlan plan = each.plan();
                plan.write(folder);
                Trial trial = player.play(series, folder, plan.pictureSize(), validated, true);
                String log = Files.readString(player.log());
                assertEquals(Verdict.UNCHECKED, trial.verdict(), each + "\n" + log);
                assertTrue(
                        log.lines().allMatch(line -> line.matches("[a-z_]+ [\\d.]+|device Bromo.*")),
                        each + "\n" + log);
                assertTrue(
                        Arrays.stream(words(trial.picture().bytes())).distinct().count() > 30, each.name());
            }
        }
    }

    @Test
    void theSweepRunsOnlyTheNamedCasesAndKeepsThemApartFromTheScenes() {
        Object[] arguments = {
            "sweep/shared", "Sweep/Shared/Strided", "sweep/format/r8", "--seconds=0", "--json", "--against", BROMO
        };
        assertEquals(0, bench(arguments), err.toString());
        JsonObject all = JsonParser.parseString(out.toString()).getAsJsonObject();
        assertEquals(1, all.get("formatVersion").getAsInt());
        assertEquals(0, all.getAsJsonArray("scenes").size());
        JsonObject sweep = all.getAsJsonObject("sweep");
        Map<String, Double> ratios = new LinkedHashMap<>();
        for (JsonElement each : sweep.getAsJsonArray("cases")) {
            JsonObject fields = each.getAsJsonObject();
            assertEquals(
                    "ok",
                    fields.getAsJsonObject("trials")
                            .getAsJsonObject("Bromo")
                            .get("verdict")
                            .getAsString());
            ratios.put(
                    fields.get("name").getAsString(),
                    fields.getAsJsonObject("ratios").get("steadyMs").getAsDouble());
        }
        assertEquals(
                List.of("sweep/shared/strided", "sweep/shared/scattered", "sweep/format/r8"),
                List.copyOf(ratios.keySet()));
        assertEquals(
                Collections.min(ratios.values()), ratios.get(sweep.get("worst").getAsString()));
        double mean = Math.cbrt(ratios.values().stream().reduce(1.0, (a, b) -> a * b));
        assertEquals(
                mean, sweep.getAsJsonObject("geometricMeans").get("steadyMs").getAsDouble(), 0.05 * mean);
    }

    private static int[] words(byte[] bytes) {
        int[] words = new int[bytes.length / 4];
        ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asIntBuffer().get(words);
        return words;
    }

    @Test
    void anotherDriversCrashIsAResult() throws Exception {
        Path crashing = driverThat("crashing", "abort();");
        Path chart = folder.resolve("chart.svg");
        Object[] arguments = {
            "nbody", "--seconds=0", "--against", BROMO, "--against", crashing, "--chart", chart, "-o", folder
        };
        assertEquals(0, bench(arguments), err.toString());
        String text = out.toString();
        assertEquals(
                4,
                text.lines()
                        .filter(line -> line.matches("nbody( +[\\d.]+){2} +crash +[\\d.]+"))
                        .count(),
                text);
        assertTrue(text.contains("confirms 1 of Bromo's 1 pictures"), text);
        assertTrue(text.contains("nbody on crashing: crash: signal 6"), text);
        assertTrue(Files.readString(chart).contains(">nbody</text>"));
        assertEquals(
                128, ImageIO.read(folder.resolve("nbody/Bromo#2.png").toFile()).getWidth());
    }

    @Test
    void theDriversTakeTurnsAndOneThatFailedIsNotRepeated() throws Exception {
        Path crashing = driverThat("crashing", "abort();");
        assertEquals(0, bench("sort", "--seconds=0", "--runs=2", "--against", crashing), err.toString());
        assertEquals("""
                measuring sort on Bromo, run 1 of 2
                measuring sort on crashing, run 1 of 2
                measuring sort on Bromo, run 2 of 2
                """, err.toString());
        assertTrue(out.toString().matches("(?s).*sort +[\\d.]+ \\([\\d.]+ to [\\d.]+\\) +crash.*"), out.toString());
    }

    @Test
    void theSuiteRunsOnEveryDriverAndRepeatsAThirdOfItsTests() throws Exception {
        Path crashing = driverThat("crashing", "abort();");
        Object[] arguments = {"suite", "--tests=9", "--json", "--against", BROMO, "--against", crashing, "-o", folder};
        assertEquals(0, bench(arguments), err.toString());
        JsonObject all = JsonParser.parseString(out.toString()).getAsJsonObject();
        JsonObject suite = all.getAsJsonObject("suite");
        JsonObject trials = suite.getAsJsonObject("trials");
        assertEquals("ok", trials.getAsJsonObject("Bromo").get("verdict").getAsString());
        assertTrue(trials.getAsJsonObject("crashing").get("cause").getAsString().matches("test [12]: signal 6"));
        assertTrue(suite.getAsJsonObject("ratios").has("suiteMs"), out.toString());
        assertTrue(all.getAsJsonObject("opening").getAsJsonObject("ratios").has("warmOpenDeviceMs"), out.toString());
        int[] pixels = ImageIO.read(folder.resolve("suite/Bromo.png").toFile()).getRGB(0, 0, 64, 9 * 64, null, 0, 64);
        assertEquals(
                6,
                IntStream.range(0, 9)
                        .map(test -> Arrays.hashCode(Arrays.copyOfRange(pixels, 4096 * test, 4096 * (test + 1))))
                        .distinct()
                        .count());
    }

    private static String said(Player player, String name) throws IOException {
        return Files.readAllLines(player.log()).stream()
                .filter(line -> line.startsWith(name + " "))
                .findFirst()
                .orElseThrow()
                .substring(name.length() + 1);
    }

    @Test
    void aSeriesOfValidTestsSharesARendererOfItsOwnAndLeavesNone() throws Exception {
        Player player = new Player(folder, 0, Duration.ofMinutes(3));
        List<Path> tests = Suite.write(2, folder).tests();
        Map<String, String> validated = Map.of("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
        String renderer;
        try (Series series = new Series(player, BROMO)) {
            series.runOnce(tests.getFirst(), SuiteTests.SIZE);
            renderer = said(player, "renderer");
            for (Path test : tests) {
                player.play(series, test, SuiteTests.SIZE, validated, true);
                String log = Files.readString(player.log());
                assertTrue(log.lines().allMatch(line -> line.matches("[a-z_]+ [\\d.]+|device Bromo.*")), log);
                assertEquals(renderer, said(player, "renderer"));
            }
            player.run(tests.getFirst(), SuiteTests.SIZE, BROMO, Map.of());
            assertNotEquals(renderer, said(player, "renderer"));
        }
        assertFalse(Files.exists(Path.of("/proc", renderer, "exe")));
    }

    /** The renderer copies one buffer to another, which the player reads, so both have the pages of the second. */
    @Test
    void memoryCountsTheRendererAndWhatBothProcessesShareOnce() throws Exception {
        Player player = new Player(folder, 0, Duration.ofMinutes(3));
        double[] mebibytes = new double[2];
        for (int i = 0; i < 2; i++) {
            int bytes = i == 0 ? 4 : 128 << 20;
            Files.writeString(
                    folder.resolve("plan"),
                    "plan 1 objects 2 steps 3 picture 1 buffer %1$d 0 buffer %1$d 0 copy 0 1".formatted(bytes));
            mebibytes[i] = player.run(folder, new ScenePlan.Size(1, 1), BROMO, Map.of())
                    .figure(Measure.PEAK_MEMORY);
        }
        assertTrue(mebibytes[0] > 30, "a JVM needs more than " + mebibytes[0] + " MiB");
        assertEquals(256, mebibytes[1] - mebibytes[0], 32);
    }

    @Test
    void aDriverThatHangsIsStopped() throws Exception {
        ScenePlan plan = new ScenePlan();
        plan.write(folder);
        Trial trial = new Player(folder, 0, Duration.ofMillis(200))
                .run(folder, plan.pictureSize(), driverThat("hanging", "for (;;) pause();"), Map.of());
        assertEquals(Verdict.TIMEOUT, trial.verdict());
    }

    @Test
    void aFileThatIsNoManifestIsBadInput() throws IOException {
        Path text = Files.writeString(folder.resolve("notes.json"), "not a manifest");
        assertEquals(2, bench("--against", text));
        assertEquals(
                "bromo: cannot start the driver " + text
                        + ": it is not an ICD manifest, which is JSON with a library_path\n",
                err.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            teapot                  | unknown scene 'teapot'; use any of panels, blur,
            sweep/teapot            | the sweep has no case 'sweep/teapot'; use any of sweep/scalar, sweep/memory,
            sweep/shared/teapot     | use any of sweep/shared/strided, sweep/shared/scattered
            --against=missing.json  | no driver manifest at missing.json
            --seconds=NaN           | --seconds must be from 0
            --runs=0                | --runs must be from 1
            --tests=0               | --tests must be from 1
            --timeout=0             | --timeout must be above 0
            --chart=ratios.svg      | needs --against
            """)
    void badInputIsRefusedBeforeAnythingRuns(String argument, String message) {
        assertEquals(2, bench(argument));
        assertEquals(1, err.toString().lines().count());
        assertTrue(err.toString().contains(message), err.toString());
        assertEquals("", out.toString());
    }
}
