package org.bromo.device.descriptors;

import java.util.HashSet;
import java.util.Set;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.queue.Queues;
import org.bromo.device.structs.VkDescriptorSetAllocateInfo;
import org.bromo.device.structs.VkDescriptorSetVariableDescriptorCountAllocateInfo;

/**
 * A {@code VkDescriptorPool}, which owns its sets. It never runs out, as on many GPUs, so a program that sized its pool
 * too small still works.
 */
public final class DescriptorPool extends VulkanObject {
    private final Queues queues;
    private final Set<DescriptorSet> sets = new HashSet<>();

    public DescriptorPool(Queues queues) {
        this.queues = queues;
    }

    /**
     * Allocates the sets and gives each its handle. A failure leaves none of them (Vulkan, "Allocation of Descriptor
     * Sets").
     */
    public DescriptorSet[] allocate(VkDescriptorSetAllocateInfo info) {
        var variable = VkDescriptorSetVariableDescriptorCountAllocateInfo.find(info);
        DescriptorSet[] batch = new DescriptorSet[info.descriptorSetCount()];
        try {
            for (int i = 0; i < batch.length; i++) {
                batch[i] = new DescriptorSet(
                        Handles.get(info.pSetLayouts(i), DescriptorSetLayout.class),
                        variable != null && i < variable.descriptorSetCount() ? variable.pDescriptorCounts(i) : 0);
                sets.add(batch[i]);
                batch[i].handle();
            }
            return batch;
        } catch (VulkanException | OutOfMemoryError failure) {
            for (int i = 0; i < batch.length && batch[i] != null; i++) {
                sets.remove(batch[i]);
                batch[i].destroy();
                batch[i].release();
            }
            throw failure;
        }
    }

    public void free(DescriptorSet set) {
        if (sets.remove(set)) {
            retire(set);
        }
    }

    public void reset() {
        for (DescriptorSet set : sets) {
            retire(set);
        }
        sets.clear();
    }

    private void retire(DescriptorSet set) {
        set.destroy();
        queues.releaseWhenUnused(set);
    }

    @Override
    public void destroy() {
        reset();
        super.destroy();
    }
}
