package org.bromo.device.descriptors;

import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;

import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.descriptors.DescriptorSetLayout.Binding;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.Allocation;
import org.bromo.pipeline.abi.BufferedDescriptor;

/**
 * Lays a set's bindings out in a descriptor buffer, in the order of their numbers. That puts a variable binding last, and
 * an inline uniform block has its own bytes there (Vulkan, "Putting Descriptors in Memory").
 */
final class BufferLayout {
    /** The offset of each binding, and then the set's size. */
    private final int[] offsets;

    BufferLayout(List<Binding> bindings) {
        offsets = new int[bindings.size() + 1];
        for (int i = 0; i < bindings.size(); i++) {
            Binding binding = bindings.get(i);
            long bytes = (long) binding.count() * (binding.inline() ? 1 : BufferedDescriptor.BYTES);
            long end = offsets[i] + Allocation.align(bytes, BufferedDescriptor.BYTES);
            if (end > DeviceLimits.BUFFER_RANGE) {
                throw new VulkanException(
                        VK_ERROR_OUT_OF_DEVICE_MEMORY,
                        "a set may take at most " + DeviceLimits.BUFFER_RANGE + " bytes");
            }
            offsets[i + 1] = (int) end;
        }
    }

    int offset(int index) {
        return offsets[index];
    }

    int bytes() {
        return offsets[offsets.length - 1];
    }
}
