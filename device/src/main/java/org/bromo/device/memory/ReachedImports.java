package org.bromo.device.memory;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Host;
import org.bromo.pipeline.abi.Range;

/**
 * The parts of imported memory that one submission can reach. The device works on a copy of such memory. Vulkan orders
 * the host's writes only at a submission or a signal, and the device's only at a wait (Vulkan, "Host Write Ordering
 * Guarantees"), so the two need to agree only at those points.
 */
public final class ReachedImports {
    private final List<Part> parts = new ArrayList<>();

    /** The addresses that are reached in one import. The range is empty at first. */
    private static final class Part {
        final DeviceMemory memory;
        final FreedResource records;
        long start = Long.MAX_VALUE;
        long end;

        Part(DeviceMemory memory) {
            this.memory = memory;
            records = new FreedResource(memory);
        }

        void add(long address, long bytes) {
            start = Math.min(start, Math.max(address, memory.address()));
            end = Math.max(end, Math.min(address + bytes, memory.address() + memory.size()));
        }

        void addAll() {
            add(memory.address(), memory.size());
        }
    }

    public ReachedImports(List<DeviceMemory> imports) {
        for (DeviceMemory memory : imports) {
            parts.add(new Part(memory));
        }
    }

    /** Adds a range that a command names. */
    @SuppressWarnings("ReferenceEquality")
    public void add(DeviceMemory memory, long address, long bytes) {
        for (Part part : parts) {
            if (part.memory == memory) {
                part.add(address, bytes);
            }
        }
    }

    /** Adds every import for which the application has asked a device address. */
    public void addAddressed() {
        for (Part part : parts) {
            if (part.memory.isAddressKnown()) {
                part.addAll();
            }
        }
    }

    /** Adds every import to which any descriptor may lead. */
    public void addDescribed() {
        for (Part part : parts) {
            if (part.records.isDescribed()) {
                part.addAll();
            }
        }
    }

    /** Whether any descriptor may lead to an import. If none may, there is no need to search the sets. */
    public boolean anyIsDescribed() {
        for (Part part : parts) {
            if (part.records.isDescribed()) {
                return true;
            }
        }
        return false;
    }

    /** Adds what a descriptor leads to, given its pointers to the record of a buffer and to that of a view. */
    public void addDescriptor(long buffer, long view) {
        for (Part part : parts) {
            if (part.records.isBehind(buffer)) {
                part.add(Range.address(buffer), Range.size(buffer));
            }
            if (part.records.isBehind(view)) {
                part.addAll();
            }
        }
    }

    /** Lets the device see what the host has written. */
    public void pull() {
        for (Part part : parts) {
            if (part.start < part.end) {
                Host.current().pull(part.memory.forHost(part.start), part.end - part.start);
            }
        }
    }

    /** Lets the host see what the device has written. */
    public void push() {
        for (Part part : parts) {
            if (part.start < part.end) {
                Host.current().push(part.memory.forHost(part.start), part.end - part.start);
            }
        }
    }
}
