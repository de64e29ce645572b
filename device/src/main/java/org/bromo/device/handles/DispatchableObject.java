package org.bromo.device.handles;

import org.bromo.pipeline.jdk.Native;

/**
 * A device, queue or command buffer. Its handle points to a word that the loader owns, then its table entry, then a
 * {@link Backlog}.
 */
public abstract class DispatchableObject extends VulkanObject {
    static final int ENTRY_OFFSET = 8;
    private static final long LOADER_MAGIC = 0x01CDC0DE;

    private final long physicalDevice;
    private long block;

    protected DispatchableObject(long physicalDevice) {
        this.physicalDevice = physicalDevice;
    }

    /** The bridge's {@code VkPhysicalDevice}, by which it finds the instance. */
    public final long physicalDevice() {
        return physicalDevice;
    }

    @Override
    public final long handle() {
        if (block == 0) {
            block = Native.allocate(Backlog.END);
            Native.putLong(block, LOADER_MAGIC);
            Native.putLong(block + ENTRY_OFFSET, super.handle());
            Backlog.open(block);
        }
        return block;
    }

    @Override
    public void destroy() {
        super.destroy();
        if (block != 0) {
            Backlog.close(block);
            Native.free(block);
            block = 0;
        }
    }

    /** Takes note that a command on this object failed and had no {@code VkResult} to say so with. */
    protected abstract void commandFailed(int result);
}
