package org.bromo.tools.compare;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.client.StateField;
import org.bromo.tools.client.StateValues;
import org.bromo.tools.shaderc.TargetEnvironment;

/**
 * Runs a script on Bromo once for each of {@link Boundaries#SHIFTS}, with all its viewports moved. A run starts when it is
 * first needed, and goes only as far as it is asked to.
 */
final class ShiftedRuns implements AutoCloseable {
    private final Script script;
    private final String target;
    private final Map<Boundaries.Shift, Run> runs = new HashMap<>();

    private final class Run {
        final Script moved = Script.read(Path.of(script.file()));
        final Iterator<ScriptCommand> steps = moved.steps().iterator();
        final Runner runner;
        long done;

        Run(Boundaries.Shift shift) {
            for (ScriptPipeline pipeline : moved.pipelines()) {
                StateValues state = pipeline.settings();
                state.set(StateField.VIEWPORT_X, state.real(StateField.VIEWPORT_X) + shift.x())
                        .set(StateField.VIEWPORT_Y, state.real(StateField.VIEWPORT_Y) + shift.y());
            }
            runner = Runner.open(new CompiledScript(moved, TargetEnvironment.named(target)), Manifests.choose(null));
        }
    }

    ShiftedRuns(Script script, String target) {
        this.script = script;
        this.target = target;
    }

    /** Returns the difference in a buffer after a step, with the pixels on edges and texel boundaries excused. */
    Difference excuse(Difference difference, ScriptBuffer buffer, long step) {
        Boundaries boundaries = new Boundaries(difference);
        for (Boundaries.Shift shift : Boundaries.SHIFTS) {
            if (boundaries.isSettled() || script.firstColorAttachment().isEmpty()) {
                break;
            }
            Run run = runs.computeIfAbsent(shift, Run::new);
            for (; run.done < step; run.done++) {
                run.runner.step(run.steps.next());
            }
            byte[] bytes = new byte[buffer.size()];
            run.runner
                    .contents(run.moved.buffers().get(script.buffers().indexOf(buffer)))
                    .get(0, bytes);
            Grid own = difference.first();
            boundaries.add(new Grid(own.type(), own.width(), own.height(), true, bytes));
        }
        return boundaries.result();
    }

    @Override
    public void close() {
        runs.values().forEach(run -> run.runner.close());
    }
}
