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
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.device.memory.Releasable;

/** The native memory that a recording names, and the ways by which its shaders can reach more. */
final class References {
    private final Set<Releasable> named = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<DescriptorSet> sets = new ArrayList<>();
    private final List<References> secondaries = new ArrayList<>();
    private boolean pushesDescriptors;
    private boolean followsAddresses;

    void add(Releasable memory) {
        if (named.add(memory) && memory instanceof DescriptorSet set) {
            sets.add(set);
        }
    }

    void addSecondary(References secondary) {
        secondaries.add(secondary);
    }

    void addPushedDescriptors() {
        pushesDescriptors = true;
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
        if (sets.isEmpty() && !pushesDescriptors) {
            return MemoryUse.NONE;
        }
        if (!freed.isDescribed()) {
            return freed.object() instanceof Slot ? MemoryUse.INDIRECT : MemoryUse.NONE;
        }
        boolean reached = pushesDescriptors;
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
