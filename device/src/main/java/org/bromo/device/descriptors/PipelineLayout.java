package org.bromo.device.descriptors;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.descriptors.DescriptorSetLayout.Binding;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.structs.VkPipelineLayoutCreateInfo;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.jspecify.annotations.Nullable;

/**
 * A {@code VkPipelineLayout}, which tells the compiler where each binding lies. It keeps no push constant ranges,
 * because every stage sees the same block.
 */
public final class PipelineLayout extends VulkanObject {
    private final Bindings bindings;
    private final int[] firstDynamicOffsets;
    private final @Nullable DescriptorSetLayout[] setLayouts = new DescriptorSetLayout[BindingBlock.MAX_SETS];

    public PipelineLayout(VkPipelineLayoutCreateInfo info) {
        if (Integer.compareUnsigned(info.setLayoutCount(), BindingBlock.MAX_SETS) > 0) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "maxBoundDescriptorSets is " + BindingBlock.MAX_SETS);
        }
        List<Bindings.Binding> all = new ArrayList<>();
        firstDynamicOffsets = new int[info.setLayoutCount() + 1];
        int dynamic = 0;
        for (int set = 0; set < info.setLayoutCount(); set++) {
            firstDynamicOffsets[set] = dynamic;
            DescriptorSetLayout layout = Handles.optional(info.pSetLayouts(set), DescriptorSetLayout.class);
            setLayouts[set] = layout;
            if (layout == null) {
                continue;
            }
            for (Binding binding : layout.bindings()) {
                int index = binding.dynamicIndex() < 0 ? -1 : dynamic + binding.dynamicIndex();
                all.add(new Bindings.Binding(
                        set, binding.number(), binding.offset(), binding.descriptors(binding.count()), index));
            }
            dynamic += layout.dynamicCount();
        }
        if (dynamic > BindingBlock.MAX_DYNAMIC_OFFSETS) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "a layout may have at most " + BindingBlock.MAX_DYNAMIC_OFFSETS + " dynamic buffers");
        }
        firstDynamicOffsets[setCount()] = dynamic;
        bindings = new Bindings(List.copyOf(all));
    }

    public Bindings bindings() {
        return bindings;
    }

    public int setCount() {
        return firstDynamicOffsets.length - 1;
    }

    /**
     * Returns the index of a set's first dynamic offset. For the set after the last, this is the number of all dynamic
     * offsets.
     */
    public int firstDynamicOffset(int set) {
        return firstDynamicOffsets[set];
    }

    public DescriptorSetLayout setLayout(int set) {
        DescriptorSetLayout layout = set >= 0 && set < setCount() ? setLayouts[set] : null;
        if (layout == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the layout has no set " + Integer.toUnsignedString(set));
        }
        return layout;
    }
}
