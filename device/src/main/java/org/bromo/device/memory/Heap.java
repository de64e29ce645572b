package org.bromo.device.memory;

import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.pipeline.abi.Range;
import org.jspecify.annotations.Nullable;

/** A device's memory allocations, and the table through which shaders check device addresses. */
public final class Heap {
    private static final long TABLE_BYTES = (DeviceLimits.ALLOCATIONS + 1L) * Range.BYTES;
    private static final AtomicLong PROCESS_BYTES = new AtomicLong();

    private final Allocation table = new Allocation(TABLE_BYTES);
    private final Map<Integer, DeviceMemory> live = new HashMap<>();
    private long usedBytes;
    private int lastIndex;
    private long releases;

    public static long usedByProcess() {
        return PROCESS_BYTES.get();
    }

    public synchronized DeviceMemory allocate(long size) {
        checkLimits(size);
        if (usedBytes + size > DeviceLimits.HEAP_BYTES) {
            throw refusal(size, usedBytes + " of the heap's " + DeviceLimits.HEAP_BYTES + " are in use");
        }
        Allocation allocation;
        try {
            allocation = Allocation.forProgram(size);
        } catch (OutOfMemoryError e) {
            throw refusal(size, String.valueOf(e.getMessage()));
        }
        count(size);
        return enter(allocation, allocation.address(), size);
    }

    /** Wraps the application's own memory, whose neighbours may be unmapped. */
    public synchronized DeviceMemory adopt(long address, long size) {
        checkLimits(size);
        return enter(null, address, size);
    }

    private void checkLimits(long size) {
        if (Long.compareUnsigned(size, DeviceLimits.ALLOCATION_BYTES) > 0) {
            throw refusal(size, "maxMemoryAllocationSize is " + DeviceLimits.ALLOCATION_BYTES);
        }
        if (live.size() == DeviceLimits.ALLOCATIONS) {
            throw refusal(size, "maxMemoryAllocationCount is " + DeviceLimits.ALLOCATIONS);
        }
    }

    private DeviceMemory enter(@Nullable Allocation allocation, long address, long size) {
        // Indices go round, so that a stale device address stays invalid for as long as possible.
        do {
            lastIndex = lastIndex % DeviceLimits.ALLOCATIONS + 1;
        } while (live.containsKey(lastIndex));
        DeviceMemory memory = new DeviceMemory(this, allocation, address, size, lastIndex);
        live.put(lastIndex, memory);
        Range.write(entry(lastIndex), address, size);
        return memory;
    }

    private void count(long bytes) {
        usedBytes += bytes;
        PROCESS_BYTES.addAndGet(bytes);
    }

    private static VulkanException refusal(long size, String cause) {
        return new VulkanException(
                VK_ERROR_OUT_OF_DEVICE_MEMORY, "cannot allocate " + Long.toUnsignedString(size) + " bytes: " + cause);
    }

    private long entry(int index) {
        return table.address() + (long) index * Range.BYTES;
    }

    synchronized void forget(int index, long size) {
        live.remove(index);
        releases++;
        Range.write(entry(index), 0, 0);
        count(-size);
    }

    /**
     * The number of allocations that have been released. A caller that was refused can tell from a change that it
     * should try again.
     */
    public synchronized long releases() {
        return releases;
    }

    /** Writes the {@link Range} that covers the table of allocations. */
    public void describeTable(long range) {
        Range.write(range, table.address(), TABLE_BYTES);
    }

    /** Frees the table, and the allocations that the application forgot to free. */
    public void free() {
        List<DeviceMemory> forgotten;
        synchronized (this) {
            forgotten = List.copyOf(live.values());
        }
        for (DeviceMemory memory : forgotten) {
            memory.destroy();
            memory.release();
        }
        table.free();
    }
}
