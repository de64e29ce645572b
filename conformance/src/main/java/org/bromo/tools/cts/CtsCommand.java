package org.bromo.tools.cts;

import static org.bromo.tools.cli.Failure.require;

import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.Interruption;
import org.bromo.tools.client.Manifests;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Parses the options of {@code bromo cts}, and runs it. */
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

    @Option(names = "--resume", description = "Continue the interrupted run in the output folder.")
    boolean resume;

    @Mixin
    SelectionOptions selection = new SelectionOptions();

    @Mixin
    ProcessOptions process = new ProcessOptions();

    @Mixin
    ScheduleOptions schedule = new ScheduleOptions();

    @Mixin
    LogOptions logs = new LogOptions();

    /** Takes several files after one option, as deqp-runner does. A pattern of cases also ends the list. */
    static final class SeveralFiles implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
            if (arguments.isEmpty() || arguments.peek().startsWith("-")) {
                throw new ParameterException(
                        command.commandLine(), "--caselist, --skips, --flakes and --single-thread each need a FILE");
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
        selection.check();
        process.check();
        schedule.check();
        logs.check();

        // picocli gives the words on both sides of "--" as one list.
        List<String> typed = spec.root().commandLine().getParseResult().originalArgs();
        int split = words.size() - (typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0);
        Deqp deqp = new Deqp(binary, process, words.subList(split, words.size()), output);
        Rules rules = rules(process.manifest());
        return run(deqp, rules, selection.narrow(cases(deqp, words.subList(0, split))));
    }

    @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
    private ExitStatus run(Deqp deqp, Rules rules, List<String> cases) throws IOException, InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        Console console = System.console();
        Progress progress = new Progress(out, console != null && console.isTerminal(), logs.timestamp);
        Reports reports = new Reports(output, deqp, rules, logs);
        try (Journal journal = new Journal(Files.createDirectories(output))) {
            if (!process.renderer.isEmpty()) {
                checkRenderer(deqp.deviceName(), progress);
            }
            journal.begin(deqp.identity(cases), resume);
            progress.print("Cases: " + cases.size() + (resume ? ", run already: " + journal.size() : "") + ", jobs: "
                    + schedule.processes());
            List<Result> results = new CaseRunner(deqp, rules, schedule, journal, reports, progress).complete(cases);
            if (results.size() < cases.size()) {
                progress.print("Stopped by --max-fails; cases without a result: " + (cases.size() - results.size()));
            }
            reports.write(results, out);
            return results.stream().allMatch(result -> result.status().succeeds())
                    ? ExitStatus.PASSED
                    : ExitStatus.EXPECTATION_FAILED;
        }
    }

    /**
     * Fails unless the expression is found in the device's name, or in the log's whole line, which deqp-runner
     * searches.
     */
    private void checkRenderer(String device, Progress progress) {
        String line = "deviceName: " + device;
        Predicate<String> found = ListFiles.expression(process.renderer).asPredicate();
        require(
                found.test(device) || found.test(line),
                "the device is " + device + ", which does not match --renderer-check " + process.renderer);
        progress.print(line);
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
