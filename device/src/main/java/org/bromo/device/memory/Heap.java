package org.bromo.device.memory;

import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.DeviceMemory.Kind;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.host.Settings;
import org.jspecify.annotations.Nullable;

/** A device's memory allocations, and the table through which shaders check device addresses. */
public final class Heap {
    /**
     * An address with a small index in its upper half looks like any two small integers. This high one is rare in data
     * of every type, and the table's pages below it are never touched.
     */
    private static final int FIRST_INDEX = Settings.highAddresses() ? 0xb5_c000 : 1;

    private static final long TABLE_BYTES = ((long) FIRST_INDEX + DeviceLimits.ALLOCATIONS) * Range.BYTES;
    /** A file is longer than its memory, which gives even an empty one a page. */
    private static final long FILE_SLACK = 4096;

    private static final SharedFile FILE = new SharedFile();

    /** How many resources have been bound to the heap's memory. */
    final AtomicInteger bindings = new AtomicInteger();

    private final Allocation table = new Allocation(TABLE_BYTES);
    private final Map<Integer, DeviceMemory> live = new HashMap<>();
    private final List<DeviceMemory> imports = new ArrayList<>();
    private long usedBytes;
    private int lastIndex = FIRST_INDEX - 1;
    private long releases;
    private volatile @Nullable DirectoryTables directory;

    /** Memory that can be exported gets a file of its own. */
    public synchronized DeviceMemory allocate(long size, boolean exportable) {
        checkLimits(size);
        if (usedBytes + size > DeviceLimits.HEAP_BYTES) {
            throw refusal(size, usedBytes + " of the heap's " + DeviceLimits.HEAP_BYTES + " are in use");
        }
        DeviceMemory memory;
        try {
            MemoryBudget.admit(size);
            memory = exportable
                    ? enter(Kind.EXPORTED_FILE, ExternalFile.create(size + FILE_SLACK), size)
                    : inSharedFile(size);
        } catch (OutOfMemoryError e) {
            throw refusal(size, String.valueOf(e.getMessage()));
        }
        count(size);
        return memory;
    }

    private DeviceMemory inSharedFile(long size) {
        long position = FILE.take(size);
        try {
            return enter(Kind.SHARED_FILE, null, position, Pages.current().mapShared(position, size), size);
        } catch (OutOfMemoryError e) {
            FILE.giveBack(position, size);
            throw e;
        }
    }

    /** Imports memory that this or another process has exported. */
    public synchronized DeviceMemory open(int hostDescriptor, long size) {
        checkLimits(size);
        return enter(Kind.IMPORTED_FILE, ExternalFile.open(hostDescriptor, size + FILE_SLACK), size);
    }

    /** Imports the application's own memory. Its copy costs nothing until work reaches it. */
    public synchronized DeviceMemory adopt(long hostAddress, long size) {
        checkLimits(size);
        long address;
        try {
            address = Pages.current().mapImport(hostAddress, size);
        } catch (OutOfMemoryError e) {
            throw refusal(size, String.valueOf(e.getMessage()));
        }
        DeviceMemory memory = enter(Kind.HOST_POINTER, null, hostAddress, address, size);
        imports.add(memory);
        return memory;
    }

    /** Enters the addresses of a sparse resource, which stay the caller's to free. */
    public synchronized DeviceMemory cover(long address, long size) {
        checkLimits(size);
        return enter(Kind.SPARSE, null, 0, address, size);
    }

    /** Returns the live memory in which a device address lies, or null. */
    public synchronized @Nullable DeviceMemory containing(long deviceAddress) {
        DeviceMemory memory = live.get((int) (deviceAddress >>> Integer.SIZE));
        return memory != null && DeviceMemory.offsetOf(deviceAddress) < memory.size() ? memory : null;
    }

    public synchronized List<DeviceMemory> imports() {
        return List.copyOf(imports);
    }

    private void checkLimits(long size) {
        if (Long.compareUnsigned(size, DeviceLimits.ALLOCATION_BYTES) > 0) {
            throw refusal(size, "maxMemoryAllocationSize is " + DeviceLimits.ALLOCATION_BYTES);
        }
        if (live.size() == DeviceLimits.ALLOCATIONS) {
            throw refusal(size, "maxMemoryAllocationCount is " + DeviceLimits.ALLOCATIONS);
        }
    }

    /** The library maps such a file at a position that the shared file never uses. The address makes it unique. */
    private DeviceMemory enter(Kind kind, ExternalFile file, long size) {
        return enter(kind, file, SharedFile.BYTES + file.address(), file.address(), size);
    }

    private DeviceMemory enter(Kind kind, @Nullable ExternalFile file, long origin, long address, long size) {
        // Indices go round, so that a stale device address stays invalid for as long as possible.
        do {
            lastIndex = FIRST_INDEX + (lastIndex + 1 - FIRST_INDEX) % DeviceLimits.ALLOCATIONS;
        } while (live.containsKey(lastIndex));
        DeviceMemory memory = new DeviceMemory(this, kind, file, origin, address, size, lastIndex);
        live.put(lastIndex, memory);
        Range.write(entry(lastIndex), address, size);
        return memory;
    }

    private void count(long bytes) {
        usedBytes += bytes;
        MemoryBudget.count(bytes);
    }

    private static VulkanException refusal(long size, String cause) {
        return new VulkanException(
                VK_ERROR_OUT_OF_DEVICE_MEMORY, "cannot allocate " + Long.toUnsignedString(size) + " bytes: " + cause);
    }

    private long entry(int index) {
        return table.address() + (long) index * Range.BYTES;
    }

    synchronized void forget(int index, DeviceMemory memory) {
        live.remove(index);
        releases++;
        Range.write(entry(index), 0, 0);
        ExternalFile file = memory.file();
        if (file != null) {
            file.close();
        } else if (memory.kind() != Kind.SPARSE) {
            Pages.current().unmapShared(memory.address());
        }
        switch (memory.kind()) {
            case SHARED_FILE -> {
                count(-memory.size());
                FILE.giveBack(memory.forHost(memory.address()), memory.size());
            }
            case EXPORTED_FILE -> count(-memory.size());
            case IMPORTED_FILE, SPARSE -> {}
            case HOST_POINTER -> imports.remove(memory);
        }
    }

    /**
     * The number of allocations that have been released. A caller that was refused can tell from a change that it
     * should try again.
     */
    public synchronized long releases() {
        return releases;
    }

    /** Creates the tables that descriptor buffers need. A device does so at most once. */
    public DirectoryTables createDirectory() {
        DirectoryTables created = new DirectoryTables();
        directory = created;
        return created;
    }

    /** Tells a {@link BindingBlock} of the tables in which shaders check addresses and descriptors. */
    public void describeTables(long bindings) {
        Range.write(bindings + BindingBlock.ALLOCATIONS, table.address(), TABLE_BYTES);
        if (directory != null) {
            directory.describe(bindings + BindingBlock.DIRECTORY);
        }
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
        if (directory != null) {
            directory.free();
        }
    }
}
