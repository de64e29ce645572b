package org.bromo.device.commands;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.descriptors.DescriptorPool;
import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.descriptors.DescriptorSetLayout;
import org.bromo.device.descriptors.DescriptorUpdateTemplate;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.structs.VkCopyDescriptorSet;
import org.bromo.device.structs.VkDescriptorSetAllocateInfo;
import org.bromo.device.structs.VkDescriptorSetLayoutCreateInfo;
import org.bromo.device.structs.VkDescriptorSetLayoutSupport;
import org.bromo.device.structs.VkDescriptorSetVariableDescriptorCountLayoutSupport;
import org.bromo.device.structs.VkDescriptorUpdateTemplateCreateInfo;
import org.bromo.device.structs.VkPipelineLayoutCreateInfo;
import org.bromo.device.structs.VkWriteDescriptorSet;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The commands for descriptor set layouts, pipeline layouts, descriptor pools, sets and updates. */
public final class DescriptorCommands {
    private DescriptorCommands() {}

    public static void vkCreateDescriptorSetLayout(
            Device device, VkDescriptorSetLayoutCreateInfo info, long allocator, long pLayout) {
        Handles.publish(new DescriptorSetLayout(info), pLayout);
    }

    public static void vkDestroyDescriptorSetLayout(
            Device device, @Nullable DescriptorSetLayout layout, long allocator) {
        VulkanObject.destroyIfAny(layout);
    }

    public static void vkGetDescriptorSetLayoutSupport(
            Device device, VkDescriptorSetLayoutCreateInfo info, VkDescriptorSetLayoutSupport support) {
        DescriptorSetLayout.Demand demand = DescriptorSetLayout.Demand.of(info);
        support.supported(demand.descriptors() <= DeviceLimits.DESCRIPTORS);
        var variable = VkDescriptorSetVariableDescriptorCountLayoutSupport.find(support);
        if (variable != null) {
            variable.maxVariableDescriptorCount((int) demand.variableLimit());
        }
    }

    public static void vkCreatePipelineLayout(
            Device device, VkPipelineLayoutCreateInfo info, long allocator, long pLayout) {
        Handles.publish(new PipelineLayout(info), pLayout);
    }

    public static void vkDestroyPipelineLayout(Device device, @Nullable PipelineLayout layout, long allocator) {
        VulkanObject.destroyIfAny(layout);
    }

    public static void vkCreateDescriptorPool(Device device, long pCreateInfo, long allocator, long pPool) {
        Handles.publish(new DescriptorPool(device.queues()), pPool);
    }

    public static void vkDestroyDescriptorPool(Device device, @Nullable DescriptorPool pool, long allocator) {
        VulkanObject.destroyIfAny(pool);
    }

    public static void vkResetDescriptorPool(Device device, DescriptorPool pool, int flags) {
        pool.reset();
    }

    public static void vkAllocateDescriptorSets(Device device, VkDescriptorSetAllocateInfo info, long pSets) {
        Native.fill(pSets, (long) Long.BYTES * info.descriptorSetCount(), (byte) 0);
        Handles.publishAll(
                Handles.get(info.descriptorPool(), DescriptorPool.class).allocate(info), pSets);
    }

    public static void vkFreeDescriptorSets(Device device, DescriptorPool pool, int count, long pSets) {
        for (int i = 0; i < count; i++) {
            DescriptorSet set = Handles.optional(Native.getLong(pSets + (long) Long.BYTES * i), DescriptorSet.class);
            if (set != null) {
                pool.free(set);
            }
        }
    }

    public static void vkUpdateDescriptorSets(
            Device device, int writeCount, VkWriteDescriptorSet writes, int copyCount, VkCopyDescriptorSet copies) {
        for (int i = 0; i < writeCount; i++) {
            Handles.get(writes.at(i).dstSet(), DescriptorSet.class).write(writes.at(i));
        }
        for (int i = 0; i < copyCount; i++) {
            VkCopyDescriptorSet copy = copies.at(i);
            Handles.get(copy.dstSet(), DescriptorSet.class)
                    .copy(
                            copy.dstBinding(),
                            copy.dstArrayElement(),
                            copy.descriptorCount(),
                            Handles.get(copy.srcSet(), DescriptorSet.class),
                            copy.srcBinding(),
                            copy.srcArrayElement());
        }
    }

    public static void vkCreateDescriptorUpdateTemplate(
            Device device, VkDescriptorUpdateTemplateCreateInfo info, long allocator, long pTemplate) {
        Handles.publish(new DescriptorUpdateTemplate(info), pTemplate);
    }

    public static void vkDestroyDescriptorUpdateTemplate(
            Device device, @Nullable DescriptorUpdateTemplate template, long allocator) {
        VulkanObject.destroyIfAny(template);
    }

    public static void vkUpdateDescriptorSetWithTemplate(
            Device device, DescriptorSet set, DescriptorUpdateTemplate template, long pData) {
        template.apply(set, pData);
    }
}
