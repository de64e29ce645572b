package org.bromo.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs {@link LoopCheck} in a JVM of its own, with the flags that the driver gives the JIT compilers. */
class LoopCheckTest {
    private static final Path BRIDGE = Path.of(System.getProperty("bromo.root"), "icd-bridge/src/main/c/renderer");

    private record Outcome(int status, String output) {}

    private static Outcome check(Class<?> main, List<String> flags, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:+UseSerialGC",
                "@" + System.getProperty("bromo.jvm.options"),
                "-XX:CompilerDirectivesFile=" + BRIDGE.resolve("jit_directives.json")));
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), output);
    }

    @Test
    void everyShapeIsIntrinsifiedAndAllocatesNothing() throws Exception {
        Outcome outcome = check(LoopCheck.class, List.of(), "60");
        assertEquals(0, outcome.status(), outcome.output());
    }

    @Test
    void theHandWrittenLoopsAreIntrinsified() throws Exception {
        Outcome outcome = check(SharedCodeCheck.class, List.of("-Dbromo.jit.directed=true"), "120");
        assertEquals(0, outcome.status(), outcome.output());
    }

    @Test
    void aShapeWithoutItsIntrinsicFailsTheCheck() throws Exception {
        Outcome outcome = check(
                LoopCheck.class, List.of("-XX:DisableIntrinsic=_VectorUnaryOp", "-XX:MaxVectorSize=16"), "1", "SQRT");
        assertEquals(1, outcome.status(), outcome.output());
        assertTrue(outcome.output().contains("SQRT [F32] to F32: is not intrinsified"), outcome.output());
    }
}
