package org.bromo.device.pipelines;

import static org.bromo.device.pipelines.State.*;
import static org.lwjgl.vulkan.EXTRasterizationOrderAttachmentAccess.*;
import static org.lwjgl.vulkan.VK10.VK_ATTACHMENT_UNUSED;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_UNDEFINED;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.renderpass.RenderPass;
import org.bromo.device.structs.VkDepthBiasRepresentationInfoEXT;
import org.bromo.device.structs.VkGraphicsPipelineCreateInfo;
import org.bromo.device.structs.VkPipelineColorBlendAdvancedStateCreateInfoEXT;
import org.bromo.device.structs.VkPipelineColorBlendAttachmentState;
import org.bromo.device.structs.VkPipelineColorBlendStateCreateInfo;
import org.bromo.device.structs.VkPipelineColorWriteCreateInfoEXT;
import org.bromo.device.structs.VkPipelineDepthStencilStateCreateInfo;
import org.bromo.device.structs.VkPipelineDynamicStateCreateInfo;
import org.bromo.device.structs.VkPipelineMultisampleStateCreateInfo;
import org.bromo.device.structs.VkPipelineRasterizationDepthClipStateCreateInfoEXT;
import org.bromo.device.structs.VkPipelineRasterizationLineStateCreateInfo;
import org.bromo.device.structs.VkPipelineRasterizationProvokingVertexStateCreateInfoEXT;
import org.bromo.device.structs.VkPipelineRasterizationStateCreateInfo;
import org.bromo.device.structs.VkPipelineRasterizationStateStreamCreateInfoEXT;
import org.bromo.device.structs.VkPipelineRenderingCreateInfo;
import org.bromo.device.structs.VkPipelineSampleLocationsStateCreateInfoEXT;
import org.bromo.device.structs.VkPipelineTessellationDomainOriginStateCreateInfo;
import org.bromo.device.structs.VkPipelineTessellationStateCreateInfo;
import org.bromo.device.structs.VkPipelineViewportDepthClipControlCreateInfoEXT;
import org.bromo.device.structs.VkPipelineViewportStateCreateInfo;
import org.bromo.device.structs.VkRenderingAttachmentLocationInfo;
import org.bromo.device.structs.VkStencilOpState;

/**
 * Reads the state in a graphics pipeline's description. A pointer that Vulkan says is ignored may be wild, and is not
 * followed.
 */
final class StaticState {
    private final StateWords words = new StateWords();
    private final long dynamic;
    private final int subsets;

    /** Reads the {@link Subset}s. {@code discarded} says that a linked library {@link #discards} all primitives. */
    StaticState(VkGraphicsPipelineCreateInfo info, int subsets, boolean discarded) {
        this.subsets = subsets;
        dynamic = dynamicStates(info.pDynamicState());
        if (has(Subset.VERTEX_INPUT)) {
            readVertexInput(info);
        }
        if (has(Subset.PRE_RASTERIZATION)) {
            for (int i = 0; i < info.stageCount(); i++) {
                if (info.pStages(i).stage() == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) {
                    readTessellation(info.pTessellationState());
                }
            }
            readRasterization(info.pRasterizationState());
        }
        if (discarded || discards(words, dynamic)) {
            return;
        }
        if (has(Subset.PRE_RASTERIZATION)) {
            readViewports(info.pViewportState());
        }
        if (has(Subset.FRAGMENT_SHADER | Subset.FRAGMENT_OUTPUT)) {
            readMultisample(info.pMultisampleState());
            readOutputs(info);
        }
    }

    /** Whether no draw can have fragments, in which case Vulkan ignores their state. */
    static boolean discards(StateWords words, long dynamic) {
        return words.is(DISCARD) && (dynamic & DISCARD.bit()) == 0;
    }

    StateWords words() {
        return words;
    }

    /** The set of {@link State}s that the command buffer sets. */
    long dynamic() {
        return dynamic;
    }

