package org.bromo.tools.bench;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.bromo.tools.bench.scenes.ScenePlan;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.bench.scenes.SuiteTests;

/**
 * Many short processes, which run as they would under a test runner.
 *
 * @param tests the folder of each test's plan; a test that repeats another has the same one
 */
record Suite(List<Path> tests) {
    static final String NAME = "suite";
    static final int AT_ONCE = 2;

    static Suite write(int count, Path folder) throws IOException {
        Map<ScenePlan, Path> written = new HashMap<>();
        List<Path> tests = new ArrayList<>();
        for (ScenePlan plan : SuiteTests.plans(count)) {
            Path own = folder.resolve(Integer.toString(tests.size() + 1));
            if (written.putIfAbsent(plan, own) == null) {
                plan.write(own);
            }
            tests.add(written.get(plan));
        }
        return new Suite(tests);
    }

    /** The trial's picture has those of all tests, one below the other. The first test that fails ends the suite. */
    Trial run(Player player, Path manifest) throws IOException, InterruptedException {
        Trial[] trials = new Trial[tests.size()];
        Queue<Trial> failures = new ConcurrentLinkedQueue<>();
        double elapsed;
        try (Series series = new Series(player, manifest);
                ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE)) {
            List<Callable<Boolean>> tasks = new ArrayList<>();
            for (int i = 0; i < tests.size(); i++) {
                int test = i;
                tasks.add(() -> {
                    if (failures.isEmpty()) {
                        trials[test] = series.runOnce(tests.get(test), SuiteTests.SIZE);
                        if (!trials[test].verdict().isSound()) {
                            failures.add(blame(test, trials[test]));
                        }
                    }
                    return true;
                });
            }
            long began = System.nanoTime();
            for (Future<Boolean> task : pool.invokeAll(tasks)) {
                task.get();
            }
            elapsed = (System.nanoTime() - began) / 1e6;
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        }
        Trial failure = failures.peek();
        return failure == null ? join(List.of(trials), elapsed) : failure;
    }

    private Trial join(List<Trial> trials, double elapsed) {
        ByteArrayOutputStream pixels = new ByteArrayOutputStream();
        for (int test = 0; test < trials.size(); test++) {
            Trial trial = trials.get(test);
            if (!trial.hasSamePicture(trials.get(tests.indexOf(tests.get(test))))) {
                return blame(test, trial.judged(Verdict.UNSTABLE, "it differs from the test that it repeats"));
            }
            pixels.writeBytes(Objects.requireNonNull(trial.picture()).bytes());
        }
        Size size = new Size(SuiteTests.SIZE.width(), SuiteTests.SIZE.height() * trials.size());
        return new Trial(
                Verdict.UNCHECKED,
                "",
                trials.getFirst().device(),
                Map.of(Measure.SUITE, List.of(elapsed)),
                new Picture(size, pixels.toByteArray(), trials.size()));
    }

    private static Trial blame(int test, Trial trial) {
        return trial.judged(trial.verdict(), "test " + (test + 1) + ": " + trial.cause())
                .withoutPicture();
    }
}
