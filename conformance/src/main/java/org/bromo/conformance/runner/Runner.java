package org.bromo.conformance.runner;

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
import org.bromo.conformance.amber.Buffer;
import org.bromo.conformance.amber.Command;
import org.bromo.conformance.amber.Pictures;
import org.bromo.conformance.amber.Pipeline;
import org.bromo.conformance.amber.Script;
import org.bromo.conformance.client.Device;
import org.bromo.conformance.client.Driver;
import org.bromo.conformance.client.Features;
import org.bromo.conformance.client.Image;
import org.bromo.conformance.client.ImageShape;
import org.bromo.conformance.client.ShaderStage;
import org.bromo.conformance.status.Failure;
import org.jspecify.annotations.Nullable;

/** One run of a program on one driver. The caller steps it, and may look at any buffer between two steps. */
public final class Runner implements AutoCloseable {
    /** The newest Vulkan 1.x whose features a script can ask for. */
    private static final int MINOR_VERSION = 3;

    private final Script script;
    private final Driver driver;
    private final Device device;
    private final Map<Buffer, Storage> storage = new HashMap<>();
    private final Map<Pipeline, LivePipeline> pipelines = new HashMap<>();

    private Runner(Script script, Driver driver, Device device) {
        this.script = script;
        this.driver = driver;
        this.device = device;
    }

    /** Opens a driver as {@link Driver#open} does, and creates the program's buffers and pipelines. */
    public static Runner open(Program program, @Nullable Path manifest, String... moreInstanceExtensions) {
        Script script = program.script();
        List<String> instanceExtensions = Stream.concat(
                        script.requirements().stream()
                                .filter(each -> each.need() == Script.Need.INSTANCE_EXTENSION)
                                .map(Script.Requirement::name),
                        Stream.of(moreInstanceExtensions))
                .distinct()
                .toList();
        Driver driver = Driver.open(manifest, MINOR_VERSION, instanceExtensions);
        Runner runner = null;
        try {
            Features features = DeviceNeeds.of(program, driver);
            runner = new Runner(script, driver, new Device(features));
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

    private void create(Program program, Features features) {
        Optional.ofNullable(script.timeout()).ifPresent(device::limitWaits);
        Map<Buffer, List<Use>> uses = script.pipelines().stream()
                .flatMap(pipeline -> Use.of(pipeline).stream())
                .collect(Collectors.groupingBy(Use::buffer));
        for (Buffer buffer : script.buffers()) {
            List<Use> own = uses.getOrDefault(buffer, List.of());
            script.at(
                    buffer.line(),
                    () -> storage.put(buffer, new Storage(device, buffer, flags(own, false), flags(own, true))));
        }
        IdentityHashMap<int[], Long> modules = new IdentityHashMap<>();
        for (Pipeline pipeline : script.pipelines()) {
            script.at(pipeline.line(), () -> {
                List<ShaderStage> stages = pipeline.stages().values().stream()
                        .map(use -> new ShaderStage(
                                use.stage(),
                                modules.computeIfAbsent(
                                        program.module(use), words -> ShaderStage.module(device, words)),
                                use.entryPoint(),
                                use.constants(),
                                use.flags(),
                                DeviceNeeds.subgroupSize(use, features)))
                        .toList();
                pipelines.put(pipeline, new LivePipeline(device, pipeline, stages, this::storage));
            });
        }
    }

    private static int flags(List<Use> uses, boolean asImage) {
        return uses.stream()
                .filter(use -> use.asImage() == asImage)
                .mapToInt(Use::flag)
                .reduce(0, (a, b) -> a | b);
    }

    private Storage storage(Buffer buffer) {
        return Objects.requireNonNull(storage.get(buffer));
    }

    public Device device() {
        return device;
    }

    /** Of a buffer that the script uses as an image. */
    public Image image(Buffer buffer) {
        return storage(buffer).image();
    }

    public String deviceName() {
        return driver.deviceName();
    }

    /** Runs one of {@link Script#steps()} to its end. For an expectation that fails, returns what is wrong. */
    public Optional<String> step(Command command) {
        try {
            switch (command) {
                case Command.Expectation expectation -> {
                    return Expectations.check(expectation, this::contents);
                }
                case Command.OfPipeline run ->
                    Objects.requireNonNull(pipelines.get(run.pipeline())).run(run);
                case Command.Copy copy -> storage(copy.to()).write(contents(copy.from()));
                case Command.Repeat _ -> throw new IllegalArgumentException("a REPEAT block is no single step");
            }
            return Optional.empty();
        } catch (Failure e) {
            throw e.at(script.file(), command.line());
        }
    }

    /** The buffers that a step may change. */
    public static List<Buffer> written(Command command) {
        return switch (command) {
            case Command.SetClearValues _, Command.Expectation _, Command.Repeat _ -> List.of();
            case Command.OfPipeline run ->
                Use.of(run.pipeline()).stream()
                        .filter(Use::writes)
                        .map(Use::buffer)
                        .distinct()
                        .toList();
            case Command.Copy copy -> List.of(copy.to());
        };
    }

    /** A buffer's bytes as they are now. They are valid until the next step. */
    public ByteBuffer contents(Buffer buffer) {
        return storage(buffer).read();
    }

    public BufferedImage picture(Buffer buffer) {
        ImageShape shape = buffer.shape();
        return Pictures.of(contents(buffer), buffer.type(), shape.width(), shape.height());
    }

    @Override
    public void close() {
        device.close();
        driver.close();
    }
}
