package org.bromo.device.memory;

import org.bromo.device.handles.VulkanObject;

/** One {@code VkDeviceMemory}. It is host memory, so it is always mapped and always coherent. */
public final class DeviceMemory extends VulkanObject implements Releasable {
    private final Heap heap;
    private final Allocation allocation;
    private final long size;
    private volatile boolean released;

    DeviceMemory(Heap heap, Allocation allocation, long size) {
        this.heap = heap;
        this.allocation = allocation;
        this.size = size;
    }

    public long address() {
        return allocation.address();
    }

    public long size() {
        return size;
    }

    public boolean isReleased() {
        return released;
    }

    @Override
    public void release() {
        if (!released) {
            released = true;
            heap.forget(this);
            allocation.free();
        }
    }
}
