package org.bromo.device.resources;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.device.structs.VkBufferViewCreateInfo;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.sampling.ViewRecord;

/** A {@code VkBufferView}, with the record through which shaders reach a range of a buffer as texels. */
public final class BufferView extends VulkanObject implements Describable {
    private final Slot record;

    public BufferView(RecordPools records, VkBufferViewCreateInfo info) {
        Buffer buffer = Handles.get(info.buffer(), Buffer.class);
        Format format = ImageFormatSupport.require(info.format());
        long bytes = buffer.clamp(info.offset(), info.range());
        long address = buffer.address(info.offset(), bytes);
        record = records.views.take();
        ViewRecord.writeBuffer(record.address(), format, address, bytes);
        buffer.describeResidency(record.address());
        buffer.memory().attach(record);
    }

    @Override
    public Slot record() {
        return record;
    }
}
