package org.bromo.device.descriptors;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.structs.VkDescriptorUpdateTemplateCreateInfo;
import org.bromo.device.structs.VkDescriptorUpdateTemplateEntry;

/**
 * A list of writes that take their data from one block, which the library has packed (Vulkan, "Descriptor Set Updates With
 * Templates").
 */
public final class DescriptorUpdateTemplate extends VulkanObject {
    private final List<Entry> entries = new ArrayList<>();
    private final int bindPoint;

    private record Entry(int binding, int element, int count, int type, long offset, long stride) {}

    public DescriptorUpdateTemplate(VkDescriptorUpdateTemplateCreateInfo info) {
        bindPoint = info.pipelineBindPoint();
        for (int i = 0; i < info.descriptorUpdateEntryCount(); i++) {
            VkDescriptorUpdateTemplateEntry entry = info.pDescriptorUpdateEntries(i);
            entries.add(new Entry(
                    entry.dstBinding(),
                    entry.dstArrayElement(),
                    entry.descriptorCount(),
                    entry.descriptorType(),
                    entry.offset(),
                    entry.stride()));
        }
    }

    /**
     * The {@code VkPipelineBindPoint}. It may be any number unless the template is for pushed descriptors, so it is
     * checked only when it is used.
     */
    public int bindPoint() {
        return bindPoint;
    }

    public void apply(DescriptorSet set, long data) {
        for (Entry entry : entries) {
            set.write(entry.binding, entry.element, entry.count, entry.type, data + entry.offset, entry.stride);
        }
    }
}
