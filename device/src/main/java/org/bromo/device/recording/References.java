package org.bromo.device.recording;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Freed;
import org.bromo.device.memory.RecordPool.Slot;
import org.bromo.device.memory.Releasable;
import org.bromo.device.memory.Use;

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

    /** Each secondary recording answers for itself when it runs. */
    boolean anyIsReleased() {
        for (Releasable memory : named) {
            if (memory.isReleased()) {
                return true;
            }
        }
        return false;
    }

    Use use(Freed freed) {
        Use use = named.contains(freed.object())
                ? Use.DIRECT
                : throughDescriptors(freed).or(throughAddresses(freed));
        for (int i = 0; i < secondaries.size() && use != Use.DIRECT; i++) {
            use = use.or(secondaries.get(i).use(freed));
        }
        return use;
    }

    /** The sets are read now, since they may have been updated after they were bound. */
    private Use throughDescriptors(Freed freed) {
        if (sets.isEmpty() && !pushesDescriptors) {
            return Use.NONE;
        }
        if (!freed.isDescribed()) {
            return freed.object() instanceof Slot ? Use.INDIRECT : Use.NONE;
        }
        boolean reached = pushesDescriptors;
        for (int i = 0; i < sets.size() && !reached; i++) {
            reached = sets.get(i).mayLeadTo(freed);
        }
        return reached ? Use.INDIRECT : Use.STRAY;
    }

    private Use throughAddresses(Freed freed) {
        if (followsAddresses && freed.object() instanceof DeviceMemory memory) {
            return memory.isAddressKnown() ? Use.INDIRECT : Use.STRAY;
        }
        return Use.NONE;
    }
}
