package org.bromo.tools.replay;

import static org.lwjgl.vulkan.KHRSwapchainMutableFormat.*;
import static org.lwjgl.vulkan.VK13.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.bromo.tools.client.Driver;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a recording on one driver. It creates the program's objects and makes its writes to mapped memory by itself,
 * and stops before each {@link Action}, which the caller may run or leave out. All of a program's devices and queues
 * become one, and submissions run in the order in which they were made.
 */
public final class Replayer implements AutoCloseable {
    private static final Pattern ROBUSTNESS = Pattern.compile(".*\\.robust(Buffer|Image)Access.*");

    private final Recording recording;
    private final Target target;
    private final boolean isReference;
    private final ProgramObjects objects;
    private final Catalogue catalogue;
    private final Resources resources;
    private final Addresses addresses;
    private final Operands operands;
    private final CommandStream stream;
    private final Map<Long, List<Structure>> commandBuffers = new HashMap<>();
    private final Deque<Structure> submitted = new ArrayDeque<>();

    /**
     * Opens a recording, and creates a device with the named extensions and features.
     *
     * @param isReference whether this is Bromo's replay, with which the other is compared. Every viewport is then
     *     dynamic, for {@link #runShifted}.
     */
    public Replayer(Path file, Driver driver, Set<String> offered, boolean isReference) throws IOException {
        this.isReference = isReference;
        target = new Target(driver, withRobustnessOf(file, offered));
        recording = new Recording(file);
        objects = new ProgramObjects(target, isReference);
        catalogue = objects.catalogue;
        resources = objects.resources;
        addresses = objects.addresses;
        operands = new Operands(catalogue, resources, addresses);
        stream = new CommandStream(
                catalogue, objects.renderPasses, resources, new FeedbackCounters(resources, target.newHandle()));
    }

    /** Robustness changes results, so it is on only where the program's first working device had it. */
    private static Set<String> withRobustnessOf(Path file, Set<String> offered) throws IOException {
        List<Structure> asked = new ArrayList<>();
        try (Recording start = new Recording(file)) {
            for (Recording.Event event = start.next(); event != null; event = start.next()) {
                Structure call = event instanceof Recording.Call(Structure each) ? each : null;
                if (call != null && call.name().startsWith("vkQueue")) {
                    break;
                }
                if (call != null && call.name().equals("vkCreateDevice")) {
                    Structure info = call.get("pCreateInfo");
                    asked.clear();
                    asked.add(info.get("pEnabledFeatures"));
                    info.chain().forEach(link -> asked.addAll(List.of(link, link.get("features"))));
                }
            }
        }
        return offered.stream()
                .filter(name -> !ROBUSTNESS.matcher(name).matches()
                        || asked.stream().anyMatch(each -> each.on(Profile.unqualified(name))))
                .collect(Collectors.toSet());
    }

    public Catalogue catalogue() {
        return catalogue;
    }

    public Resources resources() {
        return resources;
    }

    public Operands operands() {
        return operands;
    }

    public Addresses addresses() {
        return addresses;
    }

    /** Goes on to the next action, or returns null at the end of the recording. */
    public @Nullable Action next() throws IOException {
        while (true) {
            Action action = stream.poll();
            if (action != null) {
                return action;
            }
            if (!submitted.isEmpty()) {
                stream.follow(submitted.remove());
                continue;
            }
            objects.renderPasses.release();
            switch (recording.next()) {
                case null -> {
                    return null;
                }
                case Recording.Call(Structure call) -> follow(call);
                case Recording.Write write -> write(write);
                case Recording.Address(long buffer, long address) -> addresses.add(buffer, address);
                case Recording.EndOfFrame _ -> stream.endFrame();
            }
        }
    }

    public void run(Action action) {
        run(action, List.of(), null);
    }

    /** Runs a draw with its viewports moved by a fraction of a pixel. */
    public void runShifted(Action draw, float x, float y) {
        run(draw, viewports(draw, x, y), null);
    }

