package org.bromo.tools.compare;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Driver;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The process in which one driver runs a script, so that its crash ends nothing else. It tells its
 * {@link ReplayProcess} what each step changed. The steps are the set-up, each command, and the clean-up.
 */
public final class Replay {
    /** A line of stderr that ends with this text separates what two steps printed. */
    static final String END_OF_STEP = "\u0001end of step";

    private static final int LONGEST_TEXT = 4000;

    enum Message {
        /** The device's name follows. */
        DEVICE,
        /** The buffer's index in the script and its new bytes follow. */
        BUFFER,
        /** A text follows that says what is wrong with an expectation. */
        UNMET,
        /** A cause and an exit status follow. This is the last message. */
        FAILURE,
        END_OF_STEP
    }

    private final DataOutputStream out;
    private final Map<ScriptBuffer, byte[]> sent = new HashMap<>();

    private Replay(DataOutputStream out) {
        this.out = out;
    }

    /** The arguments are the script, the target environment and, unless it is the machine's GPU, the manifest. */
    public static void main(String[] arguments) throws IOException {
        try (var out = new DataOutputStream(ChildJvm.toParent())) {
            Replay replay = new Replay(out);
            try {
                CompiledScript program =
                        new CompiledScript(Script.read(Path.of(arguments[0])), TargetEnvironment.named(arguments[1]));
                replay.run(program, arguments.length > 2 ? Path.of(arguments[2]) : null);
            } catch (Failure e) {
                replay.send(Message.FAILURE, String.valueOf(e.getMessage()));
                out.writeUTF(e.status().name());
            }
        }
        System.exit(0);
    }

    /** Vulkan cannot copy from multisampled depth or stencil. */
    static boolean isReadable(ScriptBuffer buffer) {
        return buffer.shape().samples() == 1 || !buffer.type().isDepthOrStencil();
    }

    private void run(CompiledScript program, @Nullable Path manifest) throws IOException {
        try (Driver driver = Driver.open(manifest, 1, List.of())) {
            send(Message.DEVICE, driver.deviceName());
            out.flush();
        }
        Script script = program.script();
        try (Runner runner = Runner.openNamed(program, manifest)) {
            endStep();
            for (ScriptCommand command : (Iterable<ScriptCommand>) script.steps()::iterator) {
                Optional<String> unmet = runner.step(command);
                if (unmet.isPresent()) {
                    send(Message.UNMET, unmet.get());
                }
                for (ScriptBuffer buffer : Runner.written(command)) {
                    if (isReadable(buffer)) {
                        sendIfChanged(script, buffer, runner.contents(buffer));
                    }
                }
                endStep();
            }
        }
        endStep();
    }

    private void sendIfChanged(Script script, ScriptBuffer buffer, ByteBuffer contents) throws IOException {
        byte[] bytes = sent.get(buffer);
        if (bytes != null && ByteBuffer.wrap(bytes).equals(contents)) {
            return;
        }
        bytes = sent.computeIfAbsent(buffer, _ -> new byte[buffer.size()]);
        contents.get(0, bytes);
        out.writeByte(Message.BUFFER.ordinal());
        out.writeInt(script.buffers().indexOf(buffer));
        out.write(bytes);
    }

    private void send(Message message, String text) throws IOException {
        out.writeByte(message.ordinal());
        out.writeUTF(text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
    }

    private void endStep() throws IOException {
        System.err.println(END_OF_STEP);
        out.writeByte(Message.END_OF_STEP.ordinal());
        out.flush();
    }
}
