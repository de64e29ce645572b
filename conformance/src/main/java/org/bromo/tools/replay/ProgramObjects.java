package org.bromo.tools.replay;

import static org.lwjgl.vulkan.KHRSwapchainMutableFormat.*;
import static org.lwjgl.vulkan.VK13.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/** Creates, updates and destroys a program's objects in a replay, as its recorded calls say. */
final class ProgramObjects {
    private static final Pattern CREATED_AS_RECORDED = Pattern.compile(
            "vkCreate(BufferView|ImageView|Sampler|ShaderModule|ShadersEXT|DescriptorSetLayout|PipelineLayout)");

    /**
     * The replay keeps the other objects to its end. It records commands only when they are submitted, and by then a
     * program may have destroyed their layouts.
     */
    private static final Pattern DESTROYED_AS_RECORDED =
            Pattern.compile("vkDestroy(BufferView|ImageView|Sampler|Pipeline|ShaderEXT)");

    final Catalogue catalogue = new Catalogue();
    final Resources resources;
    final Addresses addresses;
    final RenderPasses renderPasses;

    private final Target target;
    private final boolean isReference;
    private final DescriptorPools pools;
    private final Map<Long, List<Long>> swapchainImages = new HashMap<>();

    /** The command that destroys each live object, in the order of their creation. */
    private final SequencedMap<Long, String> destroyers = new LinkedHashMap<>();

    /** On the reference, every pipeline gets a dynamic viewport. */
    ProgramObjects(Target target, boolean isReference) {
        this.target = target;
        this.isReference = isReference;
        resources = new Resources(target);
        addresses = new Addresses(resources);
        renderPasses = new RenderPasses(target, catalogue);
        pools = new DescriptorPools(target, catalogue);
    }

    void follow(Structure call) {
        switch (call.name()) {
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

    private void followByPattern(Structure call) {
        String name = call.name();
        if (CREATED_AS_RECORDED.matcher(name).matches()) {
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

    private void name(Structure info) {
        long handle = info.number("objectHandle");
        catalogue.rename(handle, info.text("pObjectName"));
        if (target.handle(handle) != 0) {
            target.device.name(info.integer("objectType"), target.handle(handle), info.text("pObjectName"));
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

    void destroyAll() {
        renderPasses.destroyAll();
        pools.destroyAll();
        destroyers.reversed().forEach((handle, command) -> target.destroy(command, handle));
        resources.destroyAll();
    }
}
