package org.bromo.tools.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.bromo.tools.cli.Json;

/** Writes the results as JSON. The figures of a trial that is not sound are left out. */
final class BenchJson {
    /** The format's version grows when a field goes or changes its meaning, and not when one is added. */
    private static final int FORMAT_VERSION = 1;

    private BenchJson() {}

    static String of(BenchResults report) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("formatVersion", FORMAT_VERSION);
        fields.put("cpus", Runtime.getRuntime().availableProcessors());
        fields.put("runs", report.runs());
        fields.put("drivers", report.drivers().stream().map(BenchJson::driver).toList());
        fields.put("opening", comparison(report, report.opening(), Measure.OF_OPENING));
        fields.put(
                "scenes",
                report.scenes().stream()
                        .map(scene -> comparison(report, scene, Measure.OF_SCENES))
                        .toList());
        fields.put("geometricMeans", ratios(Measure.OF_SCENES, report::geometricMean));
        fields.put("geometricMeanSpreads", spreads(Measure.OF_SCENES, report::geometricMeanSpread));
        fields.put("scaling", report.scalings().stream().map(BenchJson::scaling).toList());
        Comparison suite = report.suite();
        if (suite != null) {
            Map<String, Object> measured = comparison(report, suite, List.of(Measure.SUITE));
            measured.put("tests", report.tests());
            measured.put("atOnce", Suite.AT_ONCE);
            fields.put("suite", measured);
        }
        if (!report.sweep().isEmpty()) {
            fields.put("sweep", sweep(report.ofSweep()));
        }
        return Json.of(fields) + "\n";
    }

    private static Map<String, Object> sweep(BenchResults sweep) {
        List<Measure> steady = List.of(Measure.STEADY);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(
                "cases",
                sweep.scenes().stream()
                        .map(each -> comparison(sweep, each, steady))
                        .toList());
        fields.put("geometricMeans", ratios(steady, sweep::geometricMean));
        sweep.worst(Measure.STEADY).ifPresent(worst -> fields.put("worst", worst.name()));
        return fields;
    }

    private static Map<String, Object> driver(BenchResults.Driver driver) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", driver.name());
        fields.put("device", driver.device());
        fields.put("manifest", driver.manifest().toString());
        return fields;
    }

    private static Map<String, Object> comparison(BenchResults report, Comparison job, List<Measure> measures) {
        Map<String, Object> trials = new LinkedHashMap<>();
        for (int i = 0; i < job.trials().size(); i++) {
            Trial trial = job.trials().get(i);
            Map<String, Object> fields = verdict(trial);
            if (trial.verdict().isSound()) {
                measures.forEach(measure -> fields.put(measure.jsonName, round(trial.figure(measure))));
                fields.put("spreads", spreads(measures, measure -> Optional.of(trial.spread(measure))));
            }
            trials.put(report.drivers().get(i).name(), fields);
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", job.name());
        fields.put("trials", trials);
        fields.put("ratios", ratios(measures, job::ratio));
        return fields;
    }

    private static Map<String, Object> scaling(Scaling scaling) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", scaling.scene().toString());
        fields.put("quantity", scaling.scene().quantity());
        fields.putAll(verdict(scaling.fault().orElse(scaling.plain())));
        if (scaling.fault().isEmpty()) {
            fields.put("twoThreadSpeedUp", round(scaling.speedUp()));
            fields.put("steadyGrowth", round(scaling.growth(Measure.STEADY)));
            fields.put("firstPictureGrowth", round(scaling.growth(Measure.FIRST_PICTURE)));
            fields.put("addedMiB", round(scaling.addedMiB()));
            fields.put("addedSceneMiB", round(scaling.addedSceneMiB()));
        }
        return fields;
    }

    private static Map<String, Object> verdict(Trial trial) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("verdict", trial.verdict().toString());
        if (!trial.verdict().isSound()) {
            fields.put("cause", trial.cause());
        }
        return fields;
    }

    private static Map<String, Object> ratios(List<Measure> measures, Function<Measure, OptionalDouble> ratio) {
        Map<String, Object> fields = new LinkedHashMap<>();
        measures.forEach(
                measure -> ratio.apply(measure).ifPresent(value -> fields.put(measure.jsonName, round(value))));
        return fields;
    }

    private static Map<String, Object> spreads(List<Measure> measures, Function<Measure, Optional<Spread>> spread) {
        Map<String, Object> fields = new LinkedHashMap<>();
        measures.forEach(
                measure -> spread.apply(measure).ifPresent(each -> fields.put(measure.jsonName, spread(each))));
        return fields;
    }

    private static Map<String, Object> spread(Spread spread) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("median", round(spread.median()));
        fields.put("least", round(spread.least()));
        fields.put("greatest", round(spread.greatest()));
        return fields;
    }

    private static double round(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
