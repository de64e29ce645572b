package org.bromo.tools.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bromo.tools.cli.Failure.require;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.bromo.tools.bench.scenes.BenchScene;
import org.bromo.tools.bench.scenes.SweepCase;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.Interruption;
import org.bromo.tools.cli.OutputFile;
import org.bromo.tools.cli.ScratchFolder;
import org.bromo.tools.client.Manifests;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Parses the options of {@code bromo bench}, and runs it. */
@Command(
        name = "bench",
        description = "Measures steady frames, first pictures, memory and a test suite beside other drivers.",
        sortOptions = false,
        modelTransformer = BenchCommand.SceneList.class,
        footerHeading = "%nScenes:%n",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:measured; another driver's failure is only a result",
            "1:a picture of Bromo's is unlike all others, or changes between frames",
            "2:bad input",
            "4:Bromo failed, crashed or timed out"
        })
public final class BenchCommand implements Callable<Integer> {
    private static final double SCENE_SECONDS = 4;
    private static final double SWEEP_SECONDS = 0.75;
    private static final int MOST_SECONDS = 86_400;
    private static final int MOST_RUNS = 1000;
    private static final int MOST_TESTS = 5000;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(
            paramLabel = "SCENE",
            description =
                    "The scenes to measure, \"suite\", or a part of the sweep; by default all scenes and the suite.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--against",
            paramLabel = "MANIFEST",
            description = "Another driver's ICD manifest; may be repeated.")
    List<Path> others = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON instead of tables.")
    boolean json;

    @Option(names = "--chart", paramLabel = "OUT.svg", description = "Also draw the ratios.")
    @Nullable
    Path chart;

    @Option(
            names = "--scaling",
            description = "Also measure Bromo on two threads against one, and on scenes of ten times the size.")
    boolean scaling;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Measure each scene N times, with the drivers taking turns, and give the median, the least"
                    + " and the greatest; by default 1.")
    int runs = 1;

    @Option(names = "--tests", paramLabel = "N", description = "How many tests the suite has; by default 200.")
    int tests = 200;

    @Option(
            names = "--seconds",
            paramLabel = "S",
            description = "How long frames follow the first; by default 4, and 0.75 in the sweep.")
    @Nullable
    Double givenSeconds;

    @Option(names = "--timeout", paramLabel = "S", description = "How much longer a process may take; by default 60.")
    double timeout = 60;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            description = "Keep each scene's plan and every driver's picture there.")
    @Nullable
    Path output;

    /** Puts the scenes in the help. */
    static final class SceneList implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            command.usageMessage()
                    .footer(Stream.concat(
                                    Stream.of(BenchScene.values())
                                            .map(scene -> line(scene.toString(), scene.description())),
                                    Stream.of(
                                            line(Suite.NAME, "many short processes, each with a small shader"),
                                            line(SweepCase.SWEEP, "small frames that each lean on one feature"),
                                            line("", "a part of it is named as in sweep/format or sweep/format/bc7")))
                            .toArray(String[]::new));
            return command;
        }

        private static String line(String name, String description) {
            return "  %-10s %s".formatted(name, description);
        }
    }

    @Override
    public Integer call() {
        double seconds = Objects.requireNonNullElse(givenSeconds, SCENE_SECONDS);
        require(seconds >= 0 && seconds <= MOST_SECONDS, "--seconds must be from 0 to " + MOST_SECONDS);
        require(timeout > 0 && timeout <= MOST_SECONDS, "--timeout must be above 0 and at most " + MOST_SECONDS);
        require(runs >= 1 && runs <= MOST_RUNS, "--runs must be from 1 to " + MOST_RUNS);
        require(tests >= 1 && tests <= MOST_TESTS, "--tests must be from 1 to " + MOST_TESTS);
        require(chart == null || !others.isEmpty(), "--chart draws ratios, so it needs --against");
        List<BenchScene> scenes = names.isEmpty()
                ? List.of(BenchScene.values())
                : names.stream()
                        .filter(name -> !Suite.NAME.equalsIgnoreCase(name) && !SweepCase.isInSweep(name))
                        .map(BenchScene::named)
                        .distinct()
                        .toList();
        List<SweepCase> cases = names.stream()
                .filter(SweepCase::isInSweep)
                .flatMap(name -> SweepCase.named(name).stream())
                .distinct()
                .toList();
        Bench.Sweep sweep = new Bench.Sweep(cases, Objects.requireNonNullElse(givenSeconds, SWEEP_SECONDS));
        require(chart == null || !scenes.isEmpty(), "--chart draws the ratios of scenes, so it needs one");
        List<Path> manifests = Stream.concat(Stream.of(Manifests.choose(null)), others.stream())
                .map(manifest -> Path.of(Manifests.value(manifest)))
                .toList();
        OutputFile svg = chart == null ? null : new OutputFile(chart);
        try (Interruption _ = new Interruption()) {
            BenchResults report = measure(manifests, scenes, sweep, seconds);
            PrintWriter out = spec.commandLine().getOut();
            out.print(json ? BenchJson.of(report) : BenchText.of(report));
            out.flush();
            if (svg != null) {
                svg.write(Chart.of(report).getBytes(UTF_8));
            }
            return report.status().code();
        } catch (InterruptedException | ClosedByInterruptException e) {
            return ExitStatus.EXPECTATION_FAILED.code();
        } catch (IOException | UncheckedIOException e) {
            throw Failure.badInput("cannot run the benchmarks: " + e);
        }
    }

    private BenchResults measure(List<Path> manifests, List<BenchScene> scenes, Bench.Sweep sweep, double seconds)
            throws IOException, InterruptedException {
        boolean hasSuite = names.isEmpty() || names.stream().anyMatch(Suite.NAME::equalsIgnoreCase);
        PrintWriter err = spec.commandLine().getErr();
        try (ScratchFolder folder = new ScratchFolder("bench")) {
            Path scratch = folder.path();
            Player player = new Player(scratch, seconds, Duration.ofNanos((long) (timeout * 1e9)));
            return new Bench(player, runs, output == null ? scratch : output, output != null, next -> {
                        err.println("measuring " + next);
                        err.flush();
                    })
                    .run(manifests, scenes, sweep, hasSuite ? tests : 0, scaling);
        }
    }
}
