package org.bromo.tools.amber.runner;

import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Pictures;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.DeviceImage;
import org.bromo.tools.client.Driver;
import org.bromo.tools.client.Features;
import org.bromo.tools.client.ImageShape;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.ShaderStage;
import org.jspecify.annotations.Nullable;
import org.lwjgl.vulkan.EXTDebugUtils;

/** Runs a script on one driver. The caller steps it, and may look at any buffer between two steps. */
public final class Runner implements AutoCloseable {
    /** The newest Vulkan 1.x whose features a script can ask for. */
    private static final int MINOR_VERSION = 3;

    private final Script script;
    private final Driver driver;
    private final LogicalDevice device;
    private final Map<ScriptBuffer, BufferStorage> storage = new HashMap<>();
    private final Map<ScriptPipeline, LivePipeline> pipelines = new HashMap<>();

    private Runner(Script script, Driver driver, LogicalDevice device) {
        this.script = script;
        this.driver = driver;
        this.device = device;
    }

    /** Opens a driver as {@link Driver#open} does, and creates the program's buffers and pipelines. */
    public static Runner open(CompiledScript program, @Nullable Path manifest) {
        return open(program, manifest, null);
    }

    /** Opens a device whose buffers and pipelines have the script's names, for the sanitizer's findings. */
    public static Runner openNamed(CompiledScript program, @Nullable Path manifest) {
        return open(program, manifest, null, true);
    }

    /** A device that is traced or checked also takes debug names and labels. */
    public static Runner open(CompiledScript program, @Nullable Path manifest, @Nullable TraceRequest trace) {
        return open(program, manifest, trace, trace != null || "1".equals(System.getenv("BROMO_CHECK")));
    }

    private static Runner open(
            CompiledScript program, @Nullable Path manifest, @Nullable TraceRequest trace, boolean isNamed) {
        Script script = program.script();
        List<String> instanceExtensions = Stream.concat(
                        script.requirements().stream()
                                .filter(each -> each.need() == Script.Need.INSTANCE_EXTENSION)
                                .map(Script.Requirement::name),
                        isNamed ? Stream.of(EXTDebugUtils.VK_EXT_DEBUG_UTILS_EXTENSION_NAME) : Stream.empty())
                .distinct()
                .toList();
        Driver driver = Driver.open(manifest, MINOR_VERSION, instanceExtensions);
        Runner runner = null;
        try {
            Features features = DeviceNeeds.of(program, driver);
            runner = new Runner(script, driver, new LogicalDevice(features, trace));
            runner.create(program, features);
            return runner;
        } catch (Failure e) {
            if (runner == null) {
                driver.close();
            } else {
                runner.close();
            }
            throw e;
        }
    }

    private void create(CompiledScript program, Features features) {
        Optional.ofNullable(script.timeout()).ifPresent(device::limitWaits);
        Map<ScriptBuffer, List<BufferUse>> uses = script.pipelines().stream()
                .flatMap(pipeline -> BufferUse.of(pipeline).stream())
                .collect(Collectors.groupingBy(BufferUse::buffer));
        for (ScriptBuffer buffer : script.buffers()) {
            List<BufferUse> own = uses.getOrDefault(buffer, List.of());
            script.at(
                    buffer.line(),
                    () -> storage.put(buffer, new BufferStorage(device, buffer, flags(own, false), flags(own, true))));
        }
        LiveRays rays = new LiveRays(device, features);
        IdentityHashMap<int[], Long> modules = new IdentityHashMap<>();
        for (ScriptPipeline pipeline : script.pipelines()) {
            script.at(pipeline.line(), () -> {
                List<ShaderStage> stages = pipeline.attached().stream()
                        .map(use -> new ShaderStage(
                                use.stage(),
                                modules.computeIfAbsent(
                                        program.module(use), words -> ShaderStage.module(device, words)),
                                use.entryPoint(),
                                use.constants(),
                                use.flags(),
                                DeviceNeeds.subgroupSize(use, features)))
                        .toList();
                pipelines.put(pipeline, new LivePipeline(device, pipeline, stages, this::storage, rays));
            });
        }
    }

    private static int flags(List<BufferUse> uses, boolean asImage) {
        return uses.stream()
                .filter(use -> use.asImage() == asImage)
                .mapToInt(BufferUse::flag)
                .reduce(0, (a, b) -> a | b);
    }

    private BufferStorage storage(ScriptBuffer buffer) {
        return Objects.requireNonNull(storage.get(buffer));
    }

    public LogicalDevice device() {
        return device;
    }

    /** Returns the image of a buffer that the script uses as one. */
    public DeviceImage image(ScriptBuffer buffer) {
        return storage(buffer).image();
    }

    public String deviceName() {
        return driver.deviceName();
    }

    /** Runs one of {@link Script#steps()} to its end. For an expectation that fails, returns what is wrong. */
    public Optional<String> step(ScriptCommand command) {
        try {
            switch (command) {
                case ScriptCommand.Expectation expectation -> {
                    return Expectations.check(expectation, this::contents);
                }
                case ScriptCommand.OfPipeline each ->
                    Objects.requireNonNull(pipelines.get(each.pipeline())).run(each);
                case ScriptCommand.Copy copy -> storage(copy.to()).write(contents(copy.from()));
                case ScriptCommand.Write write -> {
                    ByteBuffer bytes = contents(write.buffer());
                    write.type().write(bytes, write.offset(), write.values());
                    storage(write.buffer()).markWrittenByHost();
                }
                case ScriptCommand.Repeat _ -> throw new IllegalArgumentException("a REPEAT block is no single step");
            }
            return Optional.empty();
        } catch (Failure e) {
            throw e.at(script.file(), command.line());
        }
    }

    /** The buffers that a step may change. */
    public static List<ScriptBuffer> written(ScriptCommand command) {
        return switch (command) {
            case ScriptCommand.SetClearValues _, ScriptCommand.Expectation _, ScriptCommand.Repeat _ -> List.of();
            case ScriptCommand.OfPipeline each ->
                BufferUse.of(each.pipeline()).stream()
                        .filter(BufferUse::writes)
                        .map(BufferUse::buffer)
                        .distinct()
                        .toList();
            case ScriptCommand.Copy copy -> List.of(copy.to());
            case ScriptCommand.Write write -> List.of(write.buffer());
        };
    }

    /** Gives the device the contents that only the host has, as it would get them for their next use. */
    public void upload() {
        script.buffers().forEach(buffer -> storage(buffer).prepareAll());
    }

    /** A buffer's bytes as they are now. They are valid until the next step. */
    public ByteBuffer contents(ScriptBuffer buffer) {
        return storage(buffer).read();
    }

    public void write(ScriptBuffer buffer, ByteBuffer contents) {
        storage(buffer).write(contents);
    }

    /** Returns some channels of a buffer's first level and first slice. */
    public BufferedImage picture(ScriptBuffer buffer, ElementType channels) {
        ImageShape shape = buffer.shape();
        return Pictures.of(contents(buffer), channels, shape.width(), shape.height());
    }

    @Override
    public void close() {
        device.close();
        driver.close();
    }
}
