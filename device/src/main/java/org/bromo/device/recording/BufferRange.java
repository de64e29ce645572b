package org.bromo.device.recording;

import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Heap;

/** A range of a buffer, as a host address and a size in bytes. */
public record BufferRange(long address, long size) {
    public static final BufferRange NONE = new BufferRange(0, 0);

    /** Returns the bytes from a device address to the end of its allocation, which are none for a wild address. */
    public static BufferRange at(Heap heap, long deviceAddress) {
        DeviceMemory memory = heap.containing(deviceAddress);
        if (memory == null) {
            return NONE;
        }
        long offset = DeviceMemory.offsetOf(deviceAddress);
        return new BufferRange(memory.address() + offset, memory.size() - offset);
    }

    /** Returns the start of the range, up to an unsigned number of bytes. */
    public BufferRange first(long bytes) {
        return Long.compareUnsigned(bytes, size) >= 0 ? this : new BufferRange(address, bytes);
    }

    /** Returns how many elements of an array lie wholly inside the range. A stride of zero repeats the first. */
    public long elements(long elementBytes, long stride, long count) {
        if (size < elementBytes) {
            return 0;
        }
        return stride == 0 ? count : Math.min(count, (size - elementBytes) / stride + 1);
    }
}
