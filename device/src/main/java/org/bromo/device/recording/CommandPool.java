package org.bromo.device.recording;

import java.util.HashSet;
import java.util.Set;
import org.bromo.device.handles.VulkanObject;

/** Owns command buffers. Their contents are on the Java heap, so it pools no memory. */
public final class CommandPool extends VulkanObject {
    private final Set<CommandBuffer> buffers = new HashSet<>();

    public CommandBuffer allocate(long physicalDevice, boolean primary) {
        CommandBuffer buffer = new CommandBuffer(physicalDevice, primary);
        buffers.add(buffer);
        return buffer;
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
