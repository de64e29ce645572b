package org.bromo.tools.bench;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.OptionalDouble;

/** Draws the ratios as an SVG: a panel of bars for each measure, on one logarithmic scale with 1 in the middle. */
final class Chart {
    private static final int NAMES = 122;
    private static final int PANEL = 250;
    private static final int HALF = 88;
    private static final int TOP = 76;
    private static final int ROW = 22;

    /** Blue and orange stay apart for colour-blind readers. */
    private static final String AHEAD = "#2166ac";

    private static final String BEHIND = "#d9730d";

    private final BenchResults report;
    private final int bottom;
    private final StringBuilder svg = new StringBuilder();

    /** How many doublings lie between the middle and either end. */
    private final int reach;

    private Chart(BenchResults report) {
        this.report = report;
        bottom = TOP + ROW * (report.scenes().size() + 1);
        reach = Measure.OF_SCENES.stream()
                .flatMapToDouble(report::ratios)
                .mapToInt(ratio -> (int) Math.ceil(Math.abs(doublings(ratio))))
                .reduce(1, Math::max);
    }

    static String of(BenchResults report) {
        return new Chart(report).draw();
    }

    private String draw() {
        int width = NAMES + PANEL * Measure.OF_SCENES.size() + 8;
        String title = "Bromo against the best of "
                + report.drivers().stream()
                        .skip(1)
                        .map(BenchResults.Driver::name)
                        .collect(joining(", "));
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                        + " font-family='sans-serif' font-size='12' fill='#222' role='img'>",
                width, bottom + 28);
        add("<title>%s</title>", title);
        add("<rect width='100%%' height='100%%' fill='white'/>");
        add("<text x='12' y='22' font-size='15' font-weight='bold'>%s</text>", title);
        add(
                "<text x='12' y='40' fill='#555'>Their time or memory divided by Bromo’s. Right of 1×, Bromo is ahead.</text>");
        for (int row = 0; row < report.scenes().size(); row++) {
            label(NAMES, row, "end", "", report.scenes().get(row).name());
        }
        label(NAMES, report.scenes().size(), "end", " font-weight='bold'", "geometric mean");
        for (int panel = 0; panel < Measure.OF_SCENES.size(); panel++) {
            panel(Measure.OF_SCENES.get(panel), NAMES + PANEL * panel + PANEL / 2);
        }
        add("</svg>");
        return svg.toString();
    }

    private void panel(Measure measure, int middle) {
        add("<text x='%d' y='%d' text-anchor='middle' font-weight='bold'>%s</text>", middle, TOP - 8, measure.title);
        int stride = Math.ceilDiv(reach, 3);
        for (int tick = -reach / stride * stride; tick <= reach; tick += stride) {
            int x = middle + HALF * tick / reach;
            add("<path d='M%d %dV%d' stroke='%s'/>", x, TOP, bottom, tick == 0 ? "#222" : "#e4e4e4");
            add(
                    "<text x='%d' y='%d' text-anchor='middle' font-size='10' fill='#555'>%s</text>",
                    x, bottom + 15, tick < 0 ? "1/" + (1L << -tick) : (1L << tick) + "×");
        }
        for (int row = 0; row < report.scenes().size(); row++) {
            bar(middle, row, report.scenes().get(row).ratio(measure), "");
        }
        bar(middle, report.scenes().size(), report.geometricMean(measure), " font-weight='bold'");
    }

    private void bar(int middle, int row, OptionalDouble ratio, String weight) {
        if (ratio.isEmpty()) {
            label(middle + 5, row, "start", weight, "no ratio");
            return;
        }
        int length = (int) Math.round(HALF * doublings(ratio.getAsDouble()) / reach);
        boolean ahead = ratio.getAsDouble() >= 1;
        add(
                "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>",
                middle + Math.min(length, 0), TOP + ROW * row + 4, Math.abs(length), ROW - 8, ahead ? AHEAD : BEHIND);
        String value = BenchText.number(ratio.getAsDouble(), 2);
        label(middle + length + (ahead ? 5 : -5), row, ahead ? "start" : "end", weight, value);
    }

    private void label(int x, int row, String anchor, String weight, String text) {
        add("<text x='%d' y='%d' text-anchor='%s'%s>%s</text>", x, TOP + ROW * row + 15, anchor, weight, text);
    }

    /** The names of drivers and scenes hold nothing that XML would need escaped. */
    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    private static double doublings(double ratio) {
        return Math.log(ratio) / Math.log(2);
    }
}
