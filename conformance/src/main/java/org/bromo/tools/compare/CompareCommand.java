package org.bromo.tools.compare;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;
import org.bromo.tools.cli.OutputFile;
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
            "       bromo compare [OPTIONS] PICTURE PICTURE",
            "       bromo compare [OPTIONS] FOLDER FOLDER"
        },
        description = "Compares a script on Bromo and on another driver, or two PNG or BMP files, or two folders of"
                + " them. Writes a page, and ends with a verdict.",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:they agree", "1:they differ", "2:bad input"})
public final class CompareCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(arity = "1..2", paramLabel = "INPUT", description = "One script, two pictures or two folders.")
    List<Path> inputs = List.of();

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
            description = "How long a driver may take for one command (default: 120).")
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
        OutputFile page = page();
        ComparisonReport report = inputs.size() == 1 ? ofScript(tolerance) : ofPictures(tolerance);
        page.write(ReportPage.of(report).getBytes(StandardCharsets.UTF_8));

        PrintWriter out = spec.commandLine().getOut();
        out.println(report.title());
        report.facts().forEach(fact -> out.println("  " + fact));
        out.println("Wrote " + output);
        out.println("Verdict: " + report.verdict().sentence());
        report.verdict().details().forEach(detail -> out.println("  " + detail));
        return (report.verdict().agree() ? ExitStatus.PASSED : ExitStatus.EXPECTATION_FAILED).code();
    }

    private OutputFile page() throws IOException {
        boolean isInput = PictureFile.isNamedSo(output) || InputFiles.isNamedLikeScript(output);
        for (Path input : inputs) {
            Failure.require(Files.exists(input), "cannot read " + input + ": no such file");
            isInput |= Files.exists(output) && Files.isSameFile(input, output);
        }
        Failure.require(!isInput, "will not write the page to " + output + "; name an .html file");
        return new OutputFile(output);
    }

    private ComparisonReport ofScript(Tolerance tolerance) throws IOException {
        Path file = inputs.getFirst();
        Failure.require(
                !Files.isDirectory(file) && !PictureFile.isNamedSo(file),
                "name a second picture or folder to compare " + file + " with");
        Failure.require(
                Files.isRegularFile(file.toAbsolutePath()) && !file.startsWith("/dev/stdin"),
                "each driver reads the script, so " + file + " must be a plain file");
        Path manifest = against == null ? null : Path.of(Manifests.value(against));
        // A shader that does not compile is reported before any driver starts.
        CompiledScript program = new CompiledScript(Script.read(file), TargetEnvironment.named(target));
        return ScriptComparison.of(
                program.script(), target, manifest, tolerance, Duration.ofNanos((long) (timeout * 1e9)));
    }

    private ComparisonReport ofPictures(Tolerance tolerance) {
        Path first = inputs.getFirst();
        Path second = inputs.getLast();
        Failure.require(against == null, "--against is for one script, not for two pictures or folders");
        Failure.require(
                !InputFiles.isNamedLikeScript(first), "a script is compared with another driver: --against MANIFEST");
        Failure.require(
                Files.isDirectory(first) == Files.isDirectory(second),
                "cannot compare a folder with a file: " + first + " and " + second);
        PictureComparison comparison = new PictureComparison(first, second, tolerance);
        return Files.isDirectory(first) ? comparison.ofFolders() : comparison.ofFiles();
    }
}
