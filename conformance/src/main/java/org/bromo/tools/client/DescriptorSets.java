package org.bromo.tools.client;

import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.*;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorImageInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolSize;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkPushConstantRange;
import org.lwjgl.vulkan.VkWriteDescriptorSet;
import org.lwjgl.vulkan.VkWriteDescriptorSetAccelerationStructureKHR;

/** A pipeline layout with its descriptor sets, filled once and visible to every stage. */
public final class DescriptorSets {
    /** One binding. Its type is a {@code VkDescriptorType}. */
    public record Binding(int set, int number, int type, List<DescriptorInfo> descriptors) {}

    private final LogicalDevice device;
    private final long layout;
    private final long[] sets;
    private final int[] dynamicOffsets;

    public DescriptorSets(LogicalDevice device, List<Binding> bindings, int pushBytes) {
        this.device = device;
        int setCount = bindings.stream().mapToInt(Binding::set).max().orElse(-1) + 1;
        VkPhysicalDeviceLimits limits = device.driver().limits();
        Driver.checkLimit(setCount, limits.maxBoundDescriptorSets(), "maxBoundDescriptorSets");
        Driver.checkLimit(pushBytes, limits.maxPushConstantsSize(), "maxPushConstantsSize");
        sets = new long[setCount];
        long[] setLayouts = new long[setCount];
        for (int set = 0; set < setCount; set++) {
            int number = set;
            setLayouts[set] = setLayout(
                    bindings.stream().filter(each -> each.set == number).toList());
        }
        try (MemoryStack stack = stackPush()) {
            var info = VkPipelineLayoutCreateInfo.calloc(stack).sType$Default().pSetLayouts(stack.longs(setLayouts));
            if (pushBytes > 0) {
                info.pPushConstantRanges(VkPushConstantRange.calloc(1, stack)
                        .stageFlags(VK_SHADER_STAGE_ALL)
                        .size(pushBytes));
            }
            layout = device.create(VK10::vkCreatePipelineLayout, info, VK10::vkDestroyPipelineLayout);
        }
        if (setCount > 0) {
            allocate(bindings, setLayouts);
        }
        for (Binding binding : bindings) {
            for (int element = 0; element < binding.descriptors.size(); element++) {
                write(binding, element);
            }
        }
        dynamicOffsets = bindings.stream()
                .filter(each -> isDynamic(each.type))
                .sorted(Comparator.comparingInt(Binding::set).thenComparingInt(Binding::number))
                .flatMap(each -> each.descriptors.stream())
                .mapToInt(each -> ((DescriptorInfo.Range) each).dynamicOffset())
                .toArray();
    }

    public static boolean isDynamic(int type) {
        return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    }

    private long setLayout(List<Binding> bindings) {
        try (MemoryStack stack = stackPush()) {
            var entries = VkDescriptorSetLayoutBinding.calloc(bindings.size(), stack);
            for (int i = 0; i < bindings.size(); i++) {
                Binding binding = bindings.get(i);
                entries.get(i)
                        .binding(binding.number)
                        .descriptorType(binding.type)
                        .descriptorCount(binding.descriptors.size())
                        .stageFlags(VK_SHADER_STAGE_ALL);
            }
            var info = VkDescriptorSetLayoutCreateInfo.calloc(stack)
                    .sType$Default()
                    .pBindings(entries);
            return device.create(VK10::vkCreateDescriptorSetLayout, info, VK10::vkDestroyDescriptorSetLayout);
        }
    }

    private void allocate(List<Binding> bindings, long[] setLayouts) {
        try (MemoryStack stack = stackPush()) {
            var sizes = VkDescriptorPoolSize.calloc(bindings.size(), stack);
            for (int i = 0; i < bindings.size(); i++) {
                sizes.get(i)
                        .set(bindings.get(i).type, bindings.get(i).descriptors.size());
            }
            var pool = VkDescriptorPoolCreateInfo.calloc(stack)
                    .sType$Default()
                    .maxSets(sets.length)
                    .pPoolSizes(sizes);
            var info = VkDescriptorSetAllocateInfo.calloc(stack)
                    .sType$Default()
                    .descriptorPool(device.create(VK10::vkCreateDescriptorPool, pool, VK10::vkDestroyDescriptorPool))
                    .pSetLayouts(stack.longs(setLayouts));
            check(vkAllocateDescriptorSets(device.handle(), info, sets), "vkAllocateDescriptorSets");
        }
    }

    private void write(Binding binding, int element) {
        try (MemoryStack stack = stackPush()) {
            var write = VkWriteDescriptorSet.calloc(1, stack)
                    .sType$Default()
                    .dstSet(sets[binding.set])
                    .dstBinding(binding.number)
                    .dstArrayElement(element)
                    .descriptorCount(1)
                    .descriptorType(binding.type);
            switch (binding.descriptors.get(element)) {
                case DescriptorInfo.Range range ->
                    write.pBufferInfo(VkDescriptorBufferInfo.calloc(1, stack)
                            .buffer(range.buffer())
                            .offset(range.offset())
                            .range(range.size()));
                case DescriptorInfo.Structure structure ->
                    write.pNext(VkWriteDescriptorSetAccelerationStructureKHR.calloc(stack)
                            .sType$Default()
                            .pAccelerationStructures(stack.longs(structure.handle())));
                case DescriptorInfo.Texels texels -> write.pTexelBufferView(stack.longs(texels.bufferView()));
                case DescriptorInfo.Texture texture ->
                    write.pImageInfo(VkDescriptorImageInfo.calloc(1, stack)
                            .imageView(texture.imageView())
                            .sampler(texture.sampler())
                            .imageLayout(VK_IMAGE_LAYOUT_GENERAL));
            }
            vkUpdateDescriptorSets(device.handle(), write, null);
        }
    }

    public long layout() {
        return layout;
    }

    public void bind(VkCommandBuffer commands, int bindPoint) {
        if (sets.length > 0) {
            vkCmdBindDescriptorSets(commands, bindPoint, layout, 0, sets, dynamicOffsets);
        }
    }

    /** Pushes these bytes, padded with zeros to {@code size}. */
    public void push(VkCommandBuffer commands, ByteBuffer bytes, int size) {
        try (MemoryStack stack = stackPush()) {
            ByteBuffer padded = stack.calloc(size).put(0, bytes, 0, bytes.limit());
            vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, padded);
        }
    }
}
