package org.bromo.conformance.cts;

import static org.bromo.conformance.status.Failure.require;

import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.conformance.client.Manifests;
import org.bromo.conformance.status.ExitStatus;
import org.bromo.conformance.status.Failure;
import org.bromo.conformance.status.Interruption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code bromo cts}. */
@Command(
        name = "cts",
        description = "Runs a subset of the Khronos Vulkan CTS, with the options and files of Mesa's deqp-runner.",
        customSynopsis = "bromo cts --deqp PATH [OPTIONS] [PATTERN...] [-- DEQP-ARGS...]",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:every result was expected, or a flake",
            "1:some result was not: see failures.csv",
            "2:bad input",
            "4:deqp-vk cannot start on the driver"
        })
public final class CtsCommand implements Callable<Integer> {
    private static final int LONGEST_TIMEOUT = 1_000_000;
    private static final int MOST_JOBS = 4096;

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(
            paramLabel = "PATTERN",
            description = "The cases to run, such as 'dEQP-VK.api.smoke.*'; by default all.")
    List<String> words = new ArrayList<>();

    @Option(names = "--deqp", required = true, paramLabel = "PATH", description = "The CTS's deqp-vk.")
    @SuppressWarnings("NullAway.Init")
    Path binary;

    @Option(
            names = "--caselist",
            paramLabel = "FILE",
            parameterConsumer = SeveralFiles.class,
            description = "Lists of cases, or of other lists. Patterns choose among them.")
    List<Path> caseLists = new ArrayList<>();

    @Option(names = "--driver", paramLabel = "MANIFEST", description = "Another driver's ICD manifest, to run on that.")
    @Nullable
    Path driver;

    @Option(names = "--baseline", paramLabel = "FILE", description = "An earlier failures.csv or results.csv.")
    @Nullable
    Path baseline;

    @Option(
            names = "--skips",
            paramLabel = "FILE",
            parameterConsumer = SeveralFiles.class,
            description = "Regular expressions for cases not to run.")
    List<Path> skips = new ArrayList<>();

