package org.bromo.tools.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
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
 * @param folder gets a folder for each scene, with its plan
 * @param keepsPictures whether that also gets each driver's picture
 * @param progress is told what runs next
 */
record Bench(Player player, Path folder, boolean keepsPictures, Consumer<String> progress) {
    private static final int OPENINGS = 5;

    /** @param manifests Bromo's, and then the others */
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
        return new BenchResults(drivers, new Comparison("open a device", openings), comparisons, scalings);
    }

    /** The median of a few processes, since each is over within a few ticks of the scheduler. */
    private Trial open(Path manifest, boolean isBromo) throws IOException, InterruptedException {

        ScenePlan plan = new ScenePlan();
        Path empty = write(plan, "device");
        List<Trial> trials = new ArrayList<>();
        while (trials.size() < OPENINGS) {
            Trial trial = player.run(empty, plan.pictureSize(), manifest, Map.of());
            if (trial.verdict().isSound()) {
                trials.add(trial);
            } else if (isBromo) {
                throw Failure.driver("Bromo cannot open a device: " + trial.cause());
            } else if (trial.verdict() == Verdict.ERROR) {
                throw Manifests.cannotStart(manifest, trial.cause());
            } else {
                return trial;
            }
        }
        trials.sort(Comparator.comparingDouble(trial -> trial.figure(Measure.OPEN_DEVICE)));
        return trials.get(OPENINGS / 2);
    }

    /** The first word of the device's name, as in "llvmpipe (LLVM 20.1.8, 256 bits)". */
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
        List<Trial> trials = new ArrayList<>();
        for (Driver driver : drivers) {
            progress.accept(scene + " on " + driver.name());
            Trial trial = player.run(written, plan.pictureSize(), driver.manifest(), Map.of());
            if (keepsPictures && trial.picture() != null) {
                new OutputFile(written.resolve(driver.name() + ".png"))
                        .write(trial.picture().image());
            }
            trials.add(trial);
        }
        return Comparison.judge(scene.toString(), trials);
    }

    private Scaling scale(BenchScene scene, ScenePlan plan, Trial plain, Path bromo)
            throws IOException, InterruptedException {
        Path written = folder.resolve(scene.toString());
        progress.accept(scene + " on one thread and on two");
        Trial one = player.run(written, plan.pictureSize(), bromo, Map.of("BROMO_THREADS", "1"));
        Trial two = player.run(written, plan.pictureSize(), bromo, Map.of("BROMO_THREADS", "2"));
        progress.accept(scene + " with " + Scaling.GROWTH + " times the " + scene.quantity());
        ScenePlan larger = scene.plan(Scaling.GROWTH);
        Trial grown = player.run(write(larger, scene + "-grown"), larger.pictureSize(), bromo, Map.of());
        // Nothing is compared with this picture, and those of all scenes would fill the heap.
        grown = new Trial(grown.verdict(), grown.cause(), grown.device(), grown.figures(), null);
        return new Scaling(scene, plain, one, two, grown, larger.bytes() - plan.bytes());
    }

    private Path write(ScenePlan plan, String name) throws IOException {
        Path written = folder.resolve(name);
        plan.write(written);
        return written;
    }
}
