package org.bromo.device.descriptors;

import java.util.HashSet;
import java.util.Set;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.queue.Queue;

/** Owns sets. It never runs out, as on many GPUs, so a program that sized its pool too small still works. */
public final class DescriptorPool extends VulkanObject {
    private final Queue queue;
    private final Set<DescriptorSet> sets = new HashSet<>();

    public DescriptorPool(Queue queue) {
        this.queue = queue;
    }

    public DescriptorSet allocate(DescriptorSetLayout layout, int variableCount) {
        DescriptorSet set = new DescriptorSet(layout, variableCount);
        sets.add(set);
        return set;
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
        queue.releaseWhenUnused(set);
    }

    @Override
    public void destroy() {
        reset();
        super.destroy();
    }
}
