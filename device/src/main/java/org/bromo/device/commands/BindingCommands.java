package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.recording.ResourceWrites;
import org.bromo.device.structs.Struct;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Resources;

/** Binds pipelines, descriptor sets and push constants. */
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
}
