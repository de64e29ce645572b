package org.bromo.device.recording;

import java.util.HashSet;
import java.util.Set;
import org.bromo.device.handles.VulkanObject;

/**
 * A {@code VkCommandPool}, which owns its command buffers. Their contents are on the Java heap, so it pools no memory.
 */
public final class CommandPool extends VulkanObject {
    private final Set<CommandBuffer> buffers = new HashSet<>();

    /**
     * Allocates command buffers and gives each its handle. A failure leaves none of them (Vulkan, "Command Buffer
     * Allocation and Management").
     */
    public CommandBuffer[] allocate(long physicalDevice, boolean primary, int count) {
        CommandBuffer[] batch = new CommandBuffer[count];
        try {
            for (int i = 0; i < count; i++) {
                batch[i] = new CommandBuffer(physicalDevice, primary);
                buffers.add(batch[i]);
                batch[i].handle();
            }
            return batch;
        } catch (OutOfMemoryError failure) {
            for (int i = 0; i < count && batch[i] != null; i++) {
                free(batch[i]);
            }
            throw failure;
        }
    }

    public void free(CommandBuffer buffer) {
        buffers.remove(buffer);
        buffer.destroy();
    }

    public void reset() {
        for (CommandBuffer buffer : buffers) {
            buffer.reset();
        }
    }

    @Override
    public void destroy() {
        for (CommandBuffer buffer : buffers) {
            buffer.destroy();
        }
        super.destroy();
    }
}
