package org.bromo.device.resources;

import org.bromo.device.memory.DirectoryTables;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.pipeline.abi.DescriptorDirectory;
import org.bromo.pipeline.abi.DescriptorDirectory.Table;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.sampling.ViewRecord;

/**
 * Enters a device's objects in its {@link DescriptorDirectory}. That happens when they are created, so the library can
 * write descriptors without asking the renderer.
 */
public final class Directory {
    private final DirectoryTables tables;
    private final RecordPools records;

    public Directory(DirectoryTables tables, RecordPools records) {
        this.tables = tables;
        this.records = records;
        for (Format format : Format.values()) {
            if (format.isColor() && !format.isCompressed() && format.ycbcr() == null) {
                Slot record = records.views.take();
                ViewRecord.writeFormat(record.address(), format);
                enter(Table.FORMATS, format.number() % DescriptorDirectory.FORMAT_PLACES, format.number(), record);
            }
        }
    }

    public void add(ImageView view) {
        long handle = view.handle();
        tables.enter(Table.VIEWS, (int) handle, (int) (handle >>> 32), view.record(), view.storageRecord());
    }

    public void add(Sampler sampler) {
        long handle = sampler.handle();
        enter(Table.SAMPLERS, (int) handle, (int) (handle >>> 32), sampler.record());
    }

    /** Gives a sparse buffer a view over all of it, through which its texel buffers learn what is resident. */
    public void addSparse(Buffer buffer) {
        Slot record = records.views.take();
        buffer.record().beforeRelease(record::release);
        ViewRecord.writeBuffer(record.address(), Format.R8_UINT, buffer.address(), buffer.size());
        buffer.describeResidency(record.address());
        buffer.memory().attach(record);
        int allocation = (int) (buffer.deviceAddress() >>> 32);
        enter(Table.SPARSE_BUFFERS, allocation, allocation, record);
    }

    private void enter(Table table, int index, int key, Slot record) {
        tables.enter(table, index, key, record, record.address());
    }
}
