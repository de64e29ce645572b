package org.bromo.tools.bench;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.bromo.tools.cli.ExitStatus;

/**
 * All that a run has measured.
 *
 * @param drivers Bromo, and then the others
 * @param opening a process that only opens a device
 */
record BenchResults(List<Driver> drivers, Comparison opening, List<Comparison> scenes, List<Scaling> scalings) {
    /** @param name short, and unlike the other drivers' */
    record Driver(String name, String device, Path manifest) {}

    /** Of the scenes that have one. */
    DoubleStream ratios(Measure measure) {
        return scenes.stream().flatMapToDouble(scene -> scene.ratio(measure).stream());
    }

    OptionalDouble geometricMean(Measure measure) {
        return ratios(measure).map(Math::log).average().stream().map(Math::exp).findFirst();
    }

    /** What other drivers do is a result, and never a failure. */
    ExitStatus status() {
        return Stream.concat(
                        Stream.concat(Stream.of(opening), scenes.stream()).map(Comparison::bromo),
                        scalings.stream().flatMap(scaling -> scaling.fault().stream()))
                .map(trial -> trial.verdict().status)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
