package org.bromo.tools.compare;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.cli.Capture;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;
import org.bromo.tools.cli.OutputFile;
import org.bromo.tools.cli.Terminal;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Parses the options of {@code bromo compare}, and runs it. */
@Command(
        name = "compare",
        customSynopsis = {
            "bromo compare [OPTIONS] FILE.amber [--against MANIFEST]",
            "       bromo compare [OPTIONS] CAPTURE.gfxr [--against MANIFEST]",
            "       bromo compare [OPTIONS] [--against MANIFEST] -- COMMAND...",
            "       bromo compare [OPTIONS] PICTURE PICTURE",
            "       bromo compare [OPTIONS] FOLDER FOLDER"
        },
        description =
                "Finds the first command of a script, a capture or a program whose result differs between Bromo"
                        + " and another driver. Also compares two PNG or BMP files, or two folders of them. Writes a page, and ends with a verdict.",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:they agree", "1:they differ, or the program or a driver crashed", "2:bad input"})
public final class CompareCommand implements Callable<Integer> {
    private static final String PROGRAM_FRAMES = "1-100";

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(
            arity = "1..*",
            paramLabel = "INPUT",
            description = "A script, a capture, two pictures, two folders, or after -- any program.")
    List<String> words = List.of();

    @Option(
            names = "--against",
            paramLabel = "MANIFEST",
            description = "The other driver's ICD manifest. Without it, the machine's GPU.")
    @Nullable
    Path against;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT.html",
            description = "Where to write the page (default: ${DEFAULT-VALUE}).")
    Path output = Path.of("report.html");

    @Option(
            names = {"--frames", "--frame"},
            paramLabel = "RANGE",
            description = "The frames to compare, such as 7, 1-20 or 5- (default: " + PROGRAM_FRAMES
                    + " of a program, and all of a capture). The program is stopped after them.")
    @Nullable
    String frames;

    @Option(
            names = "--offscreen",
            description = "Each submission that renders is a frame, even if images are presented.")
    boolean offscreen;

    @Option(
            names = "--tolerance",
            paramLabel = "LEVELS",
            description = "How many of 255 levels a channel may be off (default: 2).")
    double levels = 2;

    @Option(
            names = "--float-tolerance",
            paramLabel = "ERROR",
            description = "How far a float may be off: absolute up to 1, relative above (default: ${DEFAULT-VALUE}).")
    double floats = 0.001;

    @Option(
            names = "--outliers",
            paramLabel = "PERCENT",
            description = "How many of a picture's pixels may be beyond the tolerance (default: 0).")
    double outliers;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long a driver may take for one command, and a program for its next (default: 120).")
    double timeout = 120;

    @Option(
            names = "--target-env",
            paramLabel = "ENV",
            description = "What shaders without a TARGET_ENV are compiled for, as in bromo render.")
    String target = "spv1.0";

    @Override
    public Integer call() throws IOException {
        Failure.require(levels >= 0 && levels <= 255, "--tolerance must be from 0 to 255");
        Failure.require(floats >= 0 && Double.isFinite(floats), "--float-tolerance must be 0 or more");
        Failure.require(outliers >= 0 && outliers <= 100, "--outliers must be from 0 to 100");
        Failure.require(timeout > 0, "--timeout must be more than 0");
        Tolerance tolerance = new Tolerance(levels, floats, outliers);
        List<String> arguments = spec.commandLine().getParseResult().originalArgs();
        boolean isProgram = arguments.contains("--");
        Failure.require(
                isProgram ? arguments.size() - arguments.indexOf("--") - 1 == words.size() : words.size() <= 2,
                "compare takes one or two files, or else -- and then a program and its arguments");
        List<Path> inputs = isProgram ? List.of() : words.stream().map(Path::of).toList();
        OutputFile page = page(inputs);
        ComparisonReport report;
        if (isProgram) {
            report = ofProgram(words.getFirst(), words, false, tolerance);
        } else if (inputs.size() == 1 && Capture.isNamedSo(inputs.getFirst())) {
            report = ofProgram(words.getFirst(), new Capture(inputs.getFirst()).command(), true, tolerance);
        } else {
            Failure.require(frames == null && !offscreen, "only a program or a capture has frames");
            report = inputs.size() == 1
                    ? ofScript(inputs.getFirst(), tolerance)
                    : ofPictures(inputs.getFirst(), inputs.getLast(), tolerance);
        }
        page.write(ReportPage.of(report).getBytes(StandardCharsets.UTF_8));

        Consumer<String> print = line -> spec.commandLine().getOut().println(Terminal.printable(line));
        print.accept(report.title());
        report.facts().forEach(fact -> print.accept("  " + fact));
        print.accept("Wrote " + output);
        print.accept("Verdict: " + report.verdict().sentence());
        report.verdict().details().forEach(detail -> print.accept("  " + detail));
        if (!report.verdict().unchecked().isEmpty()) {
            print.accept("Not checked:");
            report.verdict().unchecked().forEach(cause -> print.accept("  " + cause));
        }
        return (report.verdict().agree() ? ExitStatus.PASSED : ExitStatus.EXPECTATION_FAILED).code();
    }

    private OutputFile page(List<Path> inputs) throws IOException {
        boolean isInput =
                PictureFile.isNamedSo(output) || Capture.isNamedSo(output) || InputFiles.isNamedLikeScript(output);
        for (Path input : inputs) {
            Failure.require(Files.exists(input), "cannot read " + input + ": no such file");
            isInput |= Files.exists(output) && Files.isSameFile(input, output);
        }
        Failure.require(!isInput, "will not write the page to " + output + "; name an .html file");
        return new OutputFile(output);
    }

    private @Nullable Path manifest() {
        return against == null ? null : Path.of(Manifests.value(against));
    }

    private Duration limit() {
        return Duration.ofNanos((long) (timeout * 1e9));
    }

    private ComparisonReport ofProgram(String subject, List<String> command, boolean isCapture, Tolerance tolerance)
            throws IOException {
        FrameRange range =
                FrameRange.parse(Objects.requireNonNullElse(frames, isCapture ? "1-" : PROGRAM_FRAMES), offscreen);
        return ProgramComparison.of(new ProgramComparison.Request(
                subject, command, isCapture, manifest(), range, tolerance, limit(), reproducer()));
    }

    /** The reproducer lies beside the page. It replaces an earlier one, but never a script of the user's. */
    private Path reproducer() throws IOException {
        byte[] header = ReproducerText.HEADER.getBytes(StandardCharsets.UTF_8);
        for (int number = 1; ; number++) {
            Path file = output.resolveSibling("reproducer" + (number > 1 ? "-" + number : "") + ".amber");
            if (Files.isRegularFile(file) && Files.isReadable(file)) {
                try (InputStream start = Files.newInputStream(file)) {
                    if (Arrays.equals(start.readNBytes(header.length), header)) {
                        return file;
                    }
                }
            } else if (!Files.exists(file)) {
                return file;
            }
        }
    }

    private ComparisonReport ofScript(Path file, Tolerance tolerance) throws IOException {
        Failure.require(
                !Files.isDirectory(file) && !PictureFile.isNamedSo(file),
                "name a second picture or folder to compare " + file + " with");
        Failure.require(
                Files.isRegularFile(file.toAbsolutePath()) && !file.startsWith("/dev/stdin"),
                "each driver reads the script, so " + file + " must be a plain file");
        Path manifest = manifest();
        // A shader that does not compile is reported before any driver starts.
        CompiledScript program = new CompiledScript(Script.read(file), TargetEnvironment.named(target));
        return ScriptComparison.run(program.script(), target, manifest, tolerance, limit())
                .report();
    }

    private ComparisonReport ofPictures(Path first, Path second, Tolerance tolerance) {
        Failure.require(
                against == null,
                "--against is for one script, not for two pictures or folders; put -- before a program");
        Failure.require(
                !InputFiles.isNamedLikeScript(first), "a script is compared with another driver: --against MANIFEST");
        Failure.require(
                Files.isDirectory(first) == Files.isDirectory(second),
                "cannot compare a folder with a file: " + first + " and " + second);
        PictureComparison comparison = new PictureComparison(first, second, tolerance);
        return Files.isDirectory(first) ? comparison.ofFolders() : comparison.ofFiles();
    }
}
