package org.bromo.device.commands;

import java.util.List;
import org.bromo.device.handles.DebugLabel;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.device.queue.Note;
import org.bromo.device.queue.Queue;
import org.bromo.device.queue.Submission;
import org.bromo.device.queue.Synchronisation;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.resources.Buffer;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDebugUtilsLabelEXT;
import org.bromo.device.structs.VkDebugUtilsObjectNameInfoEXT;
import org.bromo.device.transfer.BufferTransfers;
import org.jspecify.annotations.Nullable;

/**
 * The commands for debug names and labels, which Bromo's messages repeat, and for buffer markers, which show how far a
 * lost device came.
 */
public final class DebugCommands {
    private DebugCommands() {}

    /** No message is about an instance or its children, so their names are not kept. */
    public static void vkSetDebugUtilsObjectNameEXT(Device device, VkDebugUtilsObjectNameInfoEXT info) {
        VulkanObject object = Handles.find(info.objectHandle(), VulkanObject.class);
        String text = info.pObjectName() == 0 ? "" : Struct.string(info.pObjectName());
        if (object != null) {
            object.setName(text.isEmpty() ? null : new VulkanObject.Name(info.objectType(), info.objectHandle(), text));
        }
    }

    /** A tag is addressed to a particular tool, and Vulkan has no way to read one back. */
    public static void vkSetDebugUtilsObjectTagEXT(Device device, long pTagInfo) {}

    public static void vkQueueBeginDebugUtilsLabelEXT(Queue queue, VkDebugUtilsLabelEXT label) {
        change(queue, DebugLabel.begun(label));
    }

    public static void vkQueueInsertDebugUtilsLabelEXT(Queue queue, VkDebugUtilsLabelEXT label) {
        change(queue, DebugLabel.single(label));
    }

    public static void vkQueueEndDebugUtilsLabelEXT(Queue queue) {
        change(queue, null);
    }

    private static void change(Queue queue, @Nullable DebugLabel label) {
        queue.submit(new Submission(List.of(), List.of(new DebugLabelStack.QueueChange(label)), List.of()));
    }

    public static void vkCmdBeginDebugUtilsLabelEXT(CommandBuffer commands, VkDebugUtilsLabelEXT label) {
        commands.add(new DebugLabelStack.CommandBufferChange(DebugLabel.begun(label)));
    }

    public static void vkCmdInsertDebugUtilsLabelEXT(CommandBuffer commands, VkDebugUtilsLabelEXT label) {
        commands.add(new DebugLabelStack.CommandBufferChange(DebugLabel.single(label)));
    }

    public static void vkCmdEndDebugUtilsLabelEXT(CommandBuffer commands) {
        commands.add(new DebugLabelStack.CommandBufferChange(null));
    }

    public static void vkCmdWriteBufferMarkerAMD(
            CommandBuffer commands, int stage, Buffer buffer, long offset, int marker) {
        vkCmdWriteBufferMarker2AMD(commands, stage, buffer, offset, marker);
    }

    public static void vkCmdWriteBufferMarker2AMD(
            CommandBuffer commands, long stage, Buffer buffer, long offset, int marker) {
        long address = commands.address(buffer, offset, Integer.BYTES);
        commands.add(new Synchronisation.Barrier());
        commands.add(new BufferTransfers.Fill(address, Integer.BYTES, marker));
        if (Note.ARE_RECORDED) {
            commands.add(new Note.Written(address, Integer.BYTES));
        }
    }
}
