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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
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
public final class Player implements AutoCloseable {
    private static final Pattern CREATED_AS_RECORDED = Pattern.compile(
            "vkCreate(BufferView|ImageView|Sampler" + "|ShaderModule|ShadersEXT|DescriptorSetLayout|PipelineLayout)");

    /**
     * The replay keeps the other objects to its end. It records commands only when they are submitted, and by then a
     * program may have destroyed their layouts.
     */
    private static final Pattern DESTROYED_AS_RECORDED =
            Pattern.compile("vkDestroy(BufferView|ImageView|Sampler|Pipeline|ShaderEXT)");

    private static final Pattern ROBUSTNESS = Pattern.compile(".*\\.robust(Buffer|Image)Access.*");

    private final Recording recording;
    private final Target target;
    private final boolean isReference;
    private final Catalogue catalogue = new Catalogue();
    private final Resources resources;
    private final Addresses addresses;
    private final Operands operands;
    private final RenderPasses renderPasses;
    private final DescriptorPools pools;
    private final CommandStream stream;
    private final Map<Long, List<Structure>> commandBuffers = new HashMap<>();
    private final Map<Long, List<Long>> swapchainImages = new HashMap<>();
    private final Deque<Structure> submitted = new ArrayDeque<>();

    /** The command that destroys each live object, in the order of their creation. */
    private final SequencedMap<Long, String> destroyers = new LinkedHashMap<>();

