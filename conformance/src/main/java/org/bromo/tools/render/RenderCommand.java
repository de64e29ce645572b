package org.bromo.tools.render;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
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
        description = "Runs an AmberScript or a VkScript, or renders the built-in scene to bromo.png.",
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

    @Parameters(arity = "0..1", paramLabel = "SCRIPT", description = "The AmberScript or VkScript file to run.")
    @Nullable
    Path file;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT.png",
            description = "Where to write the picture.")
    @Nullable
    Path output;

    @Option(
            names = "--attachment",
            paramLabel = "NAME",
            description = "The attachment or image of the script that -o writes. The default is its first colour"
                    + " attachment.")
    @Nullable
    String attachment;

    @Option(names = "--aspect", paramLabel = "ASPECT", description = "The 'depth' or the 'stencil' of that attachment.")
    TracedAttachment.@Nullable Aspect aspect;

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
        Failure.require(attachment == null || (file != null && output != null), "--attachment needs a script and -o");
        Failure.require(aspect == null || attachment != null, "--aspect needs --attachment");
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

    private static Optional<ScriptBuffer> named(Script script, String name) {
        List<String> names = script.images().stream().map(ScriptBuffer::name).toList();
        Failure.require(
                names.contains(name),
                script.file() + " has no attachment or image '" + name + "'"
                        + (names.isEmpty() ? "" : "; there are " + String.join(", ", names)));
        return Optional.of(script.images().get(names.indexOf(name)));
    }

    /** A picture shows either the depth or the stencil of a buffer that has both. */
    private ElementType channels(ScriptBuffer buffer) {
        ElementType type = buffer.type();
        String name = "'" + buffer.name() + "'";
        if (aspect == null || (aspect == TracedAttachment.Aspect.COLOR && !type.isDepthOrStencil())) {
            Failure.require(
                    type.channel('D').isEmpty() || type.channel('S').isEmpty(),
                    name + " has depth and stencil; choose one with --aspect");
            return type;
        }
        String wanted = aspect.name();
        return type.only(type.channel(wanted.charAt(0))
                .orElseThrow(() -> Failure.badInput(name + " has no " + wanted.toLowerCase(Locale.ROOT))));
    }

    private ExitStatus run(CompiledScript program, @Nullable OutputFile png) {
        Script script = program.script();
        PrintWriter err = spec.commandLine().getErr();
        Optional<ScriptBuffer> saved = attachment == null ? script.firstColorAttachment() : named(script, attachment);
        Optional<ElementType> channels = saved.map(this::channels);
        Set<Integer> failedLines = new HashSet<>();
        try (Runner runner = Runner.open(program, Manifests.choose(driver))) {
            script.steps()
                    .forEach(command -> runner.step(command)
                            .filter(_ -> failedLines.add(command.line()))
                            .ifPresent(wrong ->
                                    err.println("bromo: " + script.file() + ":" + command.line() + ": " + wrong)));
            if (png != null) {
                saved.ifPresentOrElse(
                        buffer -> png.write(runner.picture(buffer, channels.orElseThrow())),
                        () -> err.println("bromo: " + script.file() + " has no colour attachment, so " + png.path()
                                + " was not written"));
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
