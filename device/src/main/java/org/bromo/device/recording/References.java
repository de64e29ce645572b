package org.bromo.device.recording;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.FreedResource;
import org.bromo.device.memory.MemoryUse;
import org.bromo.device.memory.ReachedImports;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.device.memory.Releasable;

/** The native memory that a recording names, and the ways by which its shaders can reach more. */
final class References {
    private final Set<Releasable> named = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<DescriptorSet> sets = new ArrayList<>();
    private final List<References> secondaries = new ArrayList<>();
    private final List<byte[]> pushes = new ArrayList<>();
    private final List<ImportedRange> importedRanges = new ArrayList<>();
    private boolean followsAddresses;
    private boolean bindsDescriptorBuffers;

    private record ImportedRange(DeviceMemory memory, long address, long bytes) {}

    void add(Releasable memory) {
        if (memory instanceof DeviceMemory whole) {
            add(whole, whole.address(), whole.size());
        } else if (named.add(memory) && memory instanceof DescriptorSet set) {
            sets.add(set);
        }
    }

    void add(DeviceMemory memory, long address, long bytes) {
        named.add(memory);
        if (memory.isImported()) {
            importedRanges.add(new ImportedRange(memory, address, bytes));
        }
    }

    void addSecondary(References secondary) {
        secondaries.add(secondary);
    }

    void addPushedDescriptors(byte[] descriptors) {
        pushes.add(descriptors);
    }

    /** Any bytes may be written to a descriptor buffer until a shader reads it, so it may lead to all that is described. */
    void addDescriptorBuffer() {
        bindsDescriptorBuffers = true;
    }

    void addDeviceAddresses() {
        followsAddresses = true;
    }

    /**
     * Whether any memory that the recording names is gone. Each secondary recording answers for itself when it runs.
     */
    boolean anyIsReleased() {
        for (Releasable memory : named) {
            if (memory.isReleased()) {
                return true;
            }
        }
        return false;
    }

    void reach(ReachedImports imports) {
        for (ImportedRange range : importedRanges) {
            imports.add(range.memory, range.address, range.bytes);
        }
        if (followsAddresses) {
            imports.addAddressed();
        }
        if (bindsDescriptorBuffers) {
            imports.addDescribed();
        } else if (imports.anyIsDescribed()) {
            for (DescriptorSet set : sets) {
                DescriptorSet.reach(set.isReleased() ? new byte[0] : set.contents(), imports);
            }
            for (byte[] descriptors : pushes) {
                DescriptorSet.reach(descriptors, imports);
            }
        }
        for (References secondary : secondaries) {
            secondary.reach(imports);
        }
    }

    MemoryUse use(FreedResource freed) {
        MemoryUse use = named.contains(freed.object())
                ? MemoryUse.DIRECT
                : throughDescriptors(freed).or(throughAddresses(freed));
        for (int i = 0; i < secondaries.size() && use != MemoryUse.DIRECT; i++) {
            use = use.or(secondaries.get(i).use(freed));
        }
        return use;
    }

    /** The sets are read now, since they may have been updated after they were bound. */
    private MemoryUse throughDescriptors(FreedResource freed) {
        if (sets.isEmpty() && pushes.isEmpty() && !bindsDescriptorBuffers) {
            return MemoryUse.NONE;
        }
        if (!freed.isDescribed()) {
            return freed.object() instanceof Slot ? MemoryUse.INDIRECT : MemoryUse.NONE;
        }
        boolean reached = !pushes.isEmpty() || bindsDescriptorBuffers;
        for (int i = 0; i < sets.size() && !reached; i++) {
            reached = sets.get(i).mayLeadTo(freed);
        }
        return reached ? MemoryUse.INDIRECT : MemoryUse.STRAY;
    }

    private MemoryUse throughAddresses(FreedResource freed) {
        if (followsAddresses && freed.object() instanceof DeviceMemory memory) {
            return memory.isAddressKnown() ? MemoryUse.INDIRECT : MemoryUse.STRAY;
        }
        return MemoryUse.NONE;
    }
}
