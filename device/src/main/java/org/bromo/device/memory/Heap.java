package org.bromo.device.memory;

import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bromo.device.capabilities.Limits;
import org.bromo.device.handles.VulkanException;

/** A device's memory allocations. Releasing the heap frees those that the application forgot. */
public final class Heap implements Releasable {
    private final Set<DeviceMemory> live = new HashSet<>();
    private long usedBytes;
    private volatile long releases;

    public synchronized DeviceMemory allocate(long size) {
        if (Long.compareUnsigned(size, Limits.ALLOCATION_BYTES) > 0) {
            throw refusal(size, "maxMemoryAllocationSize is " + Limits.ALLOCATION_BYTES);
        }
        if (usedBytes + size > Limits.HEAP_BYTES) {
            throw refusal(size, usedBytes + " of the heap's " + Limits.HEAP_BYTES + " are in use");
        }
        DeviceMemory memory;
        try {
            memory = new DeviceMemory(this, new Allocation(size), size);
        } catch (OutOfMemoryError e) {
            throw refusal(size, "the system has no room");
        }
        live.add(memory);
        usedBytes += size;
        return memory;
    }

    private static VulkanException refusal(long size, String cause) {
        return new VulkanException(
                VK_ERROR_OUT_OF_DEVICE_MEMORY, "cannot allocate " + Long.toUnsignedString(size) + " bytes: " + cause);
    }

    synchronized void forget(DeviceMemory memory) {
        live.remove(memory);
        usedBytes -= memory.size();
        releases = releases + 1;
    }

    /** How many allocations have been released. While it stays the same, no address can have gone stale. */
    public long releases() {
        return releases;
    }

    @Override
    public synchronized void release() {
        for (DeviceMemory memory : List.copyOf(live)) {
            memory.destroy();
            memory.release();
        }
    }
}
