package org.bromo.tools.compare;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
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

/** Writes a report as one HTML file that fetches nothing. Only the zoom and the exposure need its script. */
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
        List<Section> sections = report.sections();
        int leading = !sections.isEmpty() && sections.getFirst() instanceof ComparisonReport.Comparison ? 1 : 0;
        list(report.facts().subList(0, Math.min(leading, report.facts().size())));
        sections(sections.subList(0, leading));
        list(report.facts()
                .subList(
                        Math.min(leading, report.facts().size()), report.facts().size()));
        sections(sections.subList(leading, sections.size()));
        if (!report.verdict().unchecked().isEmpty()) {
            add("<h2>Not checked</h2>\n");
            list(report.verdict().unchecked());
        }
        add("<footer>%s</footer>\n", RenderingVersion.DESCRIPTION);
        html.append("<script>\n")
                .append(BundledFiles.text(ReportPage.class, "page.js"))
                .append("</script>\n");
        return html.append("</body></html>\n").toString();
    }

    private void sections(List<Section> sections) throws IOException {
        for (Section section : sections) {
            add("<section><h2>%s</h2>\n", section.title());
            switch (section) {
                case ComparisonReport.Comparison comparison -> comparison(comparison.difference());
                case ComparisonReport.Picture picture -> picture(picture.grid());
                case ComparisonReport.Text text -> add("<pre>%s</pre>\n", text.text());
                case ComparisonReport.Folded folded ->
                    add(
                            "<details><summary>%s lines</summary><pre>%s</pre></details>\n",
                            folded.text().lines().count(), folded.text());
                case ComparisonReport.Table table -> table(table.heads(), table.rows());
                case ComparisonReport.Listing listing -> listing(listing);
            }
            add("</section>\n");
        }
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

    private void picture(Grid grid) throws IOException {
        if (fitsOnPage(grid)) {
            open("single", grid, 0);
            add("><div class=\"panels\">");
            figure(grid.size() + " " + grid.type().name(), Views.picture(grid), Views.isolatedSpecials(grid));
            add("</div><p class=\"legend\">");
            legendOfSpecials(grid);
            add("</p></div>\n");
        }
    }

    /** Begins the tag that holds a picture's stored values. */
    private void open(String kind, Grid grid, int worst) throws IOException {
        List<List<Object>> fields = grid.fields().stream()
                .map(field -> List.<Object>of(
                        String.valueOf(field.channel()),
                        field.bitOffset(),
                        field.bits(),
                        field.kind().name()))
                .toList();
        String layout = Json.of(Map.of("stride", grid.type().size(), "fields", fields, "worst", worst));
        add("<div class=\"%s\" data-layout=\"%s\" data-first=\"%s\"", kind, layout, packed(grid));
    }

    private void comparison(Difference difference) throws IOException {
        Grid first = difference.first();
        Grid second = difference.second();
        add(
                "<p>%s%s: %s.</p>\n",
                first.isPicture() ? first.size() + " " : "", first.type().name(), difference.summary());
        if (!fitsOnPage(first)) {
            elements(difference);
            return;
        }
        open("comparison", first, difference.worst());
        add(" data-second=\"%s\"><div class=\"panels\">", packed(second));
        figure(report.firstName(), Views.picture(first), Views.isolatedSpecials(first));
        figure(report.secondName(), Views.picture(second), Views.isolatedSpecials(second));
        figure("Heat map", Views.heatMap(difference), Views.isolated(difference));
        add("""
                </div>
                <p class="legend"><i class="same"></i>identical <i class="near"></i>within the tolerance
                <i class="far"></i>beyond it, up to the worst
                """);
        if (!difference.excused().isEmpty()) {
            add("<i class=\"edge\"></i>on an edge or a texel boundary\n");
        }
        legendOfSpecials(first, second);
        add("</p></div>\n");
    }

    private void legendOfSpecials(Grid... grids) {
        for (Views.Special special : Views.Special.values()) {
            List<String> counts = Arrays.stream(grids)
                    .map(grid -> Integer.toString(special.pixels(grid).cardinality()))
                    .toList();
            if (counts.stream().anyMatch(count -> !count.equals("0"))) {
                add(
                        "<i style=\"background: #%s\"></i>%s (pixels: %s)\n",
                        HexFormat.of().toHexDigits(special.colour, 6), special.word, String.join(" against ", counts));
            }
        }
    }

    private void figure(String caption, BufferedImage image, int[] circled) {
        add(
                "<figure><figcaption>%s</figcaption><div style=\"--shape: %s\">"
                        + "<img alt=\"%s\" src=\"data:image/png;base64,%s\">",
                caption,
                (double) image.getWidth() / image.getHeight(),
                caption,
                Base64.getEncoder().encodeToString(OutputFile.png(image)));
        for (int pixel : circled) {
            add(
                    "<span class=\"isolated\" style=\"left: %s%%; top: %s%%\"></span>",
                    (float) (100 * (pixel % image.getWidth() + 0.5) / image.getWidth()),
                    (float) (100 * (Math.floorDiv(pixel, image.getWidth()) + 0.5) / image.getHeight()));
        }
        add("</div></figure>\n");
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
        List<List<String>> rows = difference
                .differing()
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
