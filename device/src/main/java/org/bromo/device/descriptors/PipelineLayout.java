package org.bromo.device.descriptors;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.structs.VkPipelineLayoutCreateInfo;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * A {@code VkPipelineLayout}, which tells the compiler where each binding lies. It keeps no push constant ranges,
 * because every stage sees the same block.
 */
public final class PipelineLayout extends VulkanObject {
    private final Bindings bindings;
    private final @Nullable DescriptorSetLayout[] setLayouts;

    public PipelineLayout(VkPipelineLayoutCreateInfo info) {
        this(info.setLayoutCount(), info.pSetLayouts());
    }

    /** Reads an array of set layouts. Any may be null, since a binding's place depends on its own set alone. */
    public PipelineLayout(int setCount, long pSetLayouts) {
        if (Integer.compareUnsigned(setCount, BindingBlock.MAX_SETS) > 0) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "maxBoundDescriptorSets is " + BindingBlock.MAX_SETS);
        }
        setLayouts = new DescriptorSetLayout[setCount];
        List<Bindings.Binding> all = new ArrayList<>();
        int dynamic = 0;
        for (int set = 0; set < setCount; set++) {
            long handle = Native.getLong(pSetLayouts + (long) Long.BYTES * set);
            DescriptorSetLayout layout = Handles.optional(handle, DescriptorSetLayout.class);
            setLayouts[set] = layout;
            if (layout == null) {
                continue;
            }
            layout.describe(set, all);
            dynamic += layout.dynamicCount();
        }
        if (dynamic > BindingBlock.MAX_DYNAMIC_OFFSETS) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "a layout may have at most " + BindingBlock.MAX_DYNAMIC_OFFSETS + " dynamic buffers");
        }
        bindings = new Bindings(List.copyOf(all));
    }

    public Bindings bindings() {
        return bindings;
    }

    public int setCount() {
        return setLayouts.length;
    }

    /** Refuses the command unless the layout has all of these sets. */
    public void requireSets(int first, int count) {
        if (first < 0 || count < 0 || first > setCount() - count) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the layout has only " + setCount() + " sets");
        }
    }

    /** Returns how many dynamic offsets a set takes when it is bound. */
    public int dynamicCount(int set) {
        DescriptorSetLayout layout = setLayouts[set];
        return layout == null ? 0 : layout.dynamicCount();
    }

    public DescriptorSetLayout setLayout(int set) {
        DescriptorSetLayout layout = set >= 0 && set < setCount() ? setLayouts[set] : null;
        if (layout == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the layout has no set " + Integer.toUnsignedString(set));
        }
        return layout;
    }
}
