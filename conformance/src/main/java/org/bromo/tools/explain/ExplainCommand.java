package org.bromo.tools.explain;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TraceRequest.FrameEnd;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.cli.Capture;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.lwjgl.vulkan.VK10;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Parses the options of {@code bromo explain}, and runs it. */
@CommandLine.Command(
        name = "explain",
        description = "Tells how a pixel, a vertex or bytes of a buffer got their value: each command and invocation,"
                + " why fragments were dropped and draws missed, each source line's values, the texels, and blending.",
        customSynopsis = {
            "bromo explain SUBJECT [OPTIONS] SCRIPT",
            "   or: bromo explain SUBJECT [OPTIONS] CAPTURE.gfxr",
            "   or: bromo explain SUBJECT [OPTIONS] -- COMMAND...",
            "where SUBJECT is --pixel X,Y or --buffer NAME --offset BYTES or --vertex N"
        },
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:explained",
            "2:bad input, or no such value, frame or name",
            "3:the device lacks something that the script requires",
            "4:the driver failed"
        })
public final class ExplainCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(
            paramLabel = "SCRIPT | CAPTURE | COMMAND",
            description = "An AmberScript or VkScript file, a capture, or after -- any program.")
    List<String> arguments = new ArrayList<>();

    @Mixin
    SubjectOptions subject = new SubjectOptions();

    @Option(
            names = "--follow",
            description = "Go back through the passes, along a NaN or else the largest contribution. Each step runs"
                    + " the script or the program again.")
    boolean follow;

    @Option(
            names = "--along",
            paramLabel = "NAME",
            description = "Follow the reads of this variable or resource where there are any, or 'all' reads.")
    String along = "";

    @Option(
            names = "--frame",
            paramLabel = "N",
            description = "Which of a program's frames, from 1 (the default). The program is stopped after it.")
    int frame = 1;

    @Option(
            names = "--offscreen",
            description = "For a program that presents no image: each submission that renders is a frame."
                    + " With --buffer, so is each that dispatches or traces rays.")
    boolean offscreen;

    @Option(names = "--json", description = "Print JSON instead of text.")
    boolean json;

    @Option(names = "--target-env", paramLabel = "ENV", description = "As for 'bromo render'.")
    String targetEnvironment = "spv1.0";

    @Override
    public Integer call() {
        Failure.require(frame >= 1, "--frame is " + frame + "; frames count from 1");
        Subject asked = subject.parse("");
        Failure.require(!arguments.isEmpty(), "explain needs an Amber script, a capture, or -- and a program");
        Tracee tracee;
        if (spec.commandLine().getParseResult().originalArgs().contains("--")) {
            tracee = new TracedProgram(arguments);
        } else if (arguments.size() == 1 && Capture.isNamedSo(Path.of(arguments.getFirst()))) {
            tracee = new TracedProgram(new Capture(Path.of(arguments.getFirst())).command());
        } else {
            Script script = script();
            if (asked instanceof Subject.Pixel pixel && pixel.image().isEmpty()) {
                asked = subject.parse(defaultImage(script));
            }
            tracee = new ScriptExplainer(new CompiledScript(script, TargetEnvironment.named(targetEnvironment)));
        }
        FrameEnd submission = asked instanceof Subject.Bytes
                ? FrameEnd.SUBMISSION_THAT_RENDERS_OR_DISPATCHES
                : FrameEnd.SUBMISSION_THAT_RENDERS;
        boolean follows = follow || !along.isEmpty();
        Explainer explainer = new Explainer(tracee);
        Explanation explanation = explainer.explain(new TraceRequest(
                asked, frame, offscreen ? submission : FrameEnd.PRESENTATION, 0, follows, Path.of("")));
        if (follows) {
            explanation = new Backtracker(explainer, along).follow(explanation);
        }
        spec.commandLine()
                .getOut()
                .print(json ? ExplanationJson.of(explanation) + "\n" : ExplanationText.of(explanation));
        spec.commandLine().getOut().flush();
        return ExitStatus.PASSED.code();
    }

    private Script script() {
        Failure.require(arguments.size() == 1, "explain takes one script; put -- before a program and its arguments");
        Failure.require(frame == 1 && !offscreen, "a script has one frame");
        return Script.read(Path.of(arguments.getFirst()));
    }

    /** Returns the first colour attachment, or else the first storage image. */
    private static String defaultImage(Script script) {
        return script.firstColorAttachment()
                .or(() -> script.pipelines().stream()
                        .flatMap(pipeline -> pipeline.bindings().values().stream())
                        .filter(bound -> bound.type() == VK10.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
                        .map(bound -> bound.elements().getFirst().buffer())
                        .findFirst())
                .map(ScriptBuffer::name)
                .orElseThrow(() -> Failure.badInput(
                        script.file() + " has no colour attachment and no storage image; --buffer explains a buffer"));
    }
}
