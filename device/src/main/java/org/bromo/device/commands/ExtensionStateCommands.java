package org.bromo.device.commands;

import static org.bromo.device.pipelines.State.*;

import org.bromo.device.pipelines.StateWords;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.structs.VkColorBlendAdvancedEXT;
import org.bromo.device.structs.VkDepthBiasInfoEXT;
import org.bromo.device.structs.VkDepthBiasRepresentationInfoEXT;
import org.bromo.device.structs.VkSampleLocationsInfoEXT;

/** Sets the dynamic state that extensions add to Vulkan 1.3. */
public final class ExtensionStateCommands {
    private ExtensionStateCommands() {}

    public static void vkCmdSetLogicOpEXT(CommandBuffer commands, int op) {
        commands.graphics().change().set(LOGIC_OP, op);
    }

    public static void vkCmdSetLogicOpEnableEXT(CommandBuffer commands, int enable) {
        commands.graphics().change().set(LOGIC_OP_ENABLE, enable);
    }

    public static void vkCmdSetDepthClampEnableEXT(CommandBuffer commands, int enable) {
        commands.graphics().change().set(DEPTH_CLAMP, enable);
    }

    public static void vkCmdSetDepthClipNegativeOneToOneEXT(CommandBuffer commands, int enable) {
        commands.graphics().change().set(NEGATIVE_ONE_TO_ONE, enable);
    }

    public static void vkCmdSetPolygonModeEXT(CommandBuffer commands, int mode) {
        commands.graphics().change().set(POLYGON_MODE, mode);
    }

    public static void vkCmdSetRasterizationStreamEXT(CommandBuffer commands, int stream) {
        commands.graphics().change().set(RASTERIZATION_STREAM, stream);
    }

    public static void vkCmdSetProvokingVertexModeEXT(CommandBuffer commands, int mode) {
        commands.graphics().change().set(PROVOKING_VERTEX, mode);
    }

    public static void vkCmdSetLineRasterizationModeEXT(CommandBuffer commands, int mode) {
        commands.graphics().change().set(LINE_MODE, mode);
    }

    public static void vkCmdSetLineStippleEnableEXT(CommandBuffer commands, int enable) {
        commands.graphics().change().set(STIPPLE_ENABLE, enable);
    }

    public static void vkCmdSetRasterizationSamplesEXT(CommandBuffer commands, int samples) {
        commands.graphics().change().set(SAMPLES, samples);
    }

    public static void vkCmdSetSampleLocationsEnableEXT(CommandBuffer commands, int enable) {
        commands.graphics().change().set(SAMPLE_LOCATIONS_ENABLE, enable);
    }

    public static void vkCmdSetSampleLocationsEXT(CommandBuffer commands, VkSampleLocationsInfoEXT info) {
        commands.graphics().change().setSampleLocations(info);
    }

    public static void vkCmdSetAlphaToCoverageEnableEXT(CommandBuffer commands, int enable) {
        commands.graphics().change().set(ALPHA_TO_COVERAGE, enable);
    }

    public static void vkCmdSetAlphaToOneEnableEXT(CommandBuffer commands, int enable) {
        commands.graphics().change().set(ALPHA_TO_ONE, enable);
    }

    public static void vkCmdSetLineStipple(CommandBuffer commands, int factor, int pattern) {
        commands.graphics().change().setElement(STIPPLE, 0, factor, pattern);
    }

    public static void vkCmdSetDepthClipEnableEXT(CommandBuffer commands, int enable) {
        commands.graphics().change().setElement(DEPTH_CLIP, 0, 1, enable);
    }

    public static void vkCmdSetDepthBias2EXT(CommandBuffer commands, VkDepthBiasInfoEXT info) {
        DynamicStateCommands.vkCmdSetDepthBias(
                commands, info.depthBiasConstantFactor(), info.depthBiasClamp(), info.depthBiasSlopeFactor());
        VkDepthBiasRepresentationInfoEXT unit = VkDepthBiasRepresentationInfoEXT.find(info);
        if (unit != null) {
            commands.graphics().change().read(DEPTH_BIAS_UNIT, 0, 1, unit.afterHeader());
        }
    }

    public static void vkCmdSetSampleMaskEXT(CommandBuffer commands, int samples, long pMask) {
        commands.graphics().change().read(SAMPLE_MASK, 0, 1, pMask);
    }

    public static void vkCmdSetColorBlendEnableEXT(CommandBuffer commands, int first, int count, long pEnables) {
        commands.graphics().change().read(BLEND_ENABLE, first, count, pEnables);
    }

    public static void vkCmdSetColorBlendEquationEXT(CommandBuffer commands, int first, int count, long pEquations) {
        commands.graphics().change().read(BLEND_EQUATION, first, count, pEquations);
    }

    public static void vkCmdSetColorBlendAdvancedEXT(
            CommandBuffer commands, int first, int count, VkColorBlendAdvancedEXT blends) {
        StateWords words = commands.graphics().change();
        for (int i = 0; i < count; i++) {
            VkColorBlendAdvancedEXT blend = blends.at(i);
            words.setElement(BLEND_EQUATION, first + i, 0, 0, blend.advancedBlendOp(), 0, 0, blend.advancedBlendOp());
            words.setElement(
                    BLEND_ADVANCED,
                    0,
                    blend.srcPremultiplied() ? 1 : 0,
                    blend.dstPremultiplied() ? 1 : 0,
                    blend.blendOverlap());
        }
    }

    public static void vkCmdSetColorWriteMaskEXT(CommandBuffer commands, int first, int count, long pMasks) {
        commands.graphics().change().read(WRITE_MASK, first, count, pMasks);
    }

    public static void vkCmdSetColorWriteEnableEXT(CommandBuffer commands, int count, long pEnables) {
        commands.graphics().change().read(WRITE_ENABLE, 0, count, pEnables);
    }

    /** Attachments are drawn in place, so a feedback loop needs no preparation. */
    public static void vkCmdSetAttachmentFeedbackLoopEnableEXT(CommandBuffer commands, int aspects) {}

    public static void vkCmdSetPatchControlPointsEXT(CommandBuffer commands, int points) {
        commands.graphics().change().setPatchControlPoints(points);
    }

    public static void vkCmdSetTessellationDomainOriginEXT(CommandBuffer commands, int origin) {
        commands.graphics().change().set(DOMAIN_ORIGIN, origin);
    }
}
