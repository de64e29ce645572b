package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_WHOLE_SIZE;

import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.recording.ResourceWrites;
import org.bromo.device.resources.Buffer;
import org.bromo.device.structs.Struct;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Resources;
import org.jspecify.annotations.Nullable;

/** Binds pipelines, descriptor sets, push constants, and vertex and index buffers. */
public final class BindingCommands {
    private BindingCommands() {}

    public static void vkCmdBindPipeline(CommandBuffer commands, int bindPoint, Pipeline pipeline) {
        commands.bind(pipeline);
    }

    public static void vkCmdBindDescriptorSets(
            CommandBuffer commands,
            int bindPoint,
            PipelineLayout layout,
            int firstSet,
            int count,
            long pSets,
            int dynamicCount,
            long pDynamicOffsets) {
        if (firstSet < 0 || count < 0 || firstSet > layout.setCount() - count) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the layout has only " + layout.setCount() + " sets");
        }
        int taken = 0;
        for (int i = 0; i < count; i++) {
            int index = firstSet + i;
            int first = layout.firstDynamicOffset(index);
            int offsets = Math.min(layout.firstDynamicOffset(index + 1) - first, dynamicCount - taken);
            DescriptorSet set = Handles.optional(Native.getLong(pSets + (long) Long.BYTES * i), DescriptorSet.class);
            if (set != null) {
                int[] values = Struct.ints(pDynamicOffsets + (long) Integer.BYTES * taken, offsets);
                commands.use(set);
                commands.add(new ResourceWrites.BindSet(bindPoint, index, set, first, values));
                taken += offsets;
            }
        }
    }

    public static void vkCmdPushConstants(
            CommandBuffer commands, long layout, int stages, int offset, int size, long pValues) {
        if (offset < 0 || size < 0 || offset > Resources.MAX_PUSH_CONSTANT_BYTES - size) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "maxPushConstantsSize is " + Resources.MAX_PUSH_CONSTANT_BYTES);
        }
        commands.add(new ResourceWrites.PushConstants(stages, offset, Struct.bytes(pValues, size)));
    }

    public static void vkCmdBindIndexBuffer(CommandBuffer commands, @Nullable Buffer buffer, long offset, int type) {
        commands.graphics().bindIndices(commands.use(buffer, offset, VK_WHOLE_SIZE), type);
    }

    public static void vkCmdBindVertexBuffers(
            CommandBuffer commands, int first, int count, long pBuffers, long pOffsets) {
        vkCmdBindVertexBuffers2(commands, first, count, pBuffers, pOffsets, 0, 0);
    }

    public static void vkCmdBindVertexBuffers2(
            CommandBuffer commands, int first, int count, long pBuffers, long pOffsets, long pSizes, long pStrides) {
        for (int i = 0; i < count; i++) {
            long element = (long) Long.BYTES * i;
            Buffer buffer = Handles.optional(Native.getLong(pBuffers + element), Buffer.class);
            long size = pSizes == 0 ? VK_WHOLE_SIZE : Native.getLong(pSizes + element);
            commands.graphics().bindVertices(first + i, commands.use(buffer, Native.getLong(pOffsets + element), size));
            if (pStrides != 0) {
                commands.graphics().setStride(first + i, (int) Native.getLong(pStrides + element));
            }
        }
    }
}
