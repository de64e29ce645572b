package org.bromo.device.logical;

import static org.lwjgl.vulkan.EXTDepthRangeUnrestricted.VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME;
import static org.lwjgl.vulkan.EXTDescriptorBuffer.VK_EXT_DESCRIPTOR_BUFFER_EXTENSION_NAME;

import java.util.Set;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.explain.FrameTracer;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Heap;
import org.bromo.device.memory.Releasable;
import org.bromo.device.queue.Queues;
import org.bromo.device.queue.SparseWrites;
import org.bromo.device.resources.Directory;
import org.bromo.device.resources.RecordPools;
import org.bromo.device.sanitizer.QueueSanitizer;
import org.bromo.device.sparse.SparseSpace;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.trace.TraceRequest;
import org.jspecify.annotations.Nullable;

/** A {@code VkDevice}. It is cheap to create, because worker threads and compiled code belong to the process. */
public final class Device extends DispatchableObject implements Releasable {
    private final Monitor monitor = new Monitor();
    private final Heap heap = new Heap();
    private final RecordPools records = new RecordPools();
    private final Queues queues;
    private final Set<String> extensions;
    private final int subgroupSize;
    private final @Nullable Robustness robustness;
    private final @Nullable Directory directory;
    private @Nullable SparseSpace sparse;
    private volatile boolean released;

    /** The trace request is the text of a {@link TraceRequest}, or null. */
    public Device(
            long physicalDevice,
            Set<String> extensions,
            int subgroupSize,
            @Nullable Robustness robustness,
            @Nullable String traceRequest) {
        super(physicalDevice);
        this.subgroupSize = subgroupSize;
        this.robustness = robustness;
        queues = new Queues(physicalDevice, monitor, heap);
        this.extensions = extensions;
        directory = extensions.contains(VK_EXT_DESCRIPTOR_BUFFER_EXTENSION_NAME)
                ? new Directory(heap.createDirectory(), records)
                : null;
        if (Settings.current().check()) {
            QueueSanitizer sanitizer = new QueueSanitizer(queues.get(0, 0), heap);
            queues.addObserver(sanitizer);
            queues.observeHost(sanitizer.host());
        }
        if (traceRequest != null) {
            queues.addObserver(new FrameTracer(traceRequest, heap));
        }
    }

    /** Whether depths may lie outside the range from 0 to 1. */
    public boolean hasUnrestrictedDepth() {
        return extensions.contains(VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME);
    }

    public int subgroupSize() {
        return subgroupSize;
    }

    /** The stray accesses that the device's features make well defined, or null if the sanitizer is off. */
    public @Nullable Robustness robustness() {
        return robustness;
    }

    public Monitor monitor() {
        return monitor;
    }

    public Queues queues() {
        return queues;
    }

    public Heap heap() {
        return heap;
    }

    /**
     * Allocates device memory. Memory that the application has freed never makes this fail, unless a pending command
     * names it.
     */
    public DeviceMemory allocate(long size, boolean exportable) {
        while (true) {
            long before = heap.releases();
            try {
                DeviceMemory memory = heap.allocate(size, exportable);
                if (memory.isOwn()) {
                    queues.host().allocated(memory);
                }
                return memory;
            } catch (VulkanException refusal) {
                boolean possible = Long.compareUnsigned(size, DeviceLimits.ALLOCATION_BYTES) <= 0;
                if (!possible || (!queues.reclaim() && heap.releases() == before)) {
                    throw refusal;
                }
            }
        }
    }

    /** Returns the sparse resources. A device that has none never makes this object, and so pays nothing for it. */
    public synchronized SparseSpace sparse() {
        if (sparse == null) {
            sparse = new SparseSpace(heap);
            queues.addObserver(new SparseWrites(sparse));
        }
        return sparse;
    }

    /** Returns what descriptor buffers can name, or null if the device does not have their extension. */
    public @Nullable Directory directory() {
        return directory;
    }

    public RecordPools records() {
        return records;
    }

    @Override
    public void release() {
        released = true;
        heap.free();
        records.free();
    }

    @Override
    public boolean isReleased() {
        return released;
    }

    @Override
    public void destroy() {
        queues.releaseWhenIdle(this);
        queues.destroy();
        super.destroy();
    }

    /**
     * Loses the device. What the command should have done is missing, so later pictures could otherwise be wrong
     * without a word.
     */
    @Override
    protected void commandFailed(int result) {
        monitor.lose();
    }
}
