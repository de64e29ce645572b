package org.bromo.tools.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the results for people: a table for each measure, and then whatever went wrong. */
final class BenchText {
    private final BenchResults report;
    private final StringBuilder text = new StringBuilder();

    private BenchText(BenchResults report) {
        this.report = report;
    }

    static String of(BenchResults report) {
        return new BenchText(report).write();
    }

    private String write() {
        if (!report.scenes().isEmpty()) {
            Measure.OF_SCENES.forEach(measure -> figures(measure, report.scenes(), 1));
        }
        if (!report.sweep().isEmpty()) {
            text.append(new BenchText(report.ofSweep()).sweep());
        }
        Measure.OF_OPENING.forEach(measure -> figures(measure, List.of(report.opening()), 1));
        Comparison suite = report.suite();
        if (suite != null) {
            String name = report.tests() + " tests, " + Suite.AT_ONCE + " at once";
            figures(Measure.SUITE, List.of(new Comparison(name, suite.trials())), 1);
        }
        if (!report.scalings().isEmpty()) {
            scalings();
        }
        if (report.runs() > 1) {
            text.append("A figure is the median of " + report.runs() + " runs, with the least and the greatest.\n");
        }
        if (hasOthers()) {
            long right = report.drawn().stream()
                    .filter(scene -> scene.bromo().verdict() == Verdict.OK)
                    .count();
            text.append("A ratio is the best other driver's figure divided by Bromo's: above 1, Bromo is ahead.\n")
                    .append("Another driver confirms " + right + " of Bromo's "
                            + report.drawn().size() + " pictures.\n");
        } else {
            text.append("For ratios, and to check the pictures, name another driver with --against MANIFEST.\n");
        }
        report.comparisons().forEach(job -> {
            for (int i = 0; i < job.trials().size(); i++) {
                fault(
                        job.name() + " on " + report.drivers().get(i).name(),
                        job.trials().get(i));
            }
        });
        report.scalings().forEach(each -> each.fault().ifPresent(trial -> fault("scaling " + each.scene(), trial)));
        return text.toString();
    }

    private StringBuilder sweep() {
        figures(Measure.STEADY, report.scenes(), 2);
        report.worst(Measure.STEADY)
                .ifPresent(worst -> text.append(
                        "The worst case is " + worst.name() + ", at " + ratio(worst.ratio(Measure.STEADY)) + ".\n\n"));
        return text;
    }

    private boolean hasOthers() {
        return report.drivers().size() > 1;
    }

    private void figures(Measure measure, List<Comparison> jobs, int decimals) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(row(
                measure.title + ", " + measure.unit,
                report.drivers().stream().map(BenchResults.Driver::name),
                "ratio"));
        for (Comparison job : jobs) {
            Stream<String> cells = job.trials().stream()
                    .map(trial -> trial.verdict().isSound()
                            ? spread(trial.spread(measure), decimals)
                            : trial.verdict().toString());
            rows.add(row(job.name(), cells, ratio(job.ratio(measure))));
        }
        if (hasOthers() && jobs.size() > 1) {
            long count = report.ratios(measure).count();
            rows.add(row(
                    "geometric mean" + (count < jobs.size() ? " of " + count : ""),
                    report.drivers().stream().map(_ -> ""),
                    ratio(report.geometricMean(measure))));
            if (report.runs() > 1) {
                rows.add(row(
                        "the same, run by run",
                        report.drivers().stream().map(_ -> ""),
                        report.geometricMeanSpread(measure)
                                .map(means -> spread(means, 2))
                                .orElse("-")));
            }
        }
        table(rows);
    }

    private List<String> row(String title, Stream<String> cells, String ratio) {
        return Stream.of(Stream.of(title), cells, Stream.of(ratio).filter(_ -> hasOthers()))
                .flatMap(part -> part)
                .toList();
    }

    private void scalings() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "scaling on Bromo",
                "2 threads against 1",
                Scaling.GROWTH + " times the",
                "steady",
                "first picture",
                "added MiB",
                "the scene's own"));
        for (Scaling each : report.scalings()) {
            String name = each.scene().toString();
            rows.add(each.fault()
                    .map(trial -> List.of(name, trial.verdict().toString()))
                    .orElseGet(() -> List.of(
                            name,
                            number(each.speedUp(), 2),
                            each.scene().quantity(),
                            number(each.growth(Measure.STEADY), 2),
                            number(each.growth(Measure.FIRST_PICTURE), 2),
                            number(each.addedMiB(), 1),
                            number(each.addedSceneMiB(), 1))));
        }
        table(rows);
    }

    private void table(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> column < row.size() ? row.get(column).length() : 0)
                        .reduce(column == 0 ? 20 : 7, Math::max))
                .toArray();
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                String blanks = " ".repeat(widths[column] - row.get(column).length());
                text.append(column == 0 ? row.getFirst() + blanks : "  " + blanks + row.get(column));
            }
            text.append('\n');
        }
        text.append('\n');
    }

    private void fault(String job, Trial trial) {
        if (!trial.verdict().isSound()) {
            text.append(job + ": " + trial.verdict() + ": " + trial.cause() + "\n");
        }
    }

    private String spread(Spread spread, int decimals) {
        String range = " (" + number(spread.least(), decimals) + " to " + number(spread.greatest(), decimals) + ")";
        return number(spread.median(), decimals) + (report.runs() > 1 ? range : "");
    }

    private static String ratio(OptionalDouble ratio) {
        return ratio.isPresent() ? number(ratio.getAsDouble(), 2) : "-";
    }

    static String number(double value, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", value);
    }
}
