package org.bromo.device.memory;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.pipeline.abi.DescriptorDirectory;
import org.bromo.pipeline.abi.DescriptorDirectory.Table;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sampling.ViewRecord;

/** The native memory of a device's {@link DescriptorDirectory}. An entry lasts as long as the record that it leads to. */
public final class DirectoryTables {
    /** The blank record is padded like that of any view. */
    private static final int BYTES = DescriptorDirectory.BLANK_RECORD + ViewRecord.INNER_BYTES + ViewRecord.BYTES;

    private final Allocation directory = new Allocation(BYTES);
    /** A table that has been outgrown stays, because a running shader may still read it. */
    private final List<Allocation> tables = new ArrayList<>();

    private boolean freed;

    DirectoryTables() {}

    /** Lets descriptors lead to a record. Storage images find the one at the last address instead. */
    public synchronized void enter(Table table, int index, int key, Slot record, long storageRecord) {
        grow(table, index);
        long entry = entry(table, index);
        Native.putLong(entry + DescriptorDirectory.RECORD, record.describe());
        Native.putLong(entry + DescriptorDirectory.STORAGE_RECORD, storageRecord);
        Native.putInt(entry + DescriptorDirectory.KEY, key);
        record.beforeRelease(() -> remove(table, index, record.address()));
    }

    /** A later object may have taken the entry over, while submitted work kept this one's record. */
    private synchronized void remove(Table table, int index, long record) {
        if (!freed && Native.getLong(entry(table, index) + DescriptorDirectory.RECORD) == record) {
            Native.putLong(entry(table, index) + DescriptorDirectory.RECORD, 0);
            Native.putLong(entry(table, index) + DescriptorDirectory.STORAGE_RECORD, 0);
        }
    }

    private long entry(Table table, int index) {
        return Native.getLong(directory.address() + table.offset()) + (long) index * DescriptorDirectory.ENTRY_BYTES;
    }

    private void grow(Table table, int index) {
        long old = entry(table, 0);
        int oldBytes = old == 0 ? 0 : Native.getInt(old);
        if (index < oldBytes / DescriptorDirectory.ENTRY_BYTES) {
            return;
        }
        if (index >= DescriptorDirectory.MOST_ENTRIES) {
            throw new OutOfMemoryError("descriptor buffers cannot tell so many objects apart");
        }
        int bytes = 2 * Integer.highestOneBit(index) * DescriptorDirectory.ENTRY_BYTES;
        Allocation larger = Allocation.forProgram(bytes);
        tables.add(larger);
        Native.copy(old, larger.address(), oldBytes);
        Native.putInt(larger.address(), bytes);
        Native.putLongVolatile(directory.address() + table.offset(), larger.address());
    }

    /** Writes the {@link Range} that covers the directory. */
    void describe(long range) {
        Range.write(range, directory.address(), BYTES);
    }

    synchronized void free() {
        freed = true;
        for (Allocation table : tables) {
            table.free();
        }
        directory.free();
    }
}
