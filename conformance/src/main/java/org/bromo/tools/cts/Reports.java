package org.bromo.tools.cts;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes what a finished run leaves: its files in the output folder, and a summary. */
record Reports(Path folder, Deqp deqp, Rules rules, LogOptions options) {
    private static final Pattern NOT_XML = Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\x7F\\uFFFE\\uFFFF]");

    /** Says why a case is notable, where its logs are, and how to run it again. */
    String details(Result result) {
        Path qpa = QpaLog.file(folder, result.name());
        return result.message()
                + "\n  log: " + folder.resolve(result.log()) + (Files.exists(qpa) ? " and " + qpa : "")
                + "\n  repeat: " + deqp.repeatCommand(result.name());
    }

    void write(List<Result> results, PrintWriter out) throws IOException {
        List<String> failures = results.stream()
                .filter(result -> !result.status().succeeds())
                .map(result -> result.name() + "," + result.status())
                .toList();
        List<Result> lost = results.stream().filter(rules::isLostPass).toList();
        write(
                "results.csv",
                results.stream().map(result -> result.name() + "," + result.status() + "," + result.seconds()));
        write("failures.csv", failures.stream());
        write(
                "new-skips.txt",
                Stream.concat(
                        Stream.of("# bromo cts new skips, version 1"),
                        lost.stream().map(result -> result.name() + " # " + result.message())));
        try (Writer file = Files.newBufferedWriter(folder.resolve("junit.xml"))) {
            writeJunit(results, XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(file));
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }

        list(
                "Passes that became skips",
                lost.stream()
                        .map(result -> result.name() + ": " + result.message())
                        .toList(),
                "new-skips.txt",
                out);
        list("Unexpected results", failures, "failures.csv", out);
        Map<Status, Integer> counts = new EnumMap<>(Map.of(Status.PASS, 0));
        results.forEach(result -> counts.merge(result.status(), 1, Integer::sum));
        out.println(counts.entrySet().stream()
                        .map(count -> count.getKey() + ": " + count.getValue())
                        .collect(Collectors.joining(", "))
                + "; see " + folder.resolve("results.csv"));
        out.flush();
    }

    private void write(String name, Stream<String> lines) throws IOException {
        try (Writer file = Files.newBufferedWriter(folder.resolve(name))) {
            for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
                file.append(each.next()).append('\n');
            }
        }
    }

    private void list(String title, List<String> lines, String file, PrintWriter out) {
        int listed = options.summaryLimit == 0 ? lines.size() : options.summaryLimit;
        if (!lines.isEmpty()) {
            out.println(title + ":");
            lines.stream().limit(listed).forEach(line -> out.println("  " + line));
        }
        if (lines.size() > listed) {
            out.println("  and " + (lines.size() - listed) + " more in " + folder.resolve(file));
        }
    }

    private void writeJunit(List<Result> results, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeStartDocument("UTF-8", "1.0");
        xml.writeStartElement("testsuites");
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", "dEQP-VK");
        xml.writeAttribute("tests", Integer.toString(results.size()));
        xml.writeAttribute("failures", count(results, status -> !status.succeeds()));
        xml.writeAttribute("errors", "0");
        xml.writeAttribute("skipped", count(results, Reports::showsAsSkipped));
        for (Result result : results) {
            xml.writeCharacters("\n");
            writeCase(result, xml);
        }
        xml.writeCharacters("\n");
        xml.writeEndDocument();
        xml.close();
    }

    private void writeCase(Result result, XMLStreamWriter xml) throws XMLStreamException {
        Status status = result.status();
        xml.writeStartElement("testcase");
        xml.writeAttribute(
                "classname",
                legal(result.name().substring(0, Math.max(0, result.name().lastIndexOf('.')))));
        xml.writeAttribute("name", legal(result.name()));
        xml.writeAttribute("time", result.seconds());
        if (!status.succeeds()) {
            xml.writeStartElement("failure");
            xml.writeAttribute("type", status.toString());
            xml.writeAttribute("message", legal(result.message()));
            xml.writeCharacters(legal(details(result)));
            xml.writeEndElement();
        } else if (showsAsSkipped(status)) {
            xml.writeEmptyElement("skipped");
            xml.writeAttribute("message", legal(status + ": " + result.message()));
        } else if (status != Status.PASS) {
            xml.writeStartElement("system-out");
            xml.writeCharacters(legal(status + ": " + (status.isNotable() ? details(result) : result.message())));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private static boolean showsAsSkipped(Status status) {
        return status == Status.SKIP || status == Status.EXPECTED_FAIL;
    }

    private static String count(List<Result> results, Predicate<Status> test) {
        return Long.toString(results.stream().map(Result::status).filter(test).count());
    }

    /** XML cannot hold most control characters, even escaped. */
    private static String legal(String text) {
        return NOT_XML.matcher(text).replaceAll("?");
    }
}
