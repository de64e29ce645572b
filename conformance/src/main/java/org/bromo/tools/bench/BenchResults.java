package org.bromo.tools.bench;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.tools.cli.ExitStatus;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code bromo bench} has measured.
 *
 * @param drivers Bromo, and then the others
 * @param runs how many processes measured each scene on each driver
 * @param opening the processes that only open a device
 * @param sweep the cases of the sweep that were measured
 * @param suite the test suite, if it was measured
 * @param tests how many tests it has
 */
record BenchResults(
        List<Driver> drivers,
        int runs,
        Comparison opening,
        List<Comparison> scenes,
        List<Scaling> scalings,
        List<Comparison> sweep,
        @Nullable Comparison suite,
        int tests) {
    /** A measured driver. Its name is short, and differs from those of the other drivers. */
    record Driver(String name, String device, Path manifest) {}

    /** Returns the scenes, the sweep and the suite. */
    List<Comparison> drawn() {
        return Stream.of(scenes.stream(), sweep.stream(), Stream.ofNullable(suite))
                .flatMap(part -> part)
                .toList();
    }

    /** Returns results whose scenes are the cases of the sweep, so that they have means of their own. */
    BenchResults ofSweep() {
        return new BenchResults(drivers, runs, opening, sweep, List.of(), List.of(), null, 0);
    }

    /** Returns the scene with the least ratio. */
    Optional<Comparison> worst(Measure measure) {
        return scenes.stream()
                .filter(scene -> scene.ratio(measure).isPresent())
                .min(Comparator.comparingDouble(scene -> scene.ratio(measure).orElseThrow()));
    }

    Stream<Comparison> comparisons() {
        return Stream.concat(Stream.of(opening), drawn().stream());
    }

    /** Returns the ratio of each scene that has one. */
    DoubleStream ratios(Measure measure) {
        return scenes.stream().flatMapToDouble(scene -> scene.ratio(measure).stream());
    }

    OptionalDouble geometricMean(Measure measure) {
        return geometricMean(ratios(measure));
    }

    private static OptionalDouble geometricMean(DoubleStream ratios) {
        return ratios.map(Math::log).average().stream().map(Math::exp).findFirst();
    }

    /** Takes the geometric mean of each run alone, and returns how those means spread. */
    Optional<Spread> geometricMeanSpread(Measure measure) {
        List<Double> means = IntStream.range(0, runs)
                .mapToObj(run -> scenes.stream().flatMapToDouble(scene -> scene.ratioInRun(measure, run).stream()))
                .flatMap(ratios -> geometricMean(ratios).stream().boxed())
                .toList();
        return means.isEmpty() ? Optional.empty() : Optional.of(Spread.of(means));
    }

    /** Returns the exit status. Only Bromo's trials decide it; another driver's failure is merely a result. */
    ExitStatus status() {
        return Stream.concat(
                        comparisons().map(Comparison::bromo),
                        scalings.stream().flatMap(scaling -> scaling.fault().stream()))
                .map(trial -> trial.verdict().status)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
