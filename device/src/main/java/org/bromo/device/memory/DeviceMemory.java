package org.bromo.device.memory;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.RecordPool.Slot;

/**
 * One {@code VkDeviceMemory}. It lies in the file that the host shares, so it is always coherent. Imported memory has a
 * copy there, which {@link ReachedImports} keeps in step.
 */
public final class DeviceMemory extends VulkanObject implements Releasable {
    private static final int FIRST_SWEEP = 64;

    private final Heap heap;
    private final boolean imported;

    /** The position in the shared file or, for imported memory, the address in the host. */
    private final long origin;

    private final long address;
    private final long size;
    private final int index;
    private List<Slot> records = new ArrayList<>();
    private int sweepAt = FIRST_SWEEP;
    private volatile boolean addressKnown;
    private volatile boolean released;

    DeviceMemory(Heap heap, boolean imported, long origin, long address, long size, int index) {
        this.heap = heap;
        this.imported = imported;
        this.origin = origin;
        this.address = address;
        this.size = size;
        this.index = index;
    }

    public long address() {
        return address;
    }

    public boolean isImported() {
        return imported;
    }

    /** Returns where the host finds the byte at that address: a position in the shared file, or its own pointer. */
    public long forHost(long byteAddress) {
        return origin + (byteAddress - address);
    }

    /**
     * Returns the address by which shaders know the first byte: the memory's index in the heap's table in the upper
     * half, and an offset of zero in the lower.
     */
    public long deviceAddress() {
        addressKnown = true;
        return (long) index << 32;
    }

    /** Whether the application has asked for a device address in this memory. */
    public boolean isAddressKnown() {
        return addressKnown;
    }

    public long size() {
        return size;
    }

    /** Takes note of a filled record that points into this memory, to zero it when the memory goes. */
    public synchronized void attach(Slot record) {
        if (released) {
            record.clear();
            return;
        }
        if (records.size() == sweepAt) {
            List<Slot> live = new ArrayList<>();
            for (Slot earlier : records) {
                if (!earlier.isReleased()) {
                    live.add(earlier);
                }
            }
            records = live;
            sweepAt = 2 * live.size() + FIRST_SWEEP;
        }
        records.add(record);
    }

    /** Returns the records through which a descriptor may lead into this memory. */
    synchronized List<Slot> describedRecords() {
        List<Slot> described = new ArrayList<>();
        for (Slot record : records) {
            if (record.isDescribed() && !record.isReleased()) {
                described.add(record);
            }
        }
        return described;
    }

    @Override
    public boolean isReleased() {
        return released;
    }

    @Override
    public synchronized void release() {
        if (released) {
            return;
        }
        released = true;
        for (Slot record : records) {
            record.clear();
        }
        heap.forget(index, this);
    }
}
