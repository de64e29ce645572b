package org.bromo.tools.render;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.OutputFile;
import org.bromo.tools.client.Driver;
import org.bromo.tools.client.Features;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.render.demo.DemoScene;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Parses the options of {@code bromo render}, and runs it. */
@CommandLine.Command(
        name = "render",
        description = "Runs an Amber script, or renders the built-in scene to bromo.png.",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:passed",
            "1:an expectation failed",
            "2:bad input",
            "3:the device lacks something that the script requires",
            "4:the driver failed"
        })
public final class RenderCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "FILE.amber", description = "The AmberScript file to run.")
    @Nullable
    Path file;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT.png",
            description = "Where to write the picture: a script's first colour attachment.")
    @Nullable
    Path output;

    @Option(names = "--driver", paramLabel = "MANIFEST", description = "Another driver's ICD manifest, to run on that.")
    @Nullable
    Path driver;

    @Option(
            names = "--target-env",
            paramLabel = "ENV",
            description = "What shaders without a TARGET_ENV are compiled for: spv1.0 (the default) to spv1.6,"
                    + " or vulkan1.0 to vulkan1.4.")
    String targetEnvironment = "spv1.0";

    @Override
    public Integer call() {
        TargetEnvironment target = TargetEnvironment.named(targetEnvironment);
        if (file == null) {
            return renderScene(new OutputFile(output == null ? Path.of("bromo.png") : output))
                    .code();
        }
        OutputFile png = output == null ? null : new OutputFile(output);
        return run(new CompiledScript(Script.read(file), target), png).code();
    }

    private ExitStatus renderScene(OutputFile png) {
        try (Driver opened = Driver.open(Manifests.choose(driver), 1, List.of());
                LogicalDevice device = new LogicalDevice(new Features(opened))) {
            png.write(DemoScene.render(device));
            spec.commandLine().getOut().println("Rendered " + png.path() + " on " + opened.deviceName());
        }
        return ExitStatus.PASSED;
    }

    private ExitStatus run(CompiledScript program, @Nullable OutputFile png) {
        Script script = program.script();
        PrintWriter err = spec.commandLine().getErr();
        Set<Integer> failedLines = new HashSet<>();
        try (Runner runner = Runner.open(program, Manifests.choose(driver))) {
            script.steps()
                    .forEach(command -> runner.step(command)
                            .filter(_ -> failedLines.add(command.line()))
                            .ifPresent(wrong ->
                                    err.println("bromo: " + script.file() + ":" + command.line() + ": " + wrong)));
            if (png != null) {
                script.firstColorAttachment()
                        .ifPresentOrElse(
                                buffer -> png.write(runner.picture(buffer)),
                                () -> err.println("bromo: " + script.file() + " has no colour attachment, so "
                                        + png.path() + " was not written"));
            }
            long all = script.statements().stream()
                    .filter(ScriptCommand.Expectation.class::isInstance)
                    .count();
            spec.commandLine()
                    .getOut()
                    .println(script.file() + ": " + (all - failedLines.size()) + " of " + all + " expectations hold on "
                            + runner.deviceName());
        }
        return failedLines.isEmpty() ? ExitStatus.PASSED : ExitStatus.EXPECTATION_FAILED;
    }
}
