package org.bromo.device.pipelines;

import static org.bromo.device.pipelines.State.*;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_UNUSED;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_UNDEFINED;

import org.bromo.device.handles.Handles;
import org.bromo.device.passes.RenderPass;
import org.bromo.device.structs.VkGraphicsPipelineCreateInfo;
import org.bromo.device.structs.VkPipelineColorBlendStateCreateInfo;
import org.bromo.device.structs.VkPipelineDepthStencilStateCreateInfo;
import org.bromo.device.structs.VkPipelineDynamicStateCreateInfo;
import org.bromo.device.structs.VkPipelineMultisampleStateCreateInfo;
import org.bromo.device.structs.VkPipelineRasterizationStateCreateInfo;
import org.bromo.device.structs.VkPipelineRenderingCreateInfo;
import org.bromo.device.structs.VkPipelineVertexInputStateCreateInfo;
import org.bromo.device.structs.VkPipelineViewportStateCreateInfo;
import org.bromo.device.structs.VkStencilOpState;
import org.bromo.device.structs.VkVertexInputBindingDescription;

/** The state in a graphics pipeline's description. A pointer that Vulkan says is ignored may be wild, and is not read. */
final class StaticState {
    private final StateWords words = new StateWords();
    private final long dynamic;

    StaticState(VkGraphicsPipelineCreateInfo info) {
        dynamic = dynamicStates(info.pDynamicState());
        readStrides(info.pVertexInputState());
        if (!info.pInputAssemblyState().isNull()) {
            words.set(TOPOLOGY, info.pInputAssemblyState().topology());
            words.set(PRIMITIVE_RESTART, info.pInputAssemblyState().primitiveRestartEnable());
        }
        readRasterization(info.pRasterizationState());
        words.set(SAMPLES, 1);
        words.set(SAMPLE_MASK, -1);
        if (words.is(DISCARD) && !isDynamic(DISCARD)) {
            return;
        }
        readViewports(info.pViewportState());
        readMultisample(info.pMultisampleState());
        readOutputs(info);
    }

    StateWords words() {
        return words;
    }

    /** A bit, by ordinal, for each {@link State} that the command buffer sets. */
    long dynamic() {
        return dynamic;
    }

    private boolean isDynamic(State state) {
        return (dynamic >>> state.ordinal() & 1) != 0;
    }

    private static long dynamicStates(VkPipelineDynamicStateCreateInfo info) {
        long mask = 0;
        for (int i = 0; !info.isNull() && i < info.dynamicStateCount(); i++) {
            for (State state : State.values()) {
                mask |= state.isMadeDynamicBy(info.pDynamicStates(i)) ? 1L << state.ordinal() : 0;
            }
        }
        return mask;
    }

    private void readStrides(VkPipelineVertexInputStateCreateInfo info) {
        for (int i = 0; !info.isNull() && i < info.vertexBindingDescriptionCount(); i++) {
            VkVertexInputBindingDescription binding = info.pVertexBindingDescriptions(i);
            words.setElement(STRIDE, binding.binding(), binding.stride());
        }
    }

    private void readRasterization(VkPipelineRasterizationStateCreateInfo info) {
        if (info.isNull()) {
            return;
        }
        words.set(DISCARD, info.rasterizerDiscardEnable());
        words.set(POLYGON_MODE, info.polygonMode());
        words.set(CULL_MODE, info.cullMode());
        words.set(FRONT_FACE, info.frontFace());
        words.set(DEPTH_CLAMP, info.depthClampEnable());
        words.set(DEPTH_BIAS_ENABLE, info.depthBiasEnable());
        words.setFloats(DEPTH_BIAS, info.depthBiasConstantFactor(), info.depthBiasClamp(), info.depthBiasSlopeFactor());
        words.setFloats(LINE_WIDTH, info.lineWidth());
    }

