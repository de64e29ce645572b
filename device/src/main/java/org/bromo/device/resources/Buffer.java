package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.pipeline.abi.Range;

/** A {@code VkBuffer}, with the record through which descriptors find its memory. */
public final class Buffer extends Resource implements Describable {
    private final Slot record;
    private final int alignment;

    public Buffer(RecordPools records, long size, int alignment) {
        super(size);
        this.alignment = alignment;
        record = records.buffers.take();
    }

    /** Returns the alignment that the buffer's usage asks of its offset in memory. */
    public int alignment() {
        return alignment;
    }

    @Override
    public void bind(DeviceMemory memory, long offset) {
        super.bind(memory, offset);
        Range.write(record.address(), address(), size());
        memory.attach(record);
    }

    @Override
    public Slot record() {
        return record;
    }

    /** Returns the host address of a range that a command names, which must lie inside the buffer. */
    public long address(long offset, long bytes) {
        if (offset < 0 || bytes < 0 || offset > size() - bytes) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    Long.toUnsignedString(bytes) + " bytes at offset " + Long.toUnsignedString(offset)
                            + " lie outside a buffer of " + size());
        }
        return address() + offset;
    }

    /** Returns how much of a range, which may be {@code VK_WHOLE_SIZE}, lies inside the buffer. */
    public long clamp(long offset, long range) {
        long rest = offset < 0 ? 0 : Math.max(size() - offset, 0);
        return range < 0 ? rest : Math.min(range, rest);
    }
}
