package org.bromo.tools.compare;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Manifests;
import org.jspecify.annotations.Nullable;

/** One driver in a comparison. It starts a {@link Replay}, and follows it step by step. */
final class ReplayProcess implements AutoCloseable {
    /** Java reports death by a signal as this plus the signal's number. */
    private static final int SIGNALLED = 128;

    /** With these flags, a crash leaves no file behind. */
    private static final List<String> QUIET_CRASH = List.of("-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=/dev/null");

    private final Script script;
    private final boolean isReference;
    private final Process process;
    private final DataInputStream messages;
    private final CompletableFuture<ReplayOutput> printed;
    private final Map<ScriptBuffer, byte[]> contents = new HashMap<>();
    private final Map<Integer, String> unmet = new TreeMap<>();
    private @Nullable String device;
    private @Nullable String end;

    /**
     * Starts the process.
     *
     * @param manifest the driver's manifest, or null for the machine's GPU
     * @param isReference whether this is Bromo, which gets its sanitizer switched on
     */
    ReplayProcess(Script script, String target, @Nullable Path manifest, boolean isReference) throws IOException {
        this.script = script;
        this.isReference = isReference;
        List<String> command = new ArrayList<>(
                List.of("/bin/sh", "-c", "ulimit -c 0; exec \"$@\" " + Replay.DESCRIPTOR + ">&1 >&2", "replay"));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(QUIET_CRASH);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Replay.class.getName()));
        command.addAll(List.of(script.file(), target));
        ProcessBuilder builder = new ProcessBuilder(command);
        if (manifest != null) {
            builder.command().add(manifest.toString());
        }
        Map<String, String> environment = builder.environment();
        environment.put("BROMO_CHECK", isReference ? "1" : "");
        // A user who has made Bromo the only driver still means the GPU.
        Manifests.VARIABLES.forEach(name ->
                environment.computeIfPresent(name, (_, value) -> Manifests.isBromo(Path.of(value)) ? null : value));
        process = builder.start();
        messages = new DataInputStream(process.getInputStream());
        printed = CompletableFuture.supplyAsync(
                () -> ReplayOutput.read(
                        process.errorReader(StandardCharsets.UTF_8).lines()),
                task -> Thread.ofPlatform().daemon().start(task));
    }

    /** Waits for the next step, and adds the buffers that it changed. The line is 0 for the set-up and the clean-up. */
    void follow(int line, Duration timeout, Set<ScriptBuffer> changed) throws IOException {
        if (end != null) {
            return;
        }
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, timeout.toNanos(), TimeUnit.NANOSECONDS);
        CompletableFuture<Void> _ = late.thenRun(this::kill);
        try {
            boolean more = true;
            while (more) {
                more = receive(line, changed);
            }
        } catch (EOFException _) {
            process.onExit().join();
            end = late.isDone() ? "did not finish within the " + timeout.toMillis() / 1e3 + " s of --timeout" : crash();
        } finally {
            late.cancel(false);
        }
    }

    private boolean receive(int line, Set<ScriptBuffer> changed) throws IOException {
        switch (Replay.Message.values()[messages.readByte()]) {
            case DEVICE -> device = messages.readUTF();
            case UNMET -> unmet.putIfAbsent(line, messages.readUTF());
            case BUFFER -> {
                ScriptBuffer buffer = script.buffers().get(messages.readInt());
                byte[] bytes = new byte[buffer.size()];
                messages.readFully(bytes);
                contents.put(buffer, bytes);
                changed.add(buffer);
            }
            case FAILURE -> {
                failed(messages.readUTF(), ExitStatus.valueOf(messages.readUTF()));
                return false;
            }
            case END_OF_STEP -> {
                return false;
            }
        }
        return true;
    }

    /**
     * Records a failure. If only the other driver refuses the script, that is a result. If Bromo refuses it, or a
     * driver cannot start or lacks a feature, there is nothing to compare.
     */
    private void failed(String cause, ExitStatus status) {
        boolean refused = status == ExitStatus.BAD_INPUT && (isReference || device == null);
        if (refused || status == ExitStatus.UNSUPPORTED) {
            List<String> said = printed().others().stream()
                    .filter(line -> line.startsWith("bromo: "))
                    .map(line -> "; " + line.substring("bromo: ".length()))
                    .toList();
            throw Failure.badInput(cause + String.join("", said) + (device == null ? "" : " (on " + device + ")"));
        }
        end = "failed (" + cause + ")";
    }

    private String crash() {
        ReplayOutput last = printed();
        int status = process.exitValue();
        if (!last.signal().isEmpty()) {
            return "crashed with " + last.signal() + (last.library().isEmpty() ? "" : " in " + last.library());
        }
        return "crashed with " + (status > SIGNALLED ? "signal " + (status - SIGNALLED) : "exit status " + status);
    }

    String name() {
        if (device != null) {
            return device;
        }
        return isReference ? "Bromo" : "the other driver";
    }

    /** Why the driver went no further, as the rest of a sentence that begins with its name. */
    Optional<String> end() {
        return Optional.ofNullable(end);
    }

    /** Returns the buffer's newest contents. The array never changes afterwards. */
    byte[] contents(ScriptBuffer buffer) {
        return contents.computeIfAbsent(buffer, _ -> buffer.initialContents().array());
    }

    /** The expectations that did not hold, by line. */
    Map<Integer, String> unmet() {
        return unmet;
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
