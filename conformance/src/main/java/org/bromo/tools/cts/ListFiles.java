package org.bromo.tools.cts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;

/** Reads case lists, baselines and lists of regular expressions, line by line: the CTS's are hundreds of megabytes. */
final class ListFiles {
    private static final Pattern SEPARATOR = Pattern.compile("[,;\t]");
    private static final Pattern COMMENT = Pattern.compile("\\s+#.*");
    private static final Pattern CASE = Pattern.compile("dEQP-[^\\s*.]+\\.[^\\s*]*[^\\s*.]");

    private ListFiles() {}

    /** Reads the cases of a list, and of the lists that it names. */
    static void cases(Path file, Consumer<String> cases) {
        cases(file, cases, new HashSet<>());
    }

    private static void cases(Path file, Consumer<String> cases, Set<Path> open) {
        Path identity = file.toAbsolutePath().normalize();
        if (!open.add(identity)) {
            throw Failure.badInput(file + " includes itself");
        }
        AtomicInteger entries = new AtomicInteger();
        lines(file, line -> {
            // deqp-vk's own export marks each line as a TEST or a GROUP.
            List<String> fields = fields(line.startsWith("TEST: ") ? line.substring(6) : line);
            if (line.startsWith("GROUP: ") || isFiller(fields, entries.get() == 0)) {
                return;
            }
            String entry = fields.getFirst();
            entries.incrementAndGet();
            if (InputFiles.hasExtension(entry, ".txt")) {
                cases(InputFiles.sibling(file.toString(), entry), cases, open);
            } else if (CASE.matcher(entry).matches()) {
                cases.accept(entry);
            } else {
                throw Failure.badInput(quoted(entry) + " is neither a case (dEQP-VK.group.name) nor a list (name.txt)"
                        + (entry.contains("*") ? "; give patterns on the command line" : ""));
            }
        });
        if (entries.get() == 0) {
            throw Failure.badInput(file + " holds no case; each line must begin with one, as in dEQP-VK.info.device");
        }
        open.remove(identity);
    }

    /** Reads the statuses of a results.csv or a failures.csv. */
    static Map<String, Status> baseline(Path file) {
        Map<String, Status> statuses = new HashMap<>();
        lines(file, line -> addStatus(line, statuses));
        return statuses;
    }

    static Map<String, Status> shippedBaseline() throws IOException {
        Map<String, Status> statuses = new HashMap<>();
        String name = "expected-failures.csv";
        lines(
                name,
                Objects.requireNonNull(ListFiles.class.getResourceAsStream(name)),
                line -> addStatus(line, statuses));
        return statuses;
    }

    private static void addStatus(String line, Map<String, Status> statuses) {
        List<String> fields = fields(line);
        String name = fields.getFirst();
        Optional<Status> status = fields.size() < 2 ? Optional.empty() : Status.named(fields.get(1));
        if (status.isEmpty() && isFiller(fields, statuses.isEmpty())) {
            return;
        }
        boolean caseIsNotFirst =
                !name.contains("dEQP-") && fields.stream().anyMatch(field -> field.startsWith("dEQP-"));
        if (status.isEmpty() || name.isEmpty() || caseIsNotFirst) {
            throw Failure.badInput(
                    quoted(line) + " is not CASE,STATUS with a status such as Pass, Fail, Crash or Timeout");
        }
        if (statuses.put(name, status.get()) != null) {
            throw Failure.badInput(name + " has a status already");
        }
    }

    /** Accepts a name if any expression of the files is found in it. */
    static Predicate<String> expressions(List<Path> files) {
        List<Pattern> patterns = new ArrayList<>();
        for (Path file : files) {
            lines(file, line -> patterns.add(expression(uncommented(line))));
        }
        return anyFound(patterns);
    }

    static Predicate<String> anyFound(List<Pattern> patterns) {
        return name ->
                patterns.stream().anyMatch(pattern -> pattern.matcher(name).find());
    }

    static Pattern expression(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw Failure.badInput(quoted(text) + " is not a regular expression: " + e.getDescription());
        }
    }

    /**
     * Whether a row is empty, or a title or header. Those are known by lacking the dot that every case and file has.
     */
    private static boolean isFiller(List<String> fields, boolean atTop) {
        return fields.stream().allMatch(String::isEmpty)
                || (atTop
                        && !fields.getFirst().contains(".")
                        && fields.stream().noneMatch(field -> field.contains("dEQP-VK.")));
    }

    /** Drops a comment that follows a blank. No case's name holds a blank, so no name or expression is cut short. */
    private static String uncommented(String line) {
        return line.contains("#") ? COMMENT.matcher(line).replaceFirst("") : line;
    }

    private static List<String> fields(String line) {
        List<String> fields = new ArrayList<>();
        for (String field : SEPARATOR.split(uncommented(line), -1)) {
            String bare = field.strip();
            boolean inQuotes = bare.length() > 1 && bare.startsWith("\"") && bare.endsWith("\"");
            fields.add(inQuotes ? bare.substring(1, bare.length() - 1).strip() : bare);
        }
        return fields;
    }

    private static String quoted(String text) {
        return "\"" + (text.length() > 300 ? text.substring(0, 300) + "..." : text) + "\"";
    }

    private static void lines(Path file, Consumer<String> lines) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw Failure.badInput(
                    "cannot read " + file + (Files.isDirectory(file) ? ": it is a folder" : ": no such file"));
        }
        try {
            lines(file.toString(), Files.newInputStream(file), lines);
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + ": " + e);
        }
    }

    private static void lines(String file, InputStream bytes, Consumer<String> lines) throws IOException {
        int number = 0;
        try (BufferedReader in = new BufferedReader(new InputStreamReader(bytes, UTF_8))) {
            for (String read = in.readLine(); read != null; read = in.readLine()) {
                number++;
                String line = read.replace("\uFEFF", "").replace('\u00A0', ' ').strip();
                if (line.indexOf(0) >= 0) {
                    throw Failure.badInput("this is not UTF-8 text; save the file as UTF-8");
                }
                if (!line.isEmpty() && !line.startsWith("#")) {
                    lines.accept(line);
                }
            }
        } catch (Failure failure) {
            throw failure.at(file, number);
        }
    }
}
