package org.bromo.tools.compare;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serial;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.bromo.tools.cli.Programs;
import org.bromo.tools.client.Manifests;

/** A JVM of its own for one driver, so that a crash or a hang of that driver ends nothing else. */
final class ChildJvm implements AutoCloseable {
    /** The file descriptor for the child's messages. They cannot use stdout, because drivers print there. */
    private static final int DESCRIPTOR = 3;

    /** With the first two flags, a crash leaves no file behind. The child's Java code is too light to repay C2. */
    private static final List<String> FLAGS =
            List.of("-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=/dev/null", "-XX:TieredStopAtLevel=1");

    private final Process process;
    private final CompletableFuture<ReplayOutput> printed;

    /** Something to read from the child. */
    interface Reading<T> {
        T read() throws IOException;
    }

    /** The child has crashed, failed or hung. The message is the rest of a sentence that begins with its name. */
    static final class EndedException extends Exception {
        @Serial
        private static final long serialVersionUID = 1;

        EndedException(String how) {
            super(how);
        }

        String how() {
            return String.valueOf(getMessage());
        }
    }

    /** Starts a main class. Of the settings, a blank one counts as unset. */
    ChildJvm(Class<?> main, List<String> arguments, Map<String, String> settings) throws IOException {
        List<String> command = new ArrayList<>(
                List.of("/bin/sh", "-c", "ulimit -c 0; exec \"$@\" " + DESCRIPTOR + ">&1 >&2", "replay"));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(FLAGS);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.putAll(settings);
        // A user who has made Bromo the only driver still means the GPU.
        Manifests.VARIABLES.forEach(name ->
                environment.computeIfPresent(name, (_, value) -> Manifests.isBromo(Path.of(value)) ? null : value));
        process = builder.start();
        printed = CompletableFuture.supplyAsync(
                () -> ReplayOutput.read(
                        process.errorReader(StandardCharsets.UTF_8).lines()),
                task -> Thread.ofPlatform().daemon().start(task));
    }

    /** In the child, opens the stream to the parent, and arranges to end when the parent does. */
    static OutputStream toParent() throws IOException {
        ProcessHandle.current().parent().ifPresent(parent -> {
            CompletableFuture<Void> _ =
                    parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
        });
        return new BufferedOutputStream(new FileOutputStream("/dev/fd/" + DESCRIPTOR));
    }

    InputStream messages() {
        return process.getInputStream();
    }

    OutputStream requests() {
        return process.getOutputStream();
    }

    /** Reads from the child, and kills it if that takes too long. */
    <T> T await(Duration timeout, Reading<T> reading) throws EndedException {
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, timeout.toNanos(), TimeUnit.NANOSECONDS);
        CompletableFuture<Void> _ = late.thenRun(this::kill);
        try {
            return reading.read();
        } catch (IOException _) {
            process.onExit().join();
            throw new EndedException(
                    late.isDone()
                            ? "did not finish within the " + timeout.toMillis() / 1e3 + " s of --timeout"
                            : crash());
        } finally {
            late.cancel(false);
        }
    }

    private String crash() {
        ReplayOutput last = printed();
        if (!last.signal().isEmpty()) {
            return "crashed with " + last.signal() + (last.library().isEmpty() ? "" : " in " + last.library());
        }
        return "crashed with " + Programs.ending(process.exitValue());
    }

    /** Ends the process if it still runs, and returns what it printed. */
    ReplayOutput printed() {
        kill();
        return printed.join();
    }

    /** Kills the process. {@link Process#destroy} would also close the pipes, and lose the last output. */
    private void kill() {
        process.toHandle().destroyForcibly();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
