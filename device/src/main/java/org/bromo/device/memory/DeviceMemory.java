package org.bromo.device.memory;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Host;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/**
 * One {@code VkDeviceMemory}. It lies in the file that the host shares, so it is always coherent. Imported memory has a
 * copy there, which {@link ReachedImports} keeps in step.
 */
public final class DeviceMemory extends VulkanObject implements Releasable {
    private static final int FIRST_SWEEP = 64;

    private final Heap heap;
    private final Kind kind;
    private final @Nullable ExternalFile file;

    /** The position by which the library knows the memory or, for the host's own, its address there. */
    private final long origin;

    private final long address;
    private final long size;
    private final int index;
    private List<Slot> records = new ArrayList<>();
    private int sweepAt = FIRST_SWEEP;
    private volatile boolean addressKnown;
    private volatile boolean mapped;
    private volatile boolean released;
    private volatile @Nullable Dependant dependant;

    /** What must let go of the memory before its addresses serve anything else. */
    public interface Dependant {
        void released(DeviceMemory memory);
    }

    /** Where the bytes lie. Only the first two kinds count towards the heap's size. */
    enum Kind {
        SHARED_FILE,
        EXPORTED_FILE,
        IMPORTED_FILE,
        HOST_POINTER,
        /** The memory only covers the addresses of a sparse resource, which the host cannot reach. */
        SPARSE
    }

    DeviceMemory(Heap heap, Kind kind, @Nullable ExternalFile file, long origin, long address, long size, int index) {
        this.heap = heap;
        this.kind = kind;
        this.file = file;
        this.origin = origin;
        this.address = address;
        this.size = size;
        this.index = index;
    }

    public long address() {
        return address;
    }

    public boolean isIn(Heap wanted) {
        return heap.equals(wanted);
    }

    /** Numbers a resource that is being bound to the memory, among all of its device. */
    public int countBinding() {
        return heap.bindings.incrementAndGet();
    }

    Kind kind() {
        return kind;
    }

    /** Whether the memory is the host's own, of which the device has a copy. */
    public boolean isImported() {
        return kind == Kind.HOST_POINTER;
    }

    /** Whether only this device and its host's mappings can reach the memory. */
    public boolean isOwn() {
        return kind == Kind.SHARED_FILE;
    }

    /** Returns where the host finds the byte at an offset, which it is about to map. */
    public long map(long offset) {
        mapped = true;
        return forHost(address + offset);
    }

    /** Whether the host has ever mapped the memory. */
    public boolean isMapped() {
        return mapped;
    }

    /** The file of memory that is shared by descriptor, or null. */
    public @Nullable ExternalFile file() {
        return file;
    }

    /** Returns where the host finds the texels of a surface in this memory. */
    public Host.Rows rowsForHost(Surface texels) {
        return new Host.Rows(!isImported(), forHost(texels.address()), texels.rowPitch(), texels.layerPitch());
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

    /** Returns how far into its memory a device address lies. */
    public static long offsetOf(long deviceAddress) {
        return Integer.toUnsignedLong((int) deviceAddress);
    }

    /** Whether the application has asked for a device address in this memory. */
    public boolean isAddressKnown() {
        return addressKnown;
    }

    public long size() {
        return size;
    }

    public void setDependant(Dependant sparseResources) {
        dependant = sparseResources;
    }

    /** Whether the memory covers a sparse resource, or has been bound to one. Commands then reach it unnamed. */
    public boolean hasDependant() {
        return dependant != null;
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
        Dependant last = dependant;
        if (last != null) {
            last.released(this);
        }
        heap.forget(index, this);
    }
}
