package org.bromo.tools.replay;

import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK13.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolInlineUniformBlockCreateInfo;
import org.lwjgl.vulkan.VkDescriptorPoolSize;

/**
 * Gives each descriptor set a pool of its own. Bromo's pools never run out, so a program that makes a new pool when one
 * is full has never done so in a recording.
 */
final class DescriptorPools {
    private static final String COUNTS = "VkDescriptorSetVariableDescriptorCountAllocateInfo";

    private final Target target;
    private final Catalogue catalogue;

    /** For each of the program's pools, its sets, with their own pools. */
    private final Map<Long, Map<Long, Long>> pools = new HashMap<>();

    DescriptorPools(Target target, Catalogue catalogue) {
        this.target = target;
        this.catalogue = catalogue;
    }

    /** Follows a call of {@code vkAllocateDescriptorSets}. */
    void allocate(Structure call) {
        Structure info = call.get("pAllocateInfo");
        long[] layouts = info.handles("pSetLayouts");
        int[] counts = info.chained(COUNTS)
                .map(link -> link.integers("pDescriptorCounts"))
                .orElse(new int[0]);
        for (int i = 0; i < layouts.length; i++) {
            long set = call.handles("pDescriptorSets")[i];
            int variable = i < counts.length ? counts[i] : 0;
            long pool = target.adopt(create(catalogue.info(layouts[i]), variable));
            pools.computeIfAbsent(info.number("descriptorPool"), _ -> new HashMap<>())
                    .put(set, pool);
            byte[] count = ByteBuffer.allocate(Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(variable)
                    .array();
            Structure one = info.with("descriptorPool", pool)
                    .with("pSetLayouts", new long[] {layouts[i]})
                    .with("pNext", variable == 0 ? null : Structure.of(COUNTS).with("pDescriptorCounts", count));
            target.call(call.with("pAllocateInfo", one).with("pDescriptorSets", new long[] {set}));
            catalogue.addSet(set, layouts[i]);
        }
    }

    private long create(Structure layout, int variable) {
        List<Structure> bindings = layout.list("pBindings");
        int[] flags = layout.chained("VkDescriptorSetLayoutBindingFlagsCreateInfo")
                .map(link -> link.integers("pBindingFlags"))
                .orElse(new int[0]);
        Map<Integer, Integer> counts = new HashMap<>(Map.of(VK_DESCRIPTOR_TYPE_SAMPLER, 1));
        for (int i = 0; i < bindings.size(); i++) {
            boolean varies = i < flags.length && (flags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0;
            int count = varies ? variable : bindings.get(i).integer("descriptorCount");
            counts.merge(bindings.get(i).integer("descriptorType"), count, Integer::sum);
        }
        counts.values().removeIf(count -> count == 0);
        try (MemoryStack stack = stackPush()) {
            var sizes = VkDescriptorPoolSize.calloc(counts.size(), stack);
            counts.forEach((type, count) -> sizes.get().set(type, count));
            boolean isLate =
                    (layout.integer("flags") & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0;
            var info = VkDescriptorPoolCreateInfo.calloc(stack)
                    .sType$Default()
                    .flags(isLate ? VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT : 0)
                    .maxSets(1)
                    .pPoolSizes(sizes.flip());
            if (counts.containsKey(VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)) {
                info.pNext(VkDescriptorPoolInlineUniformBlockCreateInfo.calloc(stack)
                        .sType$Default()
                        .maxInlineUniformBlockBindings(bindings.size()));
            }
            LongBuffer pool = stack.mallocLong(1);
            check(vkCreateDescriptorPool(target.device.handle(), info, null, pool), "vkCreateDescriptorPool");
            return pool.get(0);
        }
    }

    void free(long pool, long set) {
        Long own = pools.getOrDefault(pool, new HashMap<>()).remove(set);
        if (own != null) {
            target.destroy("vkDestroyDescriptorPool", own);
            catalogue.remove(set);
        }
    }

    void reset(long pool) {
        List.copyOf(pools.getOrDefault(pool, Map.of()).keySet()).forEach(set -> free(pool, set));
        pools.remove(pool);
    }

    void destroyAll() {
        List.copyOf(pools.keySet()).forEach(this::reset);
    }
}
