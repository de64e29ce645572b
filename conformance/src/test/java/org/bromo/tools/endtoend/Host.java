package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.tools.client.LogicalDevice;

/**
 * A process that reaches Bromo through the real loader, with settings of its own. The driver reads those once, and
 * a start is slow, so each host serves many tests. Whatever it or the validation layer prints is a job's output.
 */
public final class Host implements AutoCloseable {
    public static final Host KERNELS = validated("BROMO_JIT", "kernels");
    static final Host FUSED = validated("BROMO_JIT", "fused");

    private static final int MINUTES_UNTIL_HUNG = 3;

    public record Outcome(int status, String output) {
        void assertSilentSuccess() {
            assertEquals(new Outcome(0, ""), this);
        }

        /** The output is one line of Bromo's, which holds each of these parts. */
        public void assertOneLine(int expectedStatus, String... parts) {
            assertEquals(expectedStatus, status, output);
            assertTrue(output.startsWith("bromo: ") && output.lines().count() == 1, output);
            Stream.of(parts).forEach(part -> assertTrue(output.contains(part), output));
        }
    }

    private final Map<String, String> environment = new HashMap<>();
    private Process process;

    /** Takes pairs of a variable's name and its value. */
    public Host(String... settings) {
        for (int i = 0; i < settings.length; i += 2) {
            environment.put(settings[i], settings[i + 1]);
        }
    }

    static Host validated(String... settings) {
        Host host = new Host(settings);
        host.environment.put("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
        host.environment.put(
                "VK_LAYER_SETTINGS_PATH",
                resource("endtoend/vk_layer_settings.txt").toString());
        return host;
    }

    public static Path resource(String name) {
        try {
            return Path.of(Host.class.getResource("/" + name).toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The static methods of a class that take a device, by name. */
    static Stream<String> scenarios(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .filter(method -> List.of(method.getParameterTypes()).equals(List.of(LogicalDevice.class)))
                .filter(method -> !method.isSynthetic() && method.getReturnType() == void.class)
                .map(Method::getName)
                .sorted();
    }

    Outcome scenario(Class<?> type, String name) throws IOException {
        return run("scenario", type.getName(), name);
    }

    /** Runs a job of {@link Worker}'s, or else a {@code bromo} command. */
    public Outcome run(Object... job) throws IOException {
        if (process == null || !process.isAlive()) {
            process = start();
        }
        Process worker = process;
        CompletableFuture<Void> watchdog = CompletableFuture.runAsync(
                worker::destroyForcibly, CompletableFuture.delayedExecutor(MINUTES_UNTIL_HUNG, TimeUnit.MINUTES));
        try {
            worker.outputWriter(StandardCharsets.UTF_8)
                    .append(Stream.of(job).map(String::valueOf).collect(Collectors.joining("\t", "", "\n")))
                    .flush();
            StringJoiner output = new StringJoiner("\n");
            BufferedReader lines = worker.inputReader(StandardCharsets.UTF_8);
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith(Worker.DONE)) {
                    return new Outcome(Integer.parseInt(line.substring(Worker.DONE.length())), output.toString());
                }
                output.add(line);
            }
            process = null;
            throw new AssertionError("the host died or hung:\n" + output);
        } finally {
            watchdog.cancel(false);
        }
    }

    private Process start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + System.getProperty("bromo.jvm.options"),
                // The jobs are too short to repay C2, which the pipeline's own tests exercise.
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dbromo.manifest=" + System.getProperty("bromo.manifest"),
                "-cp",
                System.getProperty("java.class.path"),
                Worker.class.getName());
        // The renderer reads these flags itself. The host takes them too, since Frames also runs routines there.
        String flags = environment.getOrDefault("BROMO_JVM_OPTIONS", "");
        builder.command()
                .addAll(1, flags.isBlank() ? List.of() : List.of(flags.strip().split(" +")));
        builder.environment().keySet().removeIf(name -> name.matches("(BROMO|VK)_.*|.*JAVA_(TOOL_)?OPTIONS"));
        builder.environment().putAll(environment);
        return builder.redirectErrorStream(true).start();
    }

    /** A host that is never closed ends when the tests' process does. */
    @Override
    public void close() throws IOException {
        if (process != null) {
            process.getOutputStream().close();
            Process ended = process.onExit()
                    .completeOnTimeout(process, MINUTES_UNTIL_HUNG, TimeUnit.MINUTES)
                    .join();
            assertEquals(0, ended.destroyForcibly().onExit().join().exitValue(), "the host's exit status");
        }
    }
}
