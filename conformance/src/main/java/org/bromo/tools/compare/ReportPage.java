package org.bromo.tools.compare;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.bromo.pipeline.host.RenderingVersion;
import org.bromo.tools.cli.BundledFiles;
import org.bromo.tools.cli.Json;
import org.bromo.tools.cli.OutputFile;
import org.bromo.tools.compare.ComparisonReport.Section;
import org.bromo.tools.compare.ComparisonReport.Verdict;

/** Writes a report as one HTML file that fetches nothing. Only the zoom needs its script. */
final class ReportPage {
    private static final int MOST_ROWS = 32;

    /** A script with more lines than this is listed only around its marks. */
    private static final int LONGEST_LISTING = 1000;

    private static final int CONTEXT = 10;

    private final ComparisonReport report;
    private final StringBuilder html = new StringBuilder();

    private ReportPage(ComparisonReport report) {
        this.report = report;
    }

    static String of(ComparisonReport report) throws IOException {
        return new ReportPage(report).write();
    }

    /** Appends markup in which each {@code %s} stands for text. */
    private void add(String markup, Object... texts) {
        html.append(
                markup.formatted(Arrays.stream(texts).map(ReportPage::escape).toArray()));
    }

    private static String escape(Object text) {
        return text.toString().replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
    }

    private String write() throws IOException {
        add("""
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta name="generator" content="%s">
                <title>%s</title>
                """, RenderingVersion.DESCRIPTION, report.title());
        html.append("<style>\n")
                .append(BundledFiles.text(ReportPage.class, "page.css"))
                .append("</style>\n");
        add("</head><body>\n<h1>%s</h1>\n", report.title());
        verdict();
        list(report.facts());
        for (Section section : report.sections()) {
            add("<section><h2>%s</h2>\n", section.title());
            switch (section) {
                case ComparisonReport.Comparison comparison -> comparison(comparison.difference());
                case ComparisonReport.Picture picture -> picture(picture.grid());
                case ComparisonReport.Text text -> add("<pre>%s</pre>\n", text.text());
                case ComparisonReport.Table table -> table(table.heads(), table.rows());
                case ComparisonReport.Listing listing -> listing(listing);
            }
            add("</section>\n");
        }
        verdict();
        add("<footer>%s</footer>\n", RenderingVersion.DESCRIPTION);
        html.append("<script>\n")
                .append(BundledFiles.text(ReportPage.class, "page.js"))
                .append("</script>\n");
        return html.append("</body></html>\n").toString();
    }

    private void verdict() {
        Verdict verdict = report.verdict();
        add("<div class=\"verdict %s\"><b>Verdict: %s</b>\n", verdict.agree() ? "agree" : "differ", verdict.sentence());
        list(verdict.details());
        add("</div>\n");
    }

    private void list(List<String> items) {
        add("<ul>");
        items.forEach(item -> add("<li>%s</li>", item));
        add("</ul>\n");
    }

    private void table(List<String> heads, List<List<String>> rows) {
        add("<table><tr>");
        heads.forEach(head -> add("<th>%s</th>", head));
        for (List<String> row : rows) {
            add("</tr>\n<tr>");
            row.forEach(cell -> add("<td>%s</td>", cell));
        }
        add("</tr></table>\n");
    }

    private static boolean fitsOnPage(Grid grid) {
        return grid.isPicture() && grid.elements() <= PictureFile.MOST_PIXELS;
    }

    private void picture(Grid grid) {
        if (fitsOnPage(grid)) {
            add("<div class=\"panels\">");
            figure(report.firstName(), Views.picture(grid));
            add("</div>\n");
        }
    }

    private void comparison(Difference difference) throws IOException {
        Grid first = difference.first();
        add(
                "<p>%s%s: %s.</p>\n",
                first.isPicture() ? first.size() + " " : "", first.type().name(), difference.summary());
        if (!fitsOnPage(first)) {
            elements(difference);
            return;
        }
        List<List<Object>> fields = first.fields().stream()
                .map(field -> List.<Object>of(
                        String.valueOf(field.channel()),
                        field.bitOffset(),
                        field.bits(),
                        field.kind().name()))
                .toList();
        String layout = Json.of(Map.of("stride", first.type().size(), "fields", fields, "worst", difference.worst()));
        add(
                "<div class=\"comparison\" data-layout=\"%s\" data-first=\"%s\" data-second=\"%s\"><div class=\"panels\">",
                layout, packed(first), packed(difference.second()));
        figure(report.firstName(), Views.picture(first));
        figure(report.secondName(), Views.picture(difference.second()));
        figure("Heat map", Views.heatMap(difference));
        add("""
                </div>
                <p class="legend"><i class="same"></i>identical <i class="near"></i>within the tolerance
                <i class="far"></i>beyond it, up to the worst</p></div>
                """);
    }

    private void figure(String caption, BufferedImage image) {
        add(
                "<figure><figcaption>%s</figcaption><div><img alt=\"%s\" src=\"data:image/png;base64,%s\"></div></figure>\n",
                caption, caption, Base64.getEncoder().encodeToString(OutputFile.png(image)));
    }

    /** Compresses the stored values for the zoom, because a browser's pictures cannot hold them. */
    private static String packed(Grid grid) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream deflater = new DeflaterOutputStream(bytes)) {
            deflater.write(grid.bytes());
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    /** Lists the first elements that are beyond the tolerance, or, if none is, the first that differ. */
    private void elements(Difference difference) {
        double floor = difference.degree() == Difference.Degree.DIFFERENT ? 1 : 0;
        List<List<String>> rows = IntStream.iterate(difference.next(0), i -> i >= 0, i -> difference.next(i + 1))
                .filter(i -> difference.excess(i) > floor)
                .limit(MOST_ROWS)
                .mapToObj(i -> List.of(
                        difference.first().place(i),
                        difference.first().text(i),
                        difference.second().text(i)))
                .toList();
        table(List.of("the first to differ", report.firstName(), report.secondName()), rows);
    }

    private void listing(ComparisonReport.Listing listing) {
        add("<pre class=\"listing\">");
        for (int number = 1; number <= listing.lines().size(); number++) {
            boolean near =
                    IntStream.rangeClosed(number - CONTEXT, number + CONTEXT).anyMatch(listing.marks()::contains);
            if (near || listing.lines().size() <= LONGEST_LISTING) {
                String tag = listing.marks().contains(number) ? "mark" : "span";
                add(
                        "<%s data-line=\"%s\">%s</%s>\n",
                        tag, number, listing.lines().get(number - 1), tag);
            }
        }
        add("</pre>\n");
    }
}
