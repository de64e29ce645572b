package org.bromo.device.commands;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.queue.Note;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.renderpass.ClearAttachment;
import org.bromo.device.renderpass.Framebuffer;
import org.bromo.device.renderpass.PassInstance;
import org.bromo.device.renderpass.RenderPass;
import org.bromo.device.renderpass.RenderPassReader;
import org.bromo.device.renderpass.Rendering;
import org.bromo.device.structs.VkClearAttachment;
import org.bromo.device.structs.VkClearRect;
import org.bromo.device.structs.VkExtent2D;
import org.bromo.device.structs.VkFramebufferCreateInfo;
import org.bromo.device.structs.VkRenderPassBeginInfo;
import org.bromo.device.structs.VkRenderPassCreateInfo;
import org.bromo.device.structs.VkRenderPassCreateInfo2;
import org.bromo.device.structs.VkRenderingAttachmentLocationInfo;
import org.bromo.device.structs.VkRenderingInfo;
import org.jspecify.annotations.Nullable;

/** The commands for render passes, framebuffers and dynamic rendering. */
public final class RenderPassCommands {
    private RenderPassCommands() {}

    public static void vkCreateRenderPass(Device device, VkRenderPassCreateInfo info, long allocator, long pPass) {
        Handles.publish(RenderPassReader.read(info), pPass);
    }

    public static void vkCreateRenderPass2(Device device, VkRenderPassCreateInfo2 info, long allocator, long pPass) {
        Handles.publish(RenderPassReader.read(info), pPass);
    }

    public static void vkDestroyRenderPass(Device device, @Nullable RenderPass pass, long allocator) {
        VulkanObject.destroyIfAny(pass);
    }

    public static void vkGetRenderAreaGranularity(Device device, RenderPass pass, VkExtent2D granularity) {
        vkGetRenderingAreaGranularity(device, 0, granularity);
    }

    public static void vkGetRenderingAreaGranularity(Device device, long pInfo, VkExtent2D granularity) {
        granularity.width(1);
        granularity.height(1);
    }

    public static void vkCreateFramebuffer(Device device, VkFramebufferCreateInfo info, long allocator, long pOut) {
        Handles.publish(new Framebuffer(info), pOut);
    }

    public static void vkDestroyFramebuffer(Device device, @Nullable Framebuffer framebuffer, long allocator) {
        VulkanObject.destroyIfAny(framebuffer);
    }

    public static void vkCmdBeginRenderPass(CommandBuffer commands, VkRenderPassBeginInfo info, int contents) {
        vkCmdBeginRenderPass2(commands, info, 0);
    }

    public static void vkCmdBeginRenderPass2(CommandBuffer commands, VkRenderPassBeginInfo info, long pSubpassBegin) {
        commands.setPass(new PassInstance(info));
        commands.beginRendering(commands.pass().nextSubpass());
    }

    public static void vkCmdNextSubpass(CommandBuffer commands, int contents) {
        vkCmdNextSubpass2(commands, 0, 0);
    }

    public static void vkCmdNextSubpass2(CommandBuffer commands, long pSubpassBegin, long pSubpassEnd) {
        commands.endRendering();
        commands.beginRendering(commands.pass().nextSubpass());
    }

    public static void vkCmdEndRenderPass(CommandBuffer commands) {
        vkCmdEndRenderPass2(commands, 0);
    }

    public static void vkCmdEndRenderPass2(CommandBuffer commands, long pSubpassEnd) {
        commands.endRendering();
        if (Note.ARE_RECORDED) {
            commands.pass().lastNotes().forEach(commands::add);
        }
        commands.setPass(null);
    }

    public static void vkCmdBeginRendering(CommandBuffer commands, VkRenderingInfo info) {
        commands.beginRendering(Rendering.of(info));
        commands.graphics().change().setLocations(null);
    }

    public static void vkCmdEndRendering(CommandBuffer commands) {
        commands.endRendering();
    }

    /** Only shader objects use these locations, since a pipeline must have been made with the same ones. */
    public static void vkCmdSetRenderingAttachmentLocations(
            CommandBuffer commands, VkRenderingAttachmentLocationInfo info) {
        commands.graphics().change().setLocations(info);
    }

    /** A shader finds an input attachment through its descriptor, never by its index. */
    public static void vkCmdSetRenderingInputAttachmentIndices(CommandBuffer commands, long pInfo) {}

    public static void vkCmdClearAttachments(
            CommandBuffer commands, int count, VkClearAttachment attachments, int rectCount, VkClearRect rects) {
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < rectCount; j++) {
                commands.add(new ClearAttachment(attachments.at(i), rects.at(j)));
            }
        }
    }
}
