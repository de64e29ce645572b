package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_WHOLE_SIZE;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.queue.Note;
import org.bromo.device.recording.BufferRange;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.recording.TransformFeedback;
import org.bromo.device.resources.Buffer;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.jdk.Native;

/** Records the commands of transform feedback (Vulkan, "Transform Feedback"). */
public final class FeedbackCommands {
    private FeedbackCommands() {}

    public static void vkCmdBindTransformFeedbackBuffersEXT(
            CommandBuffer commands, int first, int count, long pBuffers, long pOffsets, long pSizes) {
        checkBindings(first, count);
        for (int i = 0; i < count; i++) {
            long element = (long) Long.BYTES * i;
            Buffer buffer = Handles.optional(Native.getLong(pBuffers + element), Buffer.class);
            long offset = Native.getLong(pOffsets + element);
            long size = buffer == null
                    ? 0
                    : buffer.clamp(offset, pSizes == 0 ? VK_WHOLE_SIZE : Native.getLong(pSizes + element));
            // An empty range still counts as bound, and acts as a buffer that is full.
            long address = buffer == null ? 0 : commands.address(buffer, offset, size);
            commands.graphics().bindFeedback(first + i, new BufferRange(address, size));
        }
    }

    public static void vkCmdBeginTransformFeedbackEXT(
            CommandBuffer commands, int first, int count, long pCounters, long pOffsets) {
        commands.add(new TransformFeedback.Begin(
                commands.graphics().feedbackBuffers(), counters(commands, first, count, pCounters, pOffsets)));
        if (Note.ARE_RECORDED) {
            commands.add(new Note.Capture());
        }
    }

    public static void vkCmdEndTransformFeedbackEXT(
            CommandBuffer commands, int first, int count, long pCounters, long pOffsets) {
        long[] counters = counters(commands, first, count, pCounters, pOffsets);
        commands.add(new TransformFeedback.End(counters));
        for (int i = 0; Note.ARE_RECORDED && i < counters.length; i++) {
            if (counters[i] != 0) {
                commands.add(new Note.Written(counters[i], Integer.BYTES));
            }
        }
    }

    public static void vkCmdDrawIndirectByteCountEXT(
            CommandBuffer commands,
            int instances,
            int firstInstance,
            Buffer buffer,
            long offset,
            int counterOffset,
            int stride) {
        commands.add(new TransformFeedback.CountedDraw(
                commands.graphics().draw(0, 0, firstInstance, instances, 0),
                commands.address(buffer, offset, Integer.BYTES),
                Integer.toUnsignedLong(counterOffset),
                Integer.toUnsignedLong(stride)));
    }

    private static long[] counters(CommandBuffer commands, int first, int count, long pCounters, long pOffsets) {
        checkBindings(first, count);
        long[] addresses = new long[FeedbackLayout.BUFFERS];
        for (int i = 0; pCounters != 0 && i < count; i++) {
            long element = (long) Long.BYTES * i;
            Buffer buffer = Handles.optional(Native.getLong(pCounters + element), Buffer.class);
            if (buffer != null) {
                long offset = pOffsets == 0 ? 0 : Native.getLong(pOffsets + element);
                addresses[first + i] = commands.address(buffer, offset, Integer.BYTES);
            }
        }
        return addresses;
    }

    private static void checkBindings(int first, int count) {
        if (first < 0 || count < 0 || first > FeedbackLayout.BUFFERS - count) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "maxTransformFeedbackBuffers is " + FeedbackLayout.BUFFERS);
        }
    }
}
