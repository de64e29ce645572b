package org.bromo.device.commands;

import static org.bromo.device.pipelines.State.*;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_FACE_BACK_BIT;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_FACE_FRONT_BIT;

import org.bromo.device.pipelines.State;
import org.bromo.device.recording.CommandBuffer;

/**
 * Sets the dynamic state of Vulkan 1.3 ("Dynamic State"). These commands record nothing: the next draw takes the state
 * as it then stands.
 */
public final class DynamicStateCommands {
    private DynamicStateCommands() {}

    public static void vkCmdSetViewport(CommandBuffer commands, int first, int count, long pViewports) {
        commands.graphics().change().read(VIEWPORT, first, count, pViewports);
    }

    public static void vkCmdSetViewportWithCount(CommandBuffer commands, int count, long pViewports) {
        vkCmdSetViewport(commands, 0, count, pViewports);
        commands.graphics().change().set(VIEWPORT_COUNT, count);
    }

    public static void vkCmdSetScissor(CommandBuffer commands, int first, int count, long pScissors) {
        commands.graphics().change().read(SCISSOR, first, count, pScissors);
    }

    public static void vkCmdSetScissorWithCount(CommandBuffer commands, int count, long pScissors) {
        vkCmdSetScissor(commands, 0, count, pScissors);
    }

    public static void vkCmdSetLineWidth(CommandBuffer commands, float width) {
        commands.graphics().change().setFloats(LINE_WIDTH, width);
    }

    public static void vkCmdSetDepthBias(CommandBuffer commands, float constant, float clamp, float slope) {
        commands.graphics().change().setFloats(DEPTH_BIAS, constant, clamp, slope);
        commands.graphics().change().setElement(DEPTH_BIAS_UNIT, 0, 0, 0);
    }

    public static void vkCmdSetBlendConstants(CommandBuffer commands, long pConstants) {
        commands.graphics().change().read(BLEND_CONSTANTS, 0, 1, pConstants);
    }

    public static void vkCmdSetDepthBounds(CommandBuffer commands, float min, float max) {
        commands.graphics().change().setFloats(DEPTH_BOUNDS, min, max);
    }

    public static void vkCmdSetStencilCompareMask(CommandBuffer commands, int faces, int mask) {
        setFaces(commands, STENCIL_COMPARE_MASK, faces, mask);
    }

    public static void vkCmdSetStencilWriteMask(CommandBuffer commands, int faces, int mask) {
        setFaces(commands, STENCIL_WRITE_MASK, faces, mask);
    }

    public static void vkCmdSetStencilReference(CommandBuffer commands, int faces, int reference) {
        setFaces(commands, STENCIL_REFERENCE, faces, reference);
    }

    public static void vkCmdSetStencilOp(
            CommandBuffer commands, int faces, int fail, int pass, int depthFail, int compare) {
        setFaces(commands, STENCIL_OPS, faces, fail, pass, depthFail, compare);
    }

    public static void vkCmdSetCullMode(CommandBuffer commands, int mode) {
        commands.graphics().change().set(CULL_MODE, mode);
    }

    public static void vkCmdSetFrontFace(CommandBuffer commands, int face) {
        commands.graphics().change().set(FRONT_FACE, face);
    }

    public static void vkCmdSetPrimitiveTopology(CommandBuffer commands, int topology) {
        commands.graphics().change().set(TOPOLOGY, topology);
    }

    public static void vkCmdSetDepthTestEnable(CommandBuffer commands, int enable) {
        commands.graphics().change().set(DEPTH_TEST, enable);
    }

    public static void vkCmdSetDepthWriteEnable(CommandBuffer commands, int enable) {
        commands.graphics().change().set(DEPTH_WRITE, enable);
    }

    public static void vkCmdSetDepthCompareOp(CommandBuffer commands, int op) {
        commands.graphics().change().set(DEPTH_COMPARE, op);
    }

    public static void vkCmdSetDepthBoundsTestEnable(CommandBuffer commands, int enable) {
        commands.graphics().change().set(BOUNDS_TEST, enable);
    }

    public static void vkCmdSetStencilTestEnable(CommandBuffer commands, int enable) {
        commands.graphics().change().set(STENCIL_TEST, enable);
    }

    public static void vkCmdSetRasterizerDiscardEnable(CommandBuffer commands, int enable) {
        commands.graphics().change().set(DISCARD, enable);
    }

    public static void vkCmdSetDepthBiasEnable(CommandBuffer commands, int enable) {
        commands.graphics().change().set(DEPTH_BIAS_ENABLE, enable);
    }

    public static void vkCmdSetPrimitiveRestartEnable(CommandBuffer commands, int enable) {
        commands.graphics().change().set(PRIMITIVE_RESTART, enable);
    }

    private static void setFaces(CommandBuffer commands, State state, int faces, int... values) {
        if ((faces & VK_STENCIL_FACE_FRONT_BIT) != 0) {
            commands.graphics().change().setElement(state, 0, values);
        }
        if ((faces & VK_STENCIL_FACE_BACK_BIT) != 0) {
            commands.graphics().change().setElement(state, 1, values);
        }
    }
}
