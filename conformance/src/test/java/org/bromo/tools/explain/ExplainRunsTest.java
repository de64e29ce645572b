package org.bromo.tools.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.Main;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.endtoend.Host;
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
        Process process = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "@" + System.getProperty("bromo.jvm.options"),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-Dbromo.manifest=" + System.getProperty("bromo.manifest"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "explain",
                        "--buffer=totals",
                        endless.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            while (traces(folder).isEmpty()) {
                assertTrue(process.isAlive());
                Thread.sleep(20);
            }
        } finally {
            process.destroy();
            process.waitFor();
        }
        assertEquals(List.of(), traces(folder));
    }

    private static List<Path> traces(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(TraceRequest.SUFFIX))
                    .toList();
        }
    }
}
