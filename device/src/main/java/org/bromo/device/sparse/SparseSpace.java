package org.bromo.device.sparse;

import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Heap;
import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/**
 * A device's sparse resources. Each has a {@link DeviceMemory} that covers its own addresses, through which commands,
 * descriptors and device addresses reach it as they reach any resource.
 */
public final class SparseSpace implements DeviceMemory.Dependant {
    private final Heap heap;
    private final Map<DeviceMemory, SparseRange> ranges = new HashMap<>();

    /** The ranges to which each allocation has been bound. */
    private final Map<DeviceMemory, Set<SparseRange>> users = new HashMap<>();

    private final TreeMap<Long, CopiedRange> images = new TreeMap<>();
    private final Map<Long, Set<CopiedRange.Block>> tenants = new HashMap<>();
    private final Set<CopiedRange> touched = new LinkedHashSet<>();
    private final Set<CopiedRange> storageImages = new LinkedHashSet<>();
    private long reservedBytes;

    /** A resource's range, and the memory that covers it. */
    public record Reserved(SparseSpace space, SparseRange range, DeviceMemory cover) {
        /** Checks a bind of a range of bytes as it is submitted, and returns it for the queue to apply. */
        public Bind prepare(long start, long bytes, @Nullable DeviceMemory memory, long offset) {
            return space.prepare(this, start, bytes, memory, offset);
        }
    }

    /** Binds blocks to memory from an offset on, or unbinds them if the memory is null. */
    public record Bind(
            Reserved resource,
            int first,
            int count,
            @Nullable DeviceMemory memory,
            long offset) {
        public void apply() {
            resource.space.apply(this);
        }
    }

    public SparseSpace(Heap heap) {
        this.heap = heap;
    }

    /** Reserves addresses for a resource. Only a partially resident image has a grid. */
    public synchronized Reserved reserve(long size, @Nullable BlockGrid grid, boolean shadersWrite) {
        if (reservedBytes + size > DeviceLimits.SPARSE_BYTES) {
            throw refusal(size, "sparseAddressSpaceSize is " + DeviceLimits.SPARSE_BYTES);
        }
        SparseRange range;
        try {
            range = grid == null ? new MappedRange(size) : new CopiedRange(grid, tenants);
        } catch (OutOfMemoryError e) {
            throw refusal(size, String.valueOf(e.getMessage()));
        }
        DeviceMemory cover;
        try {
            cover = heap.cover(range.reservation.address(), range.bytes);
        } catch (VulkanException refusal) {
            range.free();
            throw refusal;
        }
        cover.setDependant(this);
        ranges.put(cover, range);
        reservedBytes += range.bytes;
        if (range instanceof CopiedRange image) {
            images.put(cover.address(), image);
            if (shadersWrite) {
                storageImages.add(image);
            }
        }
        return new Reserved(this, range, cover);
    }

    private static VulkanException refusal(long size, String cause) {
        return new VulkanException(
                VK_ERROR_OUT_OF_DEVICE_MEMORY, "cannot reserve " + size + " bytes for a sparse resource: " + cause);
    }

    private Bind prepare(Reserved resource, long start, long bytes, @Nullable DeviceMemory memory, long offset) {
        long count = Math.ceilDiv(bytes, SparseBlock.BYTES);
        if (bytes <= 0 || !holdsBlocks((long) resource.range.blocks() * SparseBlock.BYTES, start, count)) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    Long.toUnsignedString(bytes) + " bytes at offset " + Long.toUnsignedString(start)
                            + " are not blocks of the sparse resource");
        }
        if (memory != null) {
            if (memory.isImported()) {
                throw new VulkanException(VK_ERROR_UNKNOWN, "a host pointer cannot back a sparse resource");
            }
            if (!holdsBlocks(memory.size(), offset, count)) {
                throw new VulkanException(
                        VK_ERROR_UNKNOWN,
                        bytes + " bytes at offset " + Long.toUnsignedString(offset)
                                + " are not blocks of an allocation of " + memory.size());
            }
            memory.setDependant(this);
        }
        return new Bind(resource, (int) (start / SparseBlock.BYTES), (int) count, memory, offset);
    }

    private static boolean holdsBlocks(long size, long offset, long count) {
        return offset >= 0 && offset % SparseBlock.BYTES == 0 && count <= (size - offset) / SparseBlock.BYTES;
    }

    /** Carries out a bind. Memory that has been freed in the meantime counts as none. */
    private synchronized void apply(Bind bind) {
        if (bind.resource.cover.isReleased()) {
            return;
        }
        SparseRange range = bind.resource.range;
        DeviceMemory memory = bind.memory;
        if (memory == null || memory.isReleased()) {
            range.bind(bind.first, bind.count, null, 0);
        } else {
            users.computeIfAbsent(memory, _ -> new HashSet<>()).add(range);
            range.bind(bind.first, bind.count, memory, memory.address() + bind.offset);
        }
    }

    /** Unbinds freed memory, whose pages will serve another allocation, or frees the range of a destroyed resource. */
    @Override
    public synchronized void released(DeviceMemory memory) {
        Set<SparseRange> bound = users.remove(memory);
        for (SparseRange user : bound == null ? Set.<SparseRange>of() : bound) {
            user.unbind(memory);
        }
        SparseRange range = ranges.remove(memory);
        if (range != null) {
            for (Set<SparseRange> others : users.values()) {
                others.remove(range);
            }
            if (range instanceof CopiedRange image) {
                images.remove(memory.address());
                touched.remove(image);
                storageImages.remove(image);
            }
            reservedBytes -= range.bytes;
            range.free();
        }
    }

    /** Notes that commands are about to write to a surface, which may be any at all. */
    public synchronized void touch(Surface surface) {
        CopiedRange image = imageOf(surface);
        if (image != null) {
            touch(image, image.blocksOf(surface));
        }
    }

    /** Notes that a shader is about to write to images. */
    public synchronized void touchStorageImages() {
        for (CopiedRange image : storageImages) {
            BitSet all = new BitSet();
            all.set(0, image.blocks());
            touch(image, all);
        }
    }

    private void touch(CopiedRange image, BitSet blocks) {
        image.refresh(blocks);
        image.touched.or(blocks);
        touched.add(image);
    }

    /** Prepares a surface for the host's writes, which {@link #writeThrough(Surface)} must follow. */
    public synchronized void refresh(Surface surface) {
        CopiedRange image = imageOf(surface);
        if (image != null) {
            image.refresh(image.blocksOf(surface));
        }
    }

    /** Passes on to memory all that has been written to partially resident images. */
    public synchronized void writeThrough() {
        for (CopiedRange image : touched) {
            image.writeThrough(image.touched);
            image.touched.clear();
        }
        touched.clear();
    }

    /** Passes on only what the host has written to a surface, since the queue's writes may still be under way. */
    public synchronized void writeThrough(Surface surface) {
        CopiedRange image = imageOf(surface);
        if (image != null) {
            image.writeThrough(image.blocksOf(surface));
        }
    }

    private @Nullable CopiedRange imageOf(Surface surface) {
        Map.Entry<Long, CopiedRange> before = images.floorEntry(surface.address());
        boolean inside = before != null && surface.address() - before.getKey() < before.getValue().bytes;
        return before != null && inside && surface.bytes() > 0 ? before.getValue() : null;
    }
}
