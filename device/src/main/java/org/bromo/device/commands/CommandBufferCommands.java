package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_COMMAND_BUFFER_LEVEL_PRIMARY;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.recording.CommandPool;
import org.bromo.device.structs.VkCommandBufferAllocateInfo;
import org.bromo.device.structs.VkCommandBufferBeginInfo;
import org.bromo.device.structs.VkRenderingAttachmentLocationInfo;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The commands that create, begin, end, reset and free command pools and buffers (Vulkan, "Command Buffer Lifecycle").
 */
public final class CommandBufferCommands {
    private CommandBufferCommands() {}

    public static void vkCreateCommandPool(Device device, long pCreateInfo, long allocator, long pPool) {
        Handles.publish(new CommandPool(), pPool);
    }

    public static void vkDestroyCommandPool(Device device, @Nullable CommandPool pool, long allocator) {
        VulkanObject.destroyIfAny(pool);
    }

    public static void vkResetCommandPool(Device device, CommandPool pool, int flags) {
        pool.reset();
    }

    public static void vkTrimCommandPool(Device device, CommandPool pool, int flags) {}

    public static void vkAllocateCommandBuffers(Device device, VkCommandBufferAllocateInfo info, long pBuffers) {
        int count = info.commandBufferCount();
        Native.fill(pBuffers, (long) Long.BYTES * count, (byte) 0);
        CommandPool pool = Handles.get(info.commandPool(), CommandPool.class);
        boolean primary = info.level() == VK_COMMAND_BUFFER_LEVEL_PRIMARY;
        Handles.publishAll(pool.allocate(device.physicalDevice(), primary, count), pBuffers);
    }

    public static void vkFreeCommandBuffers(Device device, CommandPool pool, int count, long pBuffers) {
        for (int i = 0; i < count; i++) {
            long handle = Native.getLong(pBuffers + (long) Long.BYTES * i);
            if (handle != 0) {
                pool.free(Handles.get(handle, CommandBuffer.class));
            }
        }
    }

    public static void vkBeginCommandBuffer(CommandBuffer commands, VkCommandBufferBeginInfo info) {
        commands.begin();
        // The library passes the description only for a secondary command buffer.
        if (!info.isNull() && !info.pInheritanceInfo().isNull()) {
            var locations = VkRenderingAttachmentLocationInfo.find(info.pInheritanceInfo());
            if (locations != null) {
                commands.graphics().change().setLocations(locations);
            }
        }
    }

    public static int vkEndCommandBuffer(CommandBuffer commands) {
        return commands.recording().result();
    }

    public static void vkResetCommandBuffer(CommandBuffer commands, int flags) {
        commands.reset();
    }

    public static void vkCmdExecuteCommands(CommandBuffer commands, int count, long pBuffers) {
        for (int i = 0; i < count; i++) {
            long handle = Native.getLong(pBuffers + (long) Long.BYTES * i);
            commands.execute(Handles.get(handle, CommandBuffer.class));
        }
    }

    /** A group of one device has only one mask. */
    public static void vkCmdSetDeviceMask(CommandBuffer commands, int mask) {}
}