    /** Runs a draw on Bromo, which shades nothing outside the render area, for one pixel. */
    public void runAt(Action draw, int x, int y) {
        Structure area = Structure.of("VkRect2D")
                .with("offset", Structure.of("VkOffset2D").with("x", x).with("y", y))
                .with("extent", Structure.of("VkExtent2D").with("width", 1).with("height", 1));
        run(draw, List.of(), area);
    }

    private List<Structure> viewports(Action draw, float x, float y) {
        List<Structure> moved = new Bindings(draw, catalogue)
                .state().list("pViewports").stream()
                        .map(each -> each.with("x", each.real("x") + x).with("y", each.real("y") + y))
                        .toList();
        return moved.isEmpty()
                ? moved
                : List.of(Structure.of("vkCmdSetViewport").with("pViewports", moved));
    }

    private void run(Action action, List<Structure> viewports, @Nullable Structure area) {
        Pass pass = action.pass();
        List<Structure> calls = new ArrayList<>(action.state());
        calls.addAll(
                isReference && viewports.isEmpty() && action.kind() == Action.Kind.DRAW
                        ? viewports(action, 0, 0)
                        : viewports);
        if (action.phase() == Pass.Phase.DRAW) {
            calls.add(action.call());
        }
        calls.addAll(action.after());
        if (pass != null) {
            calls.addFirst(pass.begin(action.phase(), area == null ? pass.area() : area));
            calls.add(pass.end());
        }
        if (operands.usesAddresses(action)) {
            calls.replaceAll(addresses::translated);
            addresses.during(operands.of(action), isReference, () -> target.submit(calls));
        } else {
            target.submit(calls);
        }
    }

    private void write(Recording.Write write) {
        long handle = write.resource();
        if (resources.exists(handle)) {
            resources.write(
                    write.isImage()
                            ? new Part.Texels(
                                    handle,
                                    VK_IMAGE_ASPECT_COLOR_BIT,
                                    0,
                                    0,
                                    resources.info(handle).integer("arrayLayers"))
                            : new Part.Bytes(handle, write.offset(), write.bytes().length),
                    write.bytes());
        }
    }

    private void follow(Structure call) {
        String name = call.name();
        switch (name) {
            case "vkBeginCommandBuffer" -> commandBuffers.put(call.number("commandBuffer"), new ArrayList<>());
            case "vkFreeCommandBuffers" ->
                Arrays.stream(call.handles("pCommandBuffers")).forEach(commandBuffers::remove);
            case "vkQueueSubmit", "vkQueueSubmit2" -> call.list("pSubmits").forEach(this::submit);
            case "vkQueueBeginDebugUtilsLabelEXT", "vkQueueEndDebugUtilsLabelEXT" -> stream.follow(call);
            default -> {
                if (name.startsWith("vkCmd")) {
                    commands(call.number("commandBuffer")).add(call);
                } else {
                    objects.follow(call);
                }
            }
        }
    }

    private List<Structure> commands(long commandBuffer) {
        return commandBuffers.computeIfAbsent(commandBuffer, _ -> new ArrayList<>());
    }

    private void submit(Structure batch) {
        LongStream.concat(
                        Arrays.stream(batch.handles("pCommandBuffers")),
                        batch.list("pCommandBufferInfos").stream().mapToLong(each -> each.number("commandBuffer")))
                .forEach(this::enqueue);
    }

    /** A secondary command buffer inherits no state, and leaves none behind. */
    private void enqueue(long commandBuffer) {
        submitted.add(Structure.of("vkBeginCommandBuffer"));
        for (Structure call : commands(commandBuffer)) {
            if (call.name().equals("vkCmdExecuteCommands")) {
                Arrays.stream(call.handles("pCommandBuffers")).forEach(this::enqueue);
            } else {
                submitted.add(call);
            }
        }
    }

    @Override
    public void close() throws IOException {
        recording.close();
        objects.destroyAll();
        target.close();
    }
}