    private boolean has(int anyOf) {
        return (subsets & anyOf) != 0;
    }

    private boolean isDynamic(State state) {
        return (dynamic & state.bit()) != 0;
    }

    private static long dynamicStates(VkPipelineDynamicStateCreateInfo info) {
        long mask = 0;
        for (int i = 0; !info.isNull() && i < info.dynamicStateCount(); i++) {
            mask |= State.madeDynamicBy(info.pDynamicStates(i));
        }
        return mask;
    }

    private void readVertexInput(VkGraphicsPipelineCreateInfo info) {
        if (!isDynamic(ATTRIBUTE) && !info.pVertexInputState().isNull()) {
            VertexInput.read(words, info.pVertexInputState());
        }
        if (!info.pInputAssemblyState().isNull()) {
            words.set(TOPOLOGY, info.pInputAssemblyState().topology());
            words.set(PRIMITIVE_RESTART, info.pInputAssemblyState().primitiveRestartEnable());
        }
    }

    private void readTessellation(VkPipelineTessellationStateCreateInfo info) {
        if (info.isNull()) {
            return;
        }
        if (!isDynamic(PATCH_CONTROL_POINTS)) {
            words.setPatchControlPoints(info.patchControlPoints());
        }
        var origin = VkPipelineTessellationDomainOriginStateCreateInfo.find(info);
        if (origin != null) {
            words.set(DOMAIN_ORIGIN, origin.domainOrigin());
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
        readRasterizationChain(info);
    }

    private void readRasterizationChain(VkPipelineRasterizationStateCreateInfo info) {
        var clip = VkPipelineRasterizationDepthClipStateCreateInfoEXT.find(info);
        if (clip != null) {
            words.setElement(DEPTH_CLIP, 0, 1, clip.depthClipEnable() ? 1 : 0);
        }
        var provoking = VkPipelineRasterizationProvokingVertexStateCreateInfoEXT.find(info);
        if (provoking != null) {
            words.set(PROVOKING_VERTEX, provoking.provokingVertexMode());
        }
        var stream = VkPipelineRasterizationStateStreamCreateInfoEXT.find(info);
        if (stream != null) {
            words.set(RASTERIZATION_STREAM, stream.rasterizationStream());
        }
        var unit = VkDepthBiasRepresentationInfoEXT.find(info);
        if (unit != null) {
            words.read(DEPTH_BIAS_UNIT, 0, 1, unit.afterHeader());
        }
        var lines = VkPipelineRasterizationLineStateCreateInfo.find(info);
        if (lines != null) {
            words.set(LINE_MODE, lines.lineRasterizationMode());
            words.set(STIPPLE_ENABLE, lines.stippledLineEnable());
            words.setElement(STIPPLE, 0, lines.lineStippleFactor(), lines.lineStipplePattern());
        }
    }

    private void readViewports(VkPipelineViewportStateCreateInfo info) {
        if (info.isNull()) {
            return;
        }
        words.set(VIEWPORT_COUNT, info.viewportCount());
        var control = VkPipelineViewportDepthClipControlCreateInfoEXT.find(info);
        words.set(NEGATIVE_ONE_TO_ONE, control != null && control.negativeOneToOne());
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
        words.set(SAMPLE_MASK, isDynamic(SAMPLE_MASK) || info.pSampleMask() == 0 ? -1 : info.pSampleMask(0));
        words.setFloats(MIN_SAMPLE_SHADING, info.sampleShadingEnable() ? info.minSampleShading() : 0);
        words.set(ALPHA_TO_COVERAGE, info.alphaToCoverageEnable());
        words.set(ALPHA_TO_ONE, info.alphaToOneEnable());
        var locations = VkPipelineSampleLocationsStateCreateInfoEXT.find(info);
        if (locations != null) {
            words.set(SAMPLE_LOCATIONS_ENABLE, locations.sampleLocationsEnable());
            boolean mayUse = locations.sampleLocationsEnable() || isDynamic(SAMPLE_LOCATIONS_ENABLE);
            if (mayUse && !isDynamic(SAMPLE_LOCATIONS)) {
                words.setSampleLocations(locations.sampleLocationsInfo());
            }
        }
    }

    private void readOutputs(VkGraphicsPipelineCreateInfo info) {
        int colors = 0;
        boolean hasDepthStencil = false;
        RenderPass pass = Handles.optional(info.renderPass(), RenderPass.class);
        VkPipelineRenderingCreateInfo rendering = VkPipelineRenderingCreateInfo.find(info);
        if (pass != null) {
            RenderPass.Subpass subpass = pass.subpass(info.subpass());
            for (int color : subpass.colors()) {
                colors = color != VK_ATTACHMENT_UNUSED ? subpass.colors().length : colors;
            }
            hasDepthStencil = subpass.depthStencil() != VK_ATTACHMENT_UNUSED;
        } else if (!has(Subset.FRAGMENT_OUTPUT)) {
            // The formats are another library's, so the tests must be described.
            hasDepthStencil = true;
        } else if (rendering != null) {
            colors = rendering.colorAttachmentCount();
            words.setLocations(VkRenderingAttachmentLocationInfo.find(info));
            hasDepthStencil = rendering.depthAttachmentFormat() != VK_FORMAT_UNDEFINED
                    || rendering.stencilAttachmentFormat() != VK_FORMAT_UNDEFINED;
        }
        if (colors < 0 || colors > DeviceLimits.COLOR_ATTACHMENTS) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "maxColorAttachments is " + DeviceLimits.COLOR_ATTACHMENTS);
        }
        words.set(COLOR_COUNT, colors);
        if (has(Subset.FRAGMENT_OUTPUT)
                && colors > 0
                && !info.pColorBlendState().isNull()) {
            readBlend(info.pColorBlendState());
        }
        if (has(Subset.FRAGMENT_SHADER)
                && hasDepthStencil
                && !info.pDepthStencilState().isNull()) {
            readDepthStencil(info.pDepthStencilState());
        }
    }

    private void readBlend(VkPipelineColorBlendStateCreateInfo info) {
        words.set(
                ORDERED_COLOR,
                (info.flags() & VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT)
                        != 0);
        words.set(LOGIC_OP_ENABLE, info.logicOpEnable());
        words.set(LOGIC_OP, info.logicOp());
        words.read(BLEND_CONSTANTS, 0, 1, info.blendConstants());
        boolean ignored = isDynamic(BLEND_ENABLE) && isDynamic(BLEND_EQUATION) && isDynamic(WRITE_MASK);
        for (int i = 0; !ignored && !info.pAttachments().isNull() && i < info.attachmentCount(); i++) {
            VkPipelineColorBlendAttachmentState attachment = info.pAttachments(i);
            words.read(BLEND_ENABLE, i, 1, attachment.address());
            words.read(BLEND_EQUATION, i, 1, attachment.address() + Integer.BYTES);
            words.setElement(WRITE_MASK, i, attachment.colorWriteMask());
        }
        var enables = VkPipelineColorWriteCreateInfoEXT.find(info);
        if (enables != null && !isDynamic(WRITE_ENABLE)) {
            words.read(WRITE_ENABLE, 0, enables.attachmentCount(), enables.pColorWriteEnables());
        }
        var advanced = VkPipelineColorBlendAdvancedStateCreateInfoEXT.find(info);
        if (advanced != null) {
            words.read(BLEND_ADVANCED, 0, 1, advanced.afterHeader());
        }
    }

    private void readDepthStencil(VkPipelineDepthStencilStateCreateInfo info) {
        int ordered = VK_PIPELINE_DEPTH_STENCIL_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_DEPTH_ACCESS_BIT_EXT
                | VK_PIPELINE_DEPTH_STENCIL_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_STENCIL_ACCESS_BIT_EXT;
        words.set(ORDERED_DEPTH_STENCIL, (info.flags() & ordered) != 0);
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
