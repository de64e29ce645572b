package org.bromo.tools.explain;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Parses the options of {@code bromo explain}, and runs it. */
@CommandLine.Command(
        name = "explain",
        description = "Tells how one pixel got its colour: each draw and primitive, why fragments were dropped, each"
                + " source line's values, the texels, and blending.",
        customSynopsis = {
            "bromo explain --pixel X,Y [OPTIONS] FILE.amber",
            "   or: bromo explain --pixel X,Y [OPTIONS] -- COMMAND..."
        },
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:explained",
            "2:bad input, or no such pixel, frame or attachment",
            "3:the device lacks something that the script requires",
            "4:the driver failed"
        })
public final class ExplainCommand implements Callable<Integer> {
    private static final Pattern PIXEL = Pattern.compile("\\s*(\\d{1,5})\\s*,\\s*(\\d{1,5})\\s*");

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(paramLabel = "FILE.amber | COMMAND", description = "An AmberScript file, or after -- any program.")
    List<String> subject = new ArrayList<>();

    @Option(names = "--pixel", required = true, paramLabel = "X,Y", description = "From 0,0 at the top left.")
    String pixel = "";

    @Option(
            names = "--attachment",
            paramLabel = "NAME",
            description = "A script's buffer, an image's debug name, or a number from the list that ends a report."
                    + " The default is a script's first colour attachment, or the image that a program presents.")
    @Nullable
    String attachment;

    @Option(
            names = "--frame",
            paramLabel = "N",
            description = "Which of a program's frames, from 1 (the default). The program is stopped after it.")
    int frame = 1;

    @Option(
            names = "--offscreen",
            description = "For a program that presents no image: each submission that renders is a frame.")
    boolean offscreen;

    @Option(names = "--layer", paramLabel = "N", description = "A program's layer or view, from 0 (the default).")
    int layer;

    @Option(names = "--json", description = "Print JSON instead of text.")
    boolean json;

    @Option(names = "--target-env", paramLabel = "ENV", description = "As for 'bromo render'.")
    String targetEnvironment = "spv1.0";

    @Override
    public Integer call() {
        Matcher place = PIXEL.matcher(pixel);
        Failure.require(
                place.matches(), "--pixel is '" + pixel + "'; it must be two whole numbers, as in --pixel 10,20");
        Failure.require(frame >= 1, "--frame is " + frame + "; frames count from 1");
        Failure.require(layer >= 0, "--layer is " + layer + "; layers count from 0");
        Failure.require(!subject.isEmpty(), "explain needs an Amber script, or -- and a program");
        int x = Integer.parseInt(place.group(1));
        int y = Integer.parseInt(place.group(2));
        boolean isProgram = spec.commandLine().getParseResult().originalArgs().contains("--");
        Explanation explanation = isProgram
                ? new ProgramExplainer(subject, x, y, layer, frame, offscreen).explain(attachment)
                : script(x, y);
        spec.commandLine()
                .getOut()
                .print(json ? ExplanationJson.of(explanation) + "\n" : ExplanationText.of(explanation));
        spec.commandLine().getOut().flush();
        return ExitStatus.PASSED.code();
    }

    private Explanation script(int x, int y) {
        Failure.require(subject.size() == 1, "explain takes one script; put -- before a program and its arguments");
        Failure.require(frame == 1 && layer == 0 && !offscreen, "a script has one frame and one layer");
        Script script = Script.read(Path.of(subject.getFirst()));
        String name = attachment != null
                ? attachment
                : script.firstColorAttachment()
                        .map(ScriptBuffer::name)
                        .orElseThrow(() -> Failure.badInput(script.file() + " has no colour attachment"));
        return ScriptExplainer.explain(
                new CompiledScript(script, TargetEnvironment.named(targetEnvironment)), x, y, name);
    }
}