    /**
     * Opens a recording, and creates a device with the named extensions and features.
     *
     * @param isReference whether this is Bromo's replay, with which the other is compared. Every viewport is then
     *     dynamic, for {@link #runShifted}.
     */
    public Player(Path file, Driver driver, Set<String> offered, boolean isReference) throws IOException {
        this.isReference = isReference;
        target = new Target(driver, withRobustnessOf(file, offered));
        recording = new Recording(file);
        resources = new Resources(target);
        addresses = new Addresses(resources);
        operands = new Operands(catalogue, resources, addresses);
        renderPasses = new RenderPasses(target, catalogue);
        pools = new DescriptorPools(target, catalogue);
        stream = new CommandStream(
                catalogue, renderPasses, resources, new FeedbackCounters(resources, target.newHandle()));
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
            renderPasses.release();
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
            case "vkCreateBuffer" -> resources.createBuffer(enter(call), call.get("pCreateInfo"));
            case "vkCreateImage" -> resources.createImage(enter(call), call.get("pCreateInfo"));
            case "vkDestroyBuffer", "vkDestroyImage" -> destroyResource(call.number(Target.subject(call)));
            case "vkCreateGraphicsPipelines", "vkCreateComputePipelines" -> createPipelines(call);
            case "vkCreateRenderPass",
                    "vkCreateRenderPass2",
                    "vkCreateFramebuffer",
                    "vkCreateDescriptorUpdateTemplate",
                    "vkCreateSwapchainKHR" -> enter(call);
            case "vkDestroyFramebuffer" -> catalogue.remove(call.number("framebuffer"));
            case "vkGetSwapchainImagesKHR" -> createSwapchainImages(call);
            case "vkDestroySwapchainKHR" ->
                swapchainImages
                        .getOrDefault(call.number("swapchain"), List.of())
                        .forEach(this::destroyResource);
            case "vkAllocateDescriptorSets" -> pools.allocate(call);
            case "vkFreeDescriptorSets" ->
                Arrays.stream(call.handles("pDescriptorSets"))
                        .forEach(set -> pools.free(call.number("descriptorPool"), set));
            case "vkResetDescriptorPool", "vkDestroyDescriptorPool" -> pools.reset(call.number("descriptorPool"));
            case "vkUpdateDescriptorSets" -> update(call);
            case "vkUpdateDescriptorSetWithTemplate" ->
                update(Structure.of("vkUpdateDescriptorSets")
                        .with(
                                "pDescriptorWrites",
                                catalogue.writes(
                                        call.number("descriptorUpdateTemplate"),
                                        call.number("descriptorSet"),
                                        call.data("pData"))));
            case "vkSetDebugUtilsObjectNameEXT" -> name(call.get("pNameInfo"));
            default -> followByPattern(call);
        }
    }

    private void name(Structure info) {
        long handle = info.number("objectHandle");
        catalogue.rename(handle, info.text("pObjectName"));
        if (target.handle(handle) != 0) {
            target.device.name(info.integer("objectType"), target.handle(handle), info.text("pObjectName"));
        }
    }

    private void followByPattern(Structure call) {
        String name = call.name();
        if (name.startsWith("vkCmd")) {
            commands(call.number("commandBuffer")).add(call);
        } else if (CREATED_AS_RECORDED.matcher(name).matches()) {
            enter(call);
            create(call);
        } else if (DESTROYED_AS_RECORDED.matcher(name).matches()) {
            long handle = call.number(Target.subject(call));
            target.destroy(name, handle);
            destroyers.remove(handle);
            // A pipeline's state may come from a library that has been destroyed.
            if (!name.endsWith("Pipeline")) {
                catalogue.remove(handle);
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

    private static long[] createdBy(Structure call) {
        return call.handles(Target.created(call).orElseThrow().name());
    }

    /** Enters the objects that a call has created in the catalogue, and returns the first. */
    private long enter(Structure call) {
        long[] handles = createdBy(call);
        List<Structure> infos = call.list(call.declares("pCreateInfo") ? "pCreateInfo" : "pCreateInfos");
        String kind = Target.created(call).orElseThrow().type().replaceAll("^Vk|KHR|EXT", "");
        for (int i = 0; i < infos.size(); i++) {
            catalogue.add(handles[i], kind.replaceAll("(?<=.)(?=[A-Z])", " ").toLowerCase(Locale.ROOT), infos.get(i));
        }
        return handles[0];
    }

    private void create(Structure call) {
        target.call(call);
        String destroyer =
                "vkDestroy" + Target.created(call).orElseThrow().type().substring("Vk".length());
        Arrays.stream(createdBy(call)).forEach(handle -> destroyers.put(handle, destroyer));
    }

    private void destroyResource(long handle) {
        addresses.forget(handle);
        resources.destroy(handle);
        catalogue.remove(handle);
    }

    private void createPipelines(Structure call) {
        enter(call);
        for (long handle : createdBy(call)) {
            if (handle != 0) {
                create(call.with("pCreateInfos", List.of(replayed(catalogue.info(handle))))
                        .with("pPipelines", new long[] {handle}));
            }
        }
    }

    private Structure replayed(Structure pipeline) {
        int dropped = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT | VK_PIPELINE_CREATE_DERIVATIVE_BIT;
        Structure info = pipeline.keeping(link -> !link.name().contains("CreationFeedback"))
                .with("flags", pipeline.integer("flags") & ~dropped);
        if (info.on("renderPass") && catalogue.has(info.number("renderPass"))) {
            long own = renderPasses.variant(info.number("renderPass"), info.integer("subpass"), Pass.Phase.DRAW);
            info = info.with("renderPass", own).with("subpass", 0);
        }
        if (isReference && info.declares("pDynamicState")) {
            int[] states = info.get("pDynamicState").integers("pDynamicStates");
            if (Arrays.stream(states)
                    .noneMatch(each -> Schema.constant("VkDynamicState", each).matches("VIEWPORT(_WITH_COUNT)?"))) {
                // The new word is zero, which is VK_DYNAMIC_STATE_VIEWPORT.
                byte[] more = Arrays.copyOf(
                        info.get("pDynamicState").data("pDynamicStates").array(), Integer.BYTES * (states.length + 1));
                info = info.with(
                        "pDynamicState",
                        Structure.of("VkPipelineDynamicStateCreateInfo").with("pDynamicStates", more));
            }
        }
        return info;
    }

    /** A swapchain's images become plain ones. */
    private void createSwapchainImages(Structure call) {
        Structure swapchain = catalogue.info(call.number("swapchain"));
        boolean isMutable = (swapchain.integer("flags") & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR) != 0;
        Structure info = Structure.of("VkImageCreateInfo")
                .with("flags", isMutable ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT : 0)
                .with("imageType", VK_IMAGE_TYPE_2D)
                .with("format", swapchain.number("imageFormat"))
                .with("extent", swapchain.get("imageExtent").as("VkExtent3D").with("depth", 1))
                .with("mipLevels", 1)
                .with("arrayLayers", 1)
                .with("samples", 1)
                .with("usage", swapchain.number("imageUsage"));
        long[] images = createdBy(call);
        for (int i = 0; i < Math.min(images.length, call.integers("pSwapchainImageCount")[0]); i++) {
            if (!resources.exists(images[i])) {
                catalogue.add(images[i], "swapchain image", info);
                resources.createImage(images[i], info);
                swapchainImages
                        .computeIfAbsent(call.number("swapchain"), _ -> new ArrayList<>())
                        .add(images[i]);
            }
        }
    }

    private void update(Structure call) {
        catalogue.update(call);
        target.call(call);
    }

    @Override
    public void close() throws IOException {
        recording.close();
        renderPasses.destroyAll();
        pools.destroyAll();
        destroyers.reversed().forEach((handle, command) -> target.destroy(command, handle));
        resources.destroyAll();
        target.close();
    }
}
