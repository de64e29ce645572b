package org.bromo.tools.amber;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;
import org.jspecify.annotations.Nullable;
import org.lwjgl.vulkan.VK10;

/**
 * A parsed and checked AmberScript or VkScript. It holds no state of a run, so it can run on several drivers.
 *
 * @param file the name that messages give the script
 * @param timeout the longest wait for one command, where the script sets one
 */
public record Script(
        String file,
        List<Requirement> requirements,
        @Nullable Duration timeout,
        List<ScriptBuffer> buffers,
        List<ScriptPipeline> pipelines,
        List<ScriptCommand> commands) {
    public enum Need {
        DEVICE_FEATURE,
        DEVICE_PROPERTY,
        DEVICE_EXTENSION,
        INSTANCE_EXTENSION
    }

    public record Requirement(Need need, String name, int line) {}

    public static Script read(Path file) {
        return parse(InputFiles.text(file), file.toString());
    }

    /** Parses a text whose lines end with line feeds. Files that it names are relative to {@code file}. */
    public static Script parse(String text, String file) {
        return text.stripLeading().startsWith(ScriptParser.FIRST_LINE) || !VkScriptParser.recognises(text)
                ? new ScriptParser(text, file).parse()
                : new VkScriptParser(text, file).parse();
    }

    /** Returns the commands in the order in which they run. Each REPEAT is unrolled as the stream is read. */
    public Stream<ScriptCommand> steps() {
        return commands.stream()
                .flatMap(command -> command instanceof ScriptCommand.Repeat repeat
                        ? Collections.nCopies(repeat.count(), repeat.body()).stream()
                                .flatMap(List::stream)
                        : Stream.of(command));
    }

    /** Returns a script that ends after the first {@code count} of these {@link #steps()}. */
    public Script firstSteps(long count) {
        return new Script(
                file,
                requirements,
                timeout,
                buffers,
                pipelines,
                steps().limit(count).toList());
    }

    /** Returns each command once, as it is written, including those inside REPEAT blocks. */
    public List<ScriptCommand> statements() {
        return commands.stream()
                .flatMap(command ->
                        command instanceof ScriptCommand.Repeat repeat ? repeat.body().stream() : Stream.of(command))
                .toList();
    }

    /** The first graphics pipeline's colour attachment at the lowest location. */
    public Optional<ScriptBuffer> firstColorAttachment() {
        return pipelines.stream()
                .filter(ScriptPipeline::isGraphics)
                .map(pipeline -> pipeline.targets().getFirst().buffer())
                .findFirst();
    }

    /** Returns the buffers that pipelines use as attachments or as images. */
    public List<ScriptBuffer> images() {
        return pipelines.stream()
                .flatMap(pipeline -> Stream.concat(
                        pipeline.targets().stream().map(ScriptPipeline.Target::buffer),
                        pipeline.bindings().values().stream()
                                .filter(bound -> bound.type() <= VK10.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
                                .flatMap(bound -> bound.elements().stream())
                                .flatMap(element -> Stream.ofNullable(element.buffer()))))
                .distinct()
                .toList();
    }

    /** Runs an action, and attributes its failures to a line of this script. */
    public void at(int line, Runnable action) {
        try {
            action.run();
        } catch (Failure e) {
            throw e.at(file, line);
        }
    }
}