    private void readViewports(VkPipelineViewportStateCreateInfo info) {
        if (info.isNull()) {
            return;
        }
        words.set(VIEWPORT_COUNT, info.viewportCount());
        if (!isDynamic(VIEWPORT) && !info.pViewports().isNull()) {
            words.read(VIEWPORT, 0, info.viewportCount(), info.pViewports().address());
        }
        if (!isDynamic(SCISSOR) && !info.pScissors().isNull()) {
            words.read(SCISSOR, 0, info.scissorCount(), info.pScissors().address());
        }
    }

    private void readMultisample(VkPipelineMultisampleStateCreateInfo info) {
        if (info.isNull()) {
            return;
        }
        words.set(SAMPLES, info.rasterizationSamples());
        words.set(SAMPLE_MASK, info.pSampleMask() == 0 ? -1 : info.pSampleMask(0));
        words.setFloats(MIN_SAMPLE_SHADING, info.sampleShadingEnable() ? info.minSampleShading() : 0);
        words.set(ALPHA_TO_COVERAGE, info.alphaToCoverageEnable());
        words.set(ALPHA_TO_ONE, info.alphaToOneEnable());
    }

    private void readOutputs(VkGraphicsPipelineCreateInfo info) {
        boolean hasColor = false;
        boolean hasDepthStencil = false;
        RenderPass pass = Handles.optional(info.renderPass(), RenderPass.class);
        VkPipelineRenderingCreateInfo rendering = VkPipelineRenderingCreateInfo.find(info);
        if (pass != null) {
            RenderPass.Subpass subpass = pass.subpass(info.subpass());
            for (int color : subpass.colors()) {
                hasColor |= color != VK_ATTACHMENT_UNUSED;
            }
            hasDepthStencil = subpass.depthStencil() != VK_ATTACHMENT_UNUSED;
        } else if (rendering != null) {
            hasColor = rendering.colorAttachmentCount() > 0;
            hasDepthStencil = rendering.depthAttachmentFormat() != VK_FORMAT_UNDEFINED
                    || rendering.stencilAttachmentFormat() != VK_FORMAT_UNDEFINED;
        }
        if (hasColor && !info.pColorBlendState().isNull()) {
            readBlend(info.pColorBlendState());
        }
        if (hasDepthStencil && !info.pDepthStencilState().isNull()) {
            readDepthStencil(info.pDepthStencilState());
        }
    }

    private void readBlend(VkPipelineColorBlendStateCreateInfo info) {
        words.set(LOGIC_OP_ENABLE, info.logicOpEnable());
        words.set(LOGIC_OP, info.logicOp());
        words.read(BLEND_CONSTANTS, 0, 1, info.blendConstants());
        if (!info.pAttachments().isNull()) {
            words.read(BLEND, 0, info.attachmentCount(), info.pAttachments().address());
            words.set(BLEND_COUNT, info.attachmentCount());
        }
    }

    private void readDepthStencil(VkPipelineDepthStencilStateCreateInfo info) {
        words.set(DEPTH_TEST, info.depthTestEnable());
        words.set(DEPTH_WRITE, info.depthWriteEnable());
        words.set(DEPTH_COMPARE, info.depthCompareOp());
        words.set(BOUNDS_TEST, info.depthBoundsTestEnable());
        words.setFloats(DEPTH_BOUNDS, info.minDepthBounds(), info.maxDepthBounds());
        words.set(STENCIL_TEST, info.stencilTestEnable());
        for (int face = 0; face < 2; face++) {
            VkStencilOpState ops = face == 0 ? info.front() : info.back();
            words.setElement(STENCIL_OPS, face, ops.failOp(), ops.passOp(), ops.depthFailOp(), ops.compareOp());
            words.setElement(STENCIL_COMPARE_MASK, face, ops.compareMask());
            words.setElement(STENCIL_WRITE_MASK, face, ops.writeMask());
            words.setElement(STENCIL_REFERENCE, face, ops.reference());
        }
    }
}
