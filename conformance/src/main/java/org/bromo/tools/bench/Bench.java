package org.bromo.tools.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.bromo.tools.bench.BenchResults.Driver;
import org.bromo.tools.bench.scenes.BenchScene;
import org.bromo.tools.bench.scenes.ScenePlan;
import org.bromo.tools.bench.scenes.SweepCase;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.OutputFile;
import org.bromo.tools.client.Manifests;

/**
 * Decides which processes run, one at a time. The drivers take turns within a scene, so that a change in the machine's
 * load falls on all of them.
 *
 * @param runs how many processes measure each scene on each driver
 * @param folder gets a folder for each scene, with its plan
 * @param keepsPictures whether a scene's folder also gets each driver's picture
 * @param progress is told what runs next
 */
record Bench(Player player, int runs, Path folder, boolean keepsPictures, Consumer<String> progress) {
    /** Opening a device is over within a few ticks of the scheduler, so one process would be too few. */
    private static final int LEAST_OPENINGS = 5;

    /** A warm process is cheap, and a new renderer is still compiling itself during its first few. */
    private static final int WARM_OPENINGS = 21;

    /**
     * The chosen cases of the sweep.
     *
     * @param seconds how long frames follow the first
     */
    record Sweep(List<SweepCase> cases, double seconds) {}

    private interface Run {
        Trial measure() throws IOException, InterruptedException;
    }

    /**
     * One measurement on one driver.
     *
     * @param title what the user is told before it starts, or the empty string for nothing
     */
    private record Task(String title, Run run) {}

    /** Measures the scenes, the sweep, and a suite of so many tests unless that is 0. The first manifest is Bromo's. */
    BenchResults run(List<Path> manifests, List<BenchScene> scenes, Sweep sweep, int tests, boolean scaling)
            throws IOException, InterruptedException {
        List<Driver> drivers = new ArrayList<>();
        List<Trial> openings = new ArrayList<>();
        for (Path manifest : manifests) {
            Trial opening = open(manifest, drivers.isEmpty());
            drivers.add(new Driver(name(opening.device(), manifest, drivers), opening.device(), manifest));
            openings.add(opening);
        }
        List<Comparison> comparisons = new ArrayList<>();
        List<Scaling> scalings = new ArrayList<>();
        for (BenchScene scene : scenes) {
            ScenePlan plan = scene.plan(1);
            comparisons.add(compare(scene, plan, drivers));
            if (scaling) {
                scalings.add(scale(scene, plan, comparisons.getLast().bromo(), manifests.getFirst()));
            }
        }
        Comparison suite = tests == 0 ? null : suite(tests, drivers);
        Comparison opening = new Comparison("open a device", openings);
        return new BenchResults(drivers, runs, opening, comparisons, scalings, sweep(sweep, drivers), suite, tests);
    }

    /** A driver's cases share one series, so that Bromo's renderer warms up once and each case can be short. */
    private List<Comparison> sweep(Sweep sweep, List<Driver> drivers) throws IOException, InterruptedException {
        Player brief = new Player(player.scratch(), sweep.seconds, player.timeout());
        Map<Path, Series> series = new HashMap<>();
        List<Comparison> comparisons = new ArrayList<>();
        try {
            for (SweepCase each : sweep.cases) {
                ScenePlan plan = each.plan();
                Path written = write(plan, each.name());
                comparisons.add(compare(each.name(), drivers, manifest -> () -> {
                    if (!series.containsKey(manifest)) {
                        series.put(manifest, new Series(brief, manifest));
                    }
                    return brief.play(series.get(manifest), written, plan.pictureSize(), Map.of(), false);
                }));
            }
        } finally {
            series.values().forEach(Series::close);
        }
        return comparisons;
    }

    /** Measures a process that only opens a device. */
    private Trial open(Path manifest, boolean isBromo) throws IOException, InterruptedException {
        ScenePlan plan = new ScenePlan();
        Path written = write(plan, "device");
        Task task = cold("", written, plan, manifest, Map.of());
        Trial trial = repeat(List.of(task), Math.max(runs, LEAST_OPENINGS)).getFirst();
        if (trial.verdict().isSound()) {
            Trial warm = player.runWarm(written, plan.pictureSize(), manifest, WARM_OPENINGS);
            trial = trial.with(Measure.WARM_OPEN_DEVICE, warm, Measure.WARM_OPEN_DEVICE);
        }
        if (isBromo && !trial.verdict().isSound()) {
            throw Failure.driver("Bromo cannot open a device: " + trial.cause());
        }
        if (trial.verdict() == Verdict.ERROR) {
            throw Manifests.cannotStart(manifest, trial.cause());
        }
        return trial;
    }

