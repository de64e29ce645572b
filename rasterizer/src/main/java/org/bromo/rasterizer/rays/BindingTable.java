package org.bromo.rasterizer.rays;

import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.lower.MemoryPlace;

/**
 * One shader binding table (Vulkan, "Shader Binding Table"). All of its numbers and its contents may be garbage. A record
 * past the stated size still counts if it lies in the table's allocation, as it does on GPUs.
 *
 * @param name what messages call the table
 * @param address the host address, or 0 if the device address lies in no allocation
 * @param available the bytes from there to the end of the allocation
 */
public record BindingTable(String name, long deviceAddress, long stride, long size, long address, long available) {
    static final int NO_RECORD = -1;

    public BindingTable {
        available = Math.min(available, MemoryPlace.FAR);
    }

    /** Returns the offset of the record with an unsigned index, or {@link #NO_RECORD} if its handle cannot be read. */
    int offset(int index) {
        long near = Long.compareUnsigned(stride, MemoryPlace.FAR) < 0 ? stride : MemoryPlace.FAR;
        long offset = near * Integer.toUnsignedLong(index);
        return offset + RayPorts.HANDLE_BYTES <= available ? (int) offset : NO_RECORD;
    }

    /** Whether an offset is that of a record within the size that the command has stated. */
    boolean declares(int offset) {
        return offset != NO_RECORD && Long.compareUnsigned((long) offset + RayPorts.HANDLE_BYTES, size) <= 0;
    }
}
