package org.bromo.tools.client;

import static org.bromo.tools.client.StateField.*;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkPipelineColorBlendAttachmentState;
import org.lwjgl.vulkan.VkPipelineColorBlendStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineDepthStencilStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineInputAssemblyStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineMultisampleStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineRasterizationStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkPipelineTessellationStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineVertexInputStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineViewportStateCreateInfo;
import org.lwjgl.vulkan.VkRect2D;
import org.lwjgl.vulkan.VkStencilOpState;
import org.lwjgl.vulkan.VkVertexInputAttributeDescription;
import org.lwjgl.vulkan.VkVertexInputBindingDescription;
import org.lwjgl.vulkan.VkViewport;

/** Creates pipelines whose state is all static. */
public final class Pipelines {
    /** A vertex attribute with a binding of its own. */
    public record Attribute(int location, int format, int offset, int stride, boolean perInstance) {}

    /** How vertices are fetched and assembled. Attribute i is read from binding i. */
    public record Assembly(int topology, List<Attribute> attributes) {}

    private Pipelines() {}

    public static long compute(LogicalDevice device, ShaderStage stage, DescriptorSets bindings) {
        try (MemoryStack stack = stackPush()) {
            var info =
                    VkComputePipelineCreateInfo.calloc(1, stack).sType$Default().layout(bindings.layout());
            stage.describe(info.stage(), stack);
            return device.create(
                    (handle, infos, allocator, result) -> vkCreateComputePipelines(handle, 0, infos, allocator, result),
                    info,
                    VK10::vkDestroyPipeline);
        }
    }

    public static long graphics(
            LogicalDevice device,
            List<ShaderStage> stages,
            DescriptorSets bindings,
            OffscreenTarget target,
            Assembly assembly,
            StateValues settings) {
        try (MemoryStack stack = stackPush()) {
            var stageInfos = VkPipelineShaderStageCreateInfo.calloc(stages.size(), stack);
            for (int i = 0; i < stages.size(); i++) {
                stages.get(i).describe(stageInfos.get(i), stack);
            }
            var info = VkGraphicsPipelineCreateInfo.calloc(1, stack)
                    .sType$Default()
                    .pStages(stageInfos)
                    .pVertexInputState(vertexInput(stack, assembly.attributes))
                    .pInputAssemblyState(VkPipelineInputAssemblyStateCreateInfo.calloc(stack)
                            .sType$Default()
                            .topology(assembly.topology)
                            .primitiveRestartEnable(settings.on(PRIMITIVE_RESTART)))
                    .pViewportState(viewport(stack, target.size(), settings))
                    .pRasterizationState(rasterization(stack, settings))
                    .pMultisampleState(VkPipelineMultisampleStateCreateInfo.calloc(stack)
                            .sType$Default()
                            .rasterizationSamples(target.size().samples()))
                    .pDepthStencilState(depthStencil(stack, settings))
                    .pColorBlendState(blend(stack, target.colorCount(), settings))
                    .layout(bindings.layout())
                    .renderPass(target.renderPass());
            if (assembly.topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST) {
                info.pTessellationState(VkPipelineTessellationStateCreateInfo.calloc(stack)
                        .sType$Default()
                        .patchControlPoints(settings.integer(PATCH_CONTROL_POINTS)));
            }
            return device.create(
                    (handle, infos, allocator, result) ->
                            vkCreateGraphicsPipelines(handle, 0, infos, allocator, result),
                    info,
                    VK10::vkDestroyPipeline);
        }
    }

    private static VkPipelineVertexInputStateCreateInfo vertexInput(MemoryStack stack, List<Attribute> attributes) {
        var bindings = VkVertexInputBindingDescription.calloc(attributes.size(), stack);
        var descriptions = VkVertexInputAttributeDescription.calloc(attributes.size(), stack);
        for (int i = 0; i < attributes.size(); i++) {
            Attribute each = attributes.get(i);
            int rate = each.perInstance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX;
            bindings.get(i).set(i, each.stride, rate);
            descriptions.get(i).set(each.location, i, each.format, each.offset);
        }
        return VkPipelineVertexInputStateCreateInfo.calloc(stack)
                .sType$Default()
                .pVertexBindingDescriptions(bindings)
                .pVertexAttributeDescriptions(descriptions);
    }

