package org.bromo.tools.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.endtoend.Host;
import org.bromo.tools.endtoend.StoppedTool;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how {@code bromo explain} deals with runs that fail or are stopped. */
class ExplainRunsTest {
    @Test
    void aBufferThatTheFrameBeforeLacksKeepsItsHistory() {
        Tracee script = new ScriptExplainer(new CompiledScript(
                Script.read(Host.resource("explain/reduce.amber")), TargetEnvironment.named("spv1.0")));
        Explainer secondFrameOnly = new Explainer(request -> request.frame() == 2
                ? script.run(request.about(request.subject(), 1, request.until()))
                : new Tracee.Trace(List.of(), "", "", List.of()));
        Explanation start = secondFrameOnly.explain(new TraceRequest(
                new Subject.Bytes("totals", 8, 4), 2, TraceRequest.FrameEnd.PRESENTATION, 0, true, Path.of("")));

        Explanation followed = new Backtracker(secondFrameOnly, "").follow(start);

        assertEquals(
                "no command of the frame writes it", followed.trail().getLast().text());
    }

    @Test
    void aScriptThatIsStoppedLeavesNoTrace(@TempDir Path folder) throws Exception {
        String script = Files.readString(Host.resource("explain/reduce.amber"));
        Path endless =
                Files.writeString(folder.resolve("long.amber"), script + "REPEAT 100000\nRUN second 12 1 1\nEND\n");
        StoppedTool.assertTidiesUp(folder, TraceRequest.SUFFIX, Map.of(), "explain", "--buffer=totals", endless);
    }
}