    @Option(
            names = "--flakes",
            paramLabel = "FILE",
            parameterConsumer = SeveralFiles.class,
            description = "Regular expressions for cases that may fail.")
    List<Path> flakes = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            description = "Where results and logs go; by default cts-results.")
    Path output = Path.of("cts-results");

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            description = "Processes at once; by default, or with 0, one for each CPU.")
    int jobs;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "The limit for one case; by default 60.")
    double timeout = 60;

    @Option(names = "--sample", paramLabel = "N", description = "Run N of the cases, drawn at random.")
    @Nullable
    Integer sample;

    @Option(names = "--seed", paramLabel = "S", description = "The seed of --sample; by default 0.")
    @Nullable
    Long seed;

    @Option(names = "--shard", paramLabel = "I/N", description = "Run part I of N, counted from 1.")
    String shard = "1/1";

    @Option(names = "--resume", description = "Continue the interrupted run in the output folder.")
    boolean resume;

    /** deqp-runner takes several files after one option. Here a pattern ends them too. */
    static final class SeveralFiles implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
            if (arguments.isEmpty() || arguments.peek().startsWith("-")) {
                throw new ParameterException(
                        command.commandLine(), "--caselist, --skips and --flakes each need a FILE");
            }
            List<Path> files = new ArrayList<>(option.<List<Path>>getValue());
            do {
                files.add(Path.of(arguments.pop()));
            } while (!arguments.isEmpty() && !arguments.peek().matches("-.*|dEQP-[^/]*(?<!\\.txt)|.*\\*.*"));
            option.setValue(files);
        }
    }

    /** A signal interrupts the run, and the JVM waits until no deqp-vk is left. */
    @Override
    public Integer call() {
        Interruption interruption = new Interruption();
        try {
            return run().code();
        } catch (InterruptedException | ClosedByInterruptException e) {
            PrintWriter err = spec.commandLine().getErr();
            err.println("bromo: interrupted; to go on, repeat the command with --resume");
            err.flush();
            return ExitStatus.EXPECTATION_FAILED.code();
        } catch (IOException | UncheckedIOException e) {
            throw Failure.badInput("cannot run " + binary + " with its results in " + output + ": " + e);
        } finally {
            interruption.close();
        }
    }

    private ExitStatus run() throws IOException, InterruptedException {
        require(jobs >= 0 && jobs <= MOST_JOBS, "--jobs must be from 0 to " + MOST_JOBS);
        require(timeout > 0 && timeout <= LONGEST_TIMEOUT, "--timeout must be above 0 and at most " + LONGEST_TIMEOUT);
        require(sample == null || sample > 0, "--sample must be at least 1");
        require(seed == null || sample != null, "--seed needs --sample");
        Matcher part = Pattern.compile("([1-9]\\d{0,8})/([1-9]\\d{0,8})").matcher(shard);
        require(
                part.matches() && Integer.parseInt(part.group(1)) <= Integer.parseInt(part.group(2)),
                "--shard must be I/N with I from 1 to N, not " + shard);

        // picocli gives the words on both sides of "--" as one list.
        List<String> typed = spec.root().commandLine().getParseResult().originalArgs();
        int split = words.size() - (typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0);
        Path manifest = Manifests.choose(driver);
        Deqp deqp = new Deqp(
                binary, manifest, words.subList(split, words.size()), Duration.ofNanos((long) (timeout * 1e9)), output);
        Rules rules = rules(manifest);
        List<String> cases = cases(deqp, words.subList(0, split));
        if (sample != null) {
            cases = Selection.sample(cases, sample, seed == null ? 0 : seed);
        }
        return run(
                deqp, rules, Selection.shard(cases, Integer.parseInt(part.group(1)), Integer.parseInt(part.group(2))));
    }

    @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
    private ExitStatus run(Deqp deqp, Rules rules, List<String> cases) throws IOException, InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        Console console = System.console();
        Progress progress = new Progress(out, console != null && console.isTerminal());
        Reports reports = new Reports(output, deqp, rules);
        int processes = jobs == 0 ? Runtime.getRuntime().availableProcessors() : jobs;
        try (Journal journal = new Journal(Files.createDirectories(output))) {
            journal.begin(deqp.identity(cases), resume);
            progress.print("Cases: " + cases.size() + (resume ? ", run already: " + journal.size() : "") + ", jobs: "
                    + processes);
            List<Result> results = new Run(deqp, rules, journal, reports, progress).complete(cases, processes);
            reports.write(results, out);
            return results.stream().allMatch(result -> result.status().succeeds())
                    ? ExitStatus.PASSED
                    : ExitStatus.EXPECTATION_FAILED;
        }
    }

    private Rules rules(Path manifest) throws IOException {
        Map<String, Status> expected = baseline == null ? new HashMap<>() : ListFiles.baseline(baseline);
        if (Manifests.isBromo(manifest)) {
            ListFiles.shippedBaseline().forEach(expected::putIfAbsent);
        }
        return new Rules(expected, ListFiles.expressions(skips), ListFiles.expressions(flakes));
    }

    private List<String> cases(Deqp deqp, List<String> typed) throws IOException, InterruptedException {
        List<String> patterns = typed.stream()
                .flatMap(word -> Arrays.stream(word.split(",", -1)))
                .toList();
        require(!patterns.contains(""), "a pattern is empty");
        if (caseLists.isEmpty()) {
            List<String> asked = patterns.isEmpty() ? List.of("dEQP-VK.*") : patterns;
            Files.createDirectories(output);
            return Selection.matching(deqp.list(asked), asked, binary.toString());
        }
        List<String> listed = new ArrayList<>();
        caseLists.forEach(file -> ListFiles.cases(file, listed::add));
        return Selection.matching(listed, patterns, "the list");
    }
}
