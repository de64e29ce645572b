package org.bromo.tools.bench;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The trials of one plan on every driver.
 *
 * @param trials Bromo's trial, and then those of the other drivers
 */
record Comparison(String name, List<Trial> trials) {
    /** No driver is taken as the truth: a picture is right if another driver's agrees with it. */
    static Comparison judge(String name, List<Trial> trials) {
        return new Comparison(
                name,
                IntStream.range(0, trials.size())
                        .mapToObj(driver -> judge(driver, trials))
                        .toList());
    }

    private static Trial judge(int driver, List<Trial> trials) {
        Trial trial = trials.get(driver);
        Picture own = trial.picture();
        if (own == null || !trial.verdict().isSound()) {
            return trial;
        }
        OptionalDouble least = IntStream.range(0, trials.size())
                .filter(other -> other != driver)
                .mapToObj(trials::get)
                .<Picture>mapMulti((other, pictures) -> {
                    if (other.picture() != null) {
                        pictures.accept(other.picture());
                    }
                })
                .mapToDouble(own::shareApart)
                .min();
        if (least.isEmpty()) {
            return trial;
        }
        if (least.getAsDouble() <= Picture.TOLERATED_SHARE) {
            return trial.judged(Verdict.OK, "");
        }
        return trial.judged(
                Verdict.DIFFERS,
                String.format(
                        Locale.ROOT,
                        "%.2f%% of the pixels are over %d levels from the closest other picture",
                        100 * least.getAsDouble(),
                        Picture.TOLERATED_LEVELS));
    }

    Trial bromo() {
        return trials.getFirst();
    }

    /** Returns the best median of the other sound drivers, divided by Bromo's. Above 1, Bromo is ahead of all. */
    OptionalDouble ratio(Measure measure) {
        return ratio(trial -> trial.figure(measure));
    }

    /** Returns the same ratio for one run alone, which is counted from 0. */
    OptionalDouble ratioInRun(Measure measure, int run) {
        return ratio(trial -> trial.values(measure).get(run));
    }

    private OptionalDouble ratio(ToDoubleFunction<Trial> figure) {
        return trials.stream()
                .skip(1)
                .filter(other -> other.verdict().isSound() && bromo().verdict().isSound())
                .mapToDouble(other -> figure.applyAsDouble(other) / figure.applyAsDouble(bromo()))
                .min();
    }
}
