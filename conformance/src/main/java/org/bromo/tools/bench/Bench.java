package org.bromo.tools.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.bromo.tools.bench.BenchResults.Driver;
import org.bromo.tools.bench.scenes.BenchScene;
import org.bromo.tools.bench.scenes.ScenePlan;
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

    /**
     * What one process of the player is given.
     *
     * @param title what the user is told before it starts, or the empty string for nothing
     */
    private record Job(String title, Path plan, ScenePlan.Size size, Path manifest, Map<String, String> settings) {}

    /** Measures the scenes. The first manifest is Bromo's. */
    BenchResults run(List<Path> manifests, List<BenchScene> scenes, boolean scaling)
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
        return new BenchResults(drivers, runs, new Comparison("open a device", openings), comparisons, scalings);
    }

    /** Measures a process that only opens a device. */
    private Trial open(Path manifest, boolean isBromo) throws IOException, InterruptedException {
        ScenePlan plan = new ScenePlan();
        Job job = new Job("", write(plan, "device"), plan.pictureSize(), manifest, Map.of());
        Trial trial = repeat(List.of(job), Math.max(runs, LEAST_OPENINGS)).getFirst();
        if (isBromo && !trial.verdict().isSound()) {
            throw Failure.driver("Bromo cannot open a device: " + trial.cause());
        }
        if (trial.verdict() == Verdict.ERROR) {
            throw Manifests.cannotStart(manifest, trial.cause());
        }
        return trial;
    }

    /** Runs the jobs in turn, so many times over, and returns a trial for each. A job that has failed is not repeated. */
    private List<Trial> repeat(List<Job> jobs, int count) throws IOException, InterruptedException {
        List<Trial> trials = new ArrayList<>();
        for (Job job : jobs) {
            trials.add(play(job, 1));
        }
        for (int run = 2; run <= count; run++) {
            for (int i = 0; i < jobs.size(); i++) {
                if (trials.get(i).verdict().isSound()) {
                    trials.set(i, trials.get(i).followedBy(play(jobs.get(i), run)));
                }
            }
        }
        return trials;
    }

    private Trial play(Job job, int run) throws IOException, InterruptedException {
        if (!job.title().isEmpty()) {
            progress.accept(job.title() + (runs > 1 ? ", run " + run + " of " + runs : ""));
        }
        return player.run(job.plan(), job.size(), job.manifest(), job.settings());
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
        List<Job> jobs = drivers.stream()
                .map(driver -> new Job(
                        scene + " on " + driver.name(), written, plan.pictureSize(), driver.manifest(), Map.of()))
                .toList();
        List<Trial> trials = repeat(jobs, runs);
        for (int i = 0; i < trials.size(); i++) {
            Picture picture = trials.get(i).picture();
            if (keepsPictures && picture != null) {
                new OutputFile(written.resolve(drivers.get(i).name() + ".png")).write(picture.image());
            }
        }
        return Comparison.judge(scene.toString(), trials);
    }

    private Scaling scale(BenchScene scene, ScenePlan plan, Trial plain, Path bromo)
            throws IOException, InterruptedException {
        Path written = folder.resolve(scene.toString());
        Job one = new Job(
                scene + " on one thread and on two", written, plan.pictureSize(), bromo, Map.of("BROMO_THREADS", "1"));
        Job two = new Job("", written, plan.pictureSize(), bromo, Map.of("BROMO_THREADS", "2"));
        ScenePlan larger = scene.plan(Scaling.GROWTH);
        String title = scene + " with " + Scaling.GROWTH + " times the " + scene.quantity();
        Job grown = new Job(title, write(larger, scene + "-grown"), larger.pictureSize(), bromo, Map.of());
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
