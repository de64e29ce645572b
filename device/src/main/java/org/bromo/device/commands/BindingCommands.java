package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.descriptors.DescriptorUpdateTemplate;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.recording.ResourceWrites;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkBindDescriptorSetsInfo;
import org.bromo.device.structs.VkPushConstantsInfo;
import org.bromo.device.structs.VkPushDescriptorSetInfo;
import org.bromo.device.structs.VkPushDescriptorSetWithTemplateInfo;
import org.bromo.device.structs.VkWriteDescriptorSet;
import org.bromo.pipeline.jdk.Native;

/**
 * Records the binding of pipelines, descriptor sets and push constants (Vulkan, "Pipeline Binding" and "Descriptor Set
 * Binding").
 */
public final class BindingCommands {
    private BindingCommands() {}

    public static void vkCmdBindPipeline(CommandBuffer commands, int bindPoint, Pipeline pipeline) {
        commands.namePipeline(BindPoint.of(bindPoint), pipeline.debugName());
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
        bindSets(commands, BindPoint.of(bindPoint), layout, firstSet, count, pSets, dynamicCount, pDynamicOffsets);
    }

    private static void bindSets(
            CommandBuffer commands,
            BindPoint bindPoint,
            PipelineLayout layout,
            int firstSet,
            int count,
            long pSets,
            int dynamicCount,
            long pDynamicOffsets) {
        layout.requireSets(firstSet, count);
        int taken = 0;
        for (int i = 0; i < count; i++) {
            int index = firstSet + i;
            DescriptorSet set = Handles.optional(Native.getLong(pSets + (long) Long.BYTES * i), DescriptorSet.class);
            if (set != null) {
                int offsets = Math.min(layout.dynamicCount(index), dynamicCount - taken);
                int[] values = Struct.ints(pDynamicOffsets + (long) Integer.BYTES * taken, offsets);
                commands.use(set);
                commands.add(new ResourceWrites.BindSet(bindPoint, index, set, values));
                taken += offsets;
            }
        }
    }

    public static void vkCmdPushConstants(
            CommandBuffer commands, long layout, int stages, int offset, int size, long pValues) {
        ResourceWrites.checkPushRange(offset, size);
        commands.add(new ResourceWrites.PushConstants(stages, offset, Struct.bytes(pValues, size)));
    }

    public static void vkCmdPushDescriptorSet(
            CommandBuffer commands,
            int bindPoint,
            PipelineLayout layout,
            int set,
            int count,
            VkWriteDescriptorSet writes) {
        pushSet(commands, BindPoint.of(bindPoint), layout, set, count, writes);
    }

    private static void pushSet(
            CommandBuffer commands,
            BindPoint bindPoint,
            PipelineLayout layout,
            int set,
            int count,
            VkWriteDescriptorSet writes) {
        DescriptorSet draft = DescriptorSet.forPush(layout.setLayout(set), commands.pushed(bindPoint));
        try {
            for (int i = 0; i < count; i++) {
                draft.write(writes.at(i));
            }
            commands.push(bindPoint, set, draft.contents());
        } finally {
            draft.release();
        }
    }

    public static void vkCmdPushDescriptorSetWithTemplate(
            CommandBuffer commands, DescriptorUpdateTemplate template, PipelineLayout layout, int set, long pData) {
        BindPoint bindPoint = BindPoint.of(template.bindPoint());
        DescriptorSet draft = DescriptorSet.forPush(layout.setLayout(set), commands.pushed(bindPoint));
        try {
            template.apply(draft, pData);
            commands.push(bindPoint, set, draft.contents());
        } finally {
            draft.release();
        }
    }

    public static void vkCmdBindDescriptorSets2(CommandBuffer commands, VkBindDescriptorSetsInfo info) {
        for (BindPoint bindPoint : BindPoint.ofStages(info.stageFlags())) {
            bindSets(
                    commands,
                    bindPoint,
                    Handles.get(info.layout(), PipelineLayout.class),
                    info.firstSet(),
                    info.descriptorSetCount(),
                    info.pDescriptorSets(),
                    info.dynamicOffsetCount(),
                    info.pDynamicOffsets());
        }
    }

    public static void vkCmdPushConstants2(CommandBuffer commands, VkPushConstantsInfo info) {
        vkCmdPushConstants(commands, info.layout(), info.stageFlags(), info.offset(), info.size(), info.pValues());
    }

    public static void vkCmdPushDescriptorSet2(CommandBuffer commands, VkPushDescriptorSetInfo info) {
        for (BindPoint bindPoint : BindPoint.ofStages(info.stageFlags())) {
            pushSet(
                    commands,
                    bindPoint,
                    Handles.get(info.layout(), PipelineLayout.class),
                    info.set(),
                    info.descriptorWriteCount(),
                    info.pDescriptorWrites());
        }
    }

    public static void vkCmdPushDescriptorSetWithTemplate2(
            CommandBuffer commands, VkPushDescriptorSetWithTemplateInfo info) {
        vkCmdPushDescriptorSetWithTemplate(
                commands,
                Handles.get(info.descriptorUpdateTemplate(), DescriptorUpdateTemplate.class),
                Handles.get(info.layout(), PipelineLayout.class),
                info.set(),
                info.pData());
    }
}
