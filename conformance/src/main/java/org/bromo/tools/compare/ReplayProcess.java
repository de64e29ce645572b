package org.bromo.tools.compare;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;

/** One driver in a comparison. It starts a {@link Replay}, and follows it step by step. */
final class ReplayProcess implements AutoCloseable {
    private final Script script;
    private final boolean isReference;
    private final ChildJvm child;
    private final DataInputStream messages;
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
        List<String> arguments = Stream.of(script.file(), target, manifest)
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .toList();
        child = new ChildJvm(Replay.class, arguments, Map.of("BROMO_CHECK", isReference ? "1" : ""));
        messages = new DataInputStream(child.messages());
    }

    /** Waits for the next step, and adds the buffers that it changed. The line is 0 for the set-up and the clean-up. */
    void follow(int line, Duration timeout, Set<ScriptBuffer> changed) {
        if (end != null) {
            return;
        }
        try {
            child.await(timeout, () -> {
                boolean more = true;
                while (more) {
                    more = receive(line, changed);
                }
                return changed;
            });
        } catch (ChildJvm.EndedException e) {
            end = e.how();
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
        return child.printed();
    }

    @Override
    public void close() {
        child.close();
    }
}
