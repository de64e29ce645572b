package org.bromo.tools.compare;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.client.StateField;
import org.bromo.tools.compare.ChildJvm.EndedException;
import org.bromo.tools.shaderc.TargetEnvironment;

/**
 * Finds the faults of one step of a script. The sanitizer reports each fault once for a device, so the step runs on a new
 * device, with the buffers that the steps before it have left.
 */
public final class ScriptProbe {
    private ScriptProbe() {}

    /** Unless x is negative, the step is a draw, and only that pixel is shaded. */
    static List<String> findings(Script script, String target, long step, int x, int y, Duration timeout)
            throws IOException {
        List<String> arguments = Stream.of(script.file(), target, step, x, y)
                .map(String::valueOf)
                .toList();
        try (ChildJvm child =
                new ChildJvm(ScriptProbe.class, arguments, Map.of("BROMO_CHECK", "1", "BROMO_CHECK_LOG", ""))) {
            child.await(
                    timeout.multipliedBy(Math.min(step, 100) + 1),
                    () -> child.messages().read());
            return child.printed().findings().stream()
                    .filter(finding -> finding.step() > 0)
                    .map(ReplayOutput.Finding::text)
                    .toList();
        } catch (EndedException e) {
            throw Failure.driver("Bromo " + e.how() + " while it checked " + script.file());
        }
    }

    /** The arguments are the script, the target environment, the step's number from 1, and the pixel. */
    public static void main(String[] arguments) throws IOException {
        Script script = Script.read(Path.of(arguments[0]));
        CompiledScript program = new CompiledScript(script, TargetEnvironment.named(arguments[1]));
        long step = Long.parseLong(arguments[2]);
        try (OutputStream _ = ChildJvm.toParent();
                Runner earlier = Runner.open(program, Manifests.choose(null));
                Runner fresh = Runner.openNamed(program, Manifests.choose(null))) {
            script.steps().limit(step - 1).forEach(earlier::step);
            script.buffers().stream()
                    .filter(Replay::isReadable)
                    .forEach(buffer -> fresh.write(buffer, earlier.contents(buffer)));
            System.err.println(Replay.END_OF_STEP);
            script.pipelines()
                    .forEach(pipeline -> pipeline.settings()
                            .set(StateField.ONLY_X, Integer.parseInt(arguments[3]))
                            .set(StateField.ONLY_Y, Integer.parseInt(arguments[4])));
            script.steps().skip(step - 1).findFirst().ifPresent(fresh::step);
        }
        System.exit(0);
    }
}