    private static VkPipelineViewportStateCreateInfo viewport(
            MemoryStack stack, ImageShape size, StateValues settings) {
        boolean given = settings.on(VIEWPORT_WIDTH);
        var viewport = VkViewport.calloc(1, stack)
                .x(settings.real(VIEWPORT_X))
                .y(settings.real(VIEWPORT_Y))
                .width(given ? settings.real(VIEWPORT_WIDTH) : (float) size.width())
                .height(given ? settings.real(VIEWPORT_HEIGHT) : (float) size.height())
                .minDepth(settings.real(MIN_DEPTH))
                .maxDepth(settings.real(MAX_DEPTH));
        var scissor = VkRect2D.calloc(1, stack).extent(extent -> extent.set(size.width(), size.height()));
        if (settings.integer(ONLY_X) >= 0) {
            scissor.offset().set(settings.integer(ONLY_X), settings.integer(ONLY_Y));
            scissor.extent().set(1, 1);
        }
        return VkPipelineViewportStateCreateInfo.calloc(stack)
                .sType$Default()
                .pViewports(viewport)
                .pScissors(scissor);
    }

    private static VkPipelineRasterizationStateCreateInfo rasterization(MemoryStack stack, StateValues settings) {
        return VkPipelineRasterizationStateCreateInfo.calloc(stack)
                .sType$Default()
                .depthClampEnable(settings.on(DEPTH_CLAMP))
                .polygonMode(settings.integer(POLYGON_MODE))
                .cullMode(settings.integer(CULL_MODE))
                .depthBiasEnable(settings.on(DEPTH_BIAS))
                .depthBiasConstantFactor(settings.real(BIAS_CONSTANT))
                .depthBiasClamp(settings.real(BIAS_CLAMP))
                .depthBiasSlopeFactor(settings.real(BIAS_SLOPE))
                .frontFace(settings.integer(FRONT_FACE))
                .rasterizerDiscardEnable(settings.on(RASTERIZER_DISCARD))
                .lineWidth(settings.real(LINE_WIDTH));
    }

    private static VkPipelineDepthStencilStateCreateInfo depthStencil(MemoryStack stack, StateValues settings) {
        return VkPipelineDepthStencilStateCreateInfo.calloc(stack)
                .sType$Default()
                .depthTestEnable(settings.on(DEPTH_TEST))
                .depthWriteEnable(settings.on(DEPTH_WRITE))
                .depthCompareOp(settings.integer(DEPTH_COMPARE_OP))
                .depthBoundsTestEnable(settings.on(DEPTH_BOUNDS_TEST))
                .minDepthBounds(settings.real(MIN_DEPTH_BOUNDS))
                .maxDepthBounds(settings.real(MAX_DEPTH_BOUNDS))
                .stencilTestEnable(settings.on(STENCIL_TEST))
                .front(face -> stencil(face, "FRONT_", settings))
                .back(face -> stencil(face, "BACK_", settings));
    }

    private static void stencil(VkStencilOpState state, String face, StateValues settings) {
        state.failOp(settings.integer(StateField.valueOf(face + "FAIL_OP")))
                .passOp(settings.integer(StateField.valueOf(face + "PASS_OP")))
                .depthFailOp(settings.integer(StateField.valueOf(face + "DEPTH_FAIL_OP")))
                .compareOp(settings.integer(StateField.valueOf(face + "COMPARE_OP")))
                .compareMask(settings.integer(StateField.valueOf(face + "COMPARE_MASK")))
                .writeMask(settings.integer(StateField.valueOf(face + "WRITE_MASK")))
                .reference(settings.integer(StateField.valueOf(face + "REFERENCE")));
    }

    private static VkPipelineColorBlendStateCreateInfo blend(MemoryStack stack, int colorCount, StateValues settings) {
        var states = VkPipelineColorBlendAttachmentState.calloc(colorCount, stack);
        states.forEach(state -> state.set(
                settings.on(BLEND),
                settings.integer(SRC_COLOR_FACTOR),
                settings.integer(DST_COLOR_FACTOR),
                settings.integer(COLOR_OP),
                settings.integer(SRC_ALPHA_FACTOR),
                settings.integer(DST_ALPHA_FACTOR),
                settings.integer(ALPHA_OP),
                settings.integer(COLOR_WRITE_MASK)));
        return VkPipelineColorBlendStateCreateInfo.calloc(stack)
                .sType$Default()
                .logicOpEnable(settings.on(LOGIC))
                .logicOp(settings.integer(LOGIC_OP))
                .pAttachments(states);
    }
}
