package org.bromo.rasterizer.acceleration;

import org.bromo.pipeline.abi.Allocations;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;

/** Bytes of the program's memory, by their host address. */
public record DeviceBytes(long address, long size) {
    public static final DeviceBytes NONE = new DeviceBytes(0, 0);

    /**
     * Returns the bytes from a device address to the end of its allocation, which are none for a wild address.
     *
     * @param bindings the address of any {@link BindingBlock}
     */
    public static DeviceBytes at(long bindings, long deviceAddress) {
        long table = Range.address(bindings + BindingBlock.ALLOCATIONS);
        long size = Allocations.bytesFrom(table, Range.size(bindings + BindingBlock.ALLOCATIONS), deviceAddress);
        return size == 0 ? NONE : new DeviceBytes(Allocations.hostAddress(table, deviceAddress), size);
    }

    public DeviceBytes first(long bytes) {
        return new DeviceBytes(address, Math.clamp(bytes, 0, size));
    }

    /** Returns the address of an element, or zero if it does not lie inside. The index and the stride are below 2^33. */
    long element(long index, long stride, int bytes) {
        long offset = index * stride;
        boolean inside = offset >= 0 && offset <= size - bytes && Math.multiplyHigh(index, stride) == 0;
        return inside ? address + offset : 0;
    }
}