    /** Runs the tasks in turn, so many times over, and returns a trial for each. A task that has failed is not repeated. */
    private List<Trial> repeat(List<Task> tasks, int count) throws IOException, InterruptedException {
        List<Trial> trials = new ArrayList<>();
        for (Task task : tasks) {
            trials.add(play(task, 1));
        }
        for (int run = 2; run <= count; run++) {
            for (int i = 0; i < tasks.size(); i++) {
                if (trials.get(i).verdict().isSound()) {
                    trials.set(i, trials.get(i).followedBy(play(tasks.get(i), run)));
                }
            }
        }
        return trials;
    }

    private Trial play(Task task, int run) throws IOException, InterruptedException {
        if (!task.title().isEmpty()) {
            progress.accept(task.title() + (runs > 1 ? ", run " + run + " of " + runs : ""));
        }
        return task.run().measure();
    }

    private Task cold(String title, Path written, ScenePlan plan, Path manifest, Map<String, String> settings) {
        return new Task(title, () -> player.run(written, plan.pictureSize(), manifest, settings));
    }

    private Trial coldAndWarm(Path written, ScenePlan.Size size, Path manifest)
            throws IOException, InterruptedException {
        Trial cold = player.run(written, size, manifest, Map.of());
        return cold.verdict().isSound()
                ? cold.with(
                        Measure.WARM_FIRST_PICTURE, player.runWarm(written, size, manifest, 1), Measure.FIRST_PICTURE)
                : cold;
    }

    /** Names a driver by the first word of its device's name, such as "llvmpipe (LLVM 20.1.8, 256 bits)". */
    private static String name(String device, Path manifest, List<Driver> earlier) {
        String word = (device.isBlank() ? String.valueOf(manifest.getFileName()) : device.strip())
                .replaceFirst("(\\.json$| .*)", "")
                .replaceAll("[^\\w.+-]", "_");
        boolean taken = earlier.stream().anyMatch(driver -> driver.name().equals(word));
        return taken ? word + "#" + (earlier.size() + 1) : word;
    }

    private Comparison compare(BenchScene scene, ScenePlan plan, List<Driver> drivers)
            throws IOException, InterruptedException {
        Path written = write(plan, scene.toString());
        return compare(scene.toString(), drivers, manifest -> () -> coldAndWarm(written, plan.pictureSize(), manifest));
    }

    private Comparison suite(int tests, List<Driver> drivers) throws IOException, InterruptedException {
        Suite suite = Suite.write(tests, folder.resolve(Suite.NAME));
        return compare(Suite.NAME, drivers, manifest -> () -> suite.run(player, manifest));
    }

    private Comparison compare(String name, List<Driver> drivers, Function<Path, Run> onDriver)
            throws IOException, InterruptedException {
        Path written = folder.resolve(name);
        List<Task> tasks = drivers.stream()
                .map(driver -> new Task(name + " on " + driver.name(), onDriver.apply(driver.manifest())))
                .toList();
        List<Trial> trials = repeat(tasks, runs);
        for (int i = 0; i < trials.size(); i++) {
            Picture picture = trials.get(i).picture();
            if (keepsPictures && picture != null) {
                new OutputFile(written.resolve(drivers.get(i).name() + ".png")).write(picture.image());
            }
        }
        return Comparison.judge(name, trials);
    }

    private Scaling scale(BenchScene scene, ScenePlan plan, Trial plain, Path bromo)
            throws IOException, InterruptedException {
        Path written = folder.resolve(scene.toString());
        Task one = cold(scene + " on one thread and on two", written, plan, bromo, Map.of("BROMO_THREADS", "1"));
        Task two = cold("", written, plan, bromo, Map.of("BROMO_THREADS", "2"));
        ScenePlan larger = scene.plan(Scaling.GROWTH);
        String title = scene + " with " + Scaling.GROWTH + " times the " + scene.quantity();
        Task grown = cold(title, write(larger, scene + "-grown"), larger, bromo, Map.of());
        List<Trial> trials = repeat(List.of(one, two, grown), runs);
        // Nothing is compared with the grown picture, and those of all scenes would fill the heap.
        return new Scaling(
                scene,
                plain,
                trials.get(0),
                trials.get(1),
                trials.get(2).withoutPicture(),
                larger.bytes() - plan.bytes());
    }

    private Path write(ScenePlan plan, String name) throws IOException {
        Path written = folder.resolve(name);
        plan.write(written);
        return written;
    }
}
