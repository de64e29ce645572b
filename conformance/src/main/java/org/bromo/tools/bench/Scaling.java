package org.bromo.tools.bench;

import java.util.Optional;
import java.util.stream.Stream;
import org.bromo.tools.bench.scenes.BenchScene;

/**
 * How one scene scales on Bromo.
 *
 * @param grown the scene at {@link #GROWTH} times its size, on as many threads as {@code plain}
 * @param addedBytes how much larger the grown scene's own buffers and images are
 */
record Scaling(BenchScene scene, Trial plain, Trial oneThread, Trial twoThreads, Trial grown, long addedBytes) {
    static final int GROWTH = 10;

    /** Returns the first trial that makes the figures meaningless, if there is one. */
    Optional<Trial> fault() {
        return Stream.of(plain, oneThread, twoThreads, grown)
                .filter(trial -> !trial.verdict().isSound())
                .findFirst()
                .or(() -> Stream.of(oneThread, twoThreads)
                        .filter(trial -> !trial.hasSamePicture(plain))
                        .map(trial -> trial.judged(Verdict.UNSTABLE, "the picture depends on the number of threads"))
                        .findFirst());
    }

    double speedUp() {
        return oneThread.figure(Measure.STEADY) / twoThreads.figure(Measure.STEADY);
    }

    double growth(Measure measure) {
        return grown.figure(measure) / plain.figure(measure);
    }

    double addedMiB() {
        return grown.figure(Measure.PEAK_MEMORY) - plain.figure(Measure.PEAK_MEMORY);
    }

    double addedSceneMiB() {
        return addedBytes / 0x1p20;
    }
}
