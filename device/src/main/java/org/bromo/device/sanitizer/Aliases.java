package org.bromo.device.sanitizer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Resource;
import org.jspecify.annotations.Nullable;

/**
 * Follows resources that share memory and read it in different ways. A write through one leaves the other undefined
 * where they overlap (Vulkan, "Memory Aliasing"). Buffers and linear images all agree, and are not told apart.
 */
final class Aliases {
    /** The bytes that an image shares with another resource, and which of the two has last written there. */
    private static final class Overlap {
        final Resource one;
        final Resource other;
        final long first;
        final long end;
        volatile @Nullable Resource owner;

        Overlap(Resource one, Resource other) {
            this.one = one;
            this.other = other;
            first = Math.max(one.address(), other.address());
            end = Math.min(one.address() + one.size(), other.address() + other.size());
        }

        /** Returns the side that is an image, or with null the side that is linear. */
        @SuppressWarnings("ReferenceEquality")
        @Nullable
        Resource side(@Nullable Image image) {
            return optimal(one) == image ? one : optimal(other) == image ? other : null;
        }
    }

    private final Map<DeviceMemory, List<Resource>> tenants = new HashMap<>();
    private final Map<Long, Image> byView = new ConcurrentHashMap<>();
    private final List<Overlap> overlaps = new CopyOnWriteArrayList<>();

    /** How many views were left when those of destroyed images were last dropped. */
    private int liveViews;

    private static @Nullable Image optimal(@Nullable Resource resource) {
        return resource instanceof Image image && !image.isLinear() ? image : null;
    }

    synchronized void add(Resource resource) {
        List<Resource> others = tenants.computeIfAbsent(resource.memory(), _ -> new ArrayList<>());
        if (others.removeIf(other -> !other.hasHandle())) {
            overlaps.removeIf(each -> !(each.owner == null
                    ? each.one.hasHandle() && each.other.hasHandle()
                    : each.one.hasHandle() || each.other.hasHandle()));
        }
        Image own = optimal(resource);
        List<Overlap> found = new ArrayList<>();
        for (Resource other : others) {
            Image theirs = optimal(other);
            boolean agree =
                    own == null ? theirs == null : theirs != null && own.hasAliasFlag() && theirs.hasAliasFlag();
            if (!agree
                    && other.address() < resource.address() + resource.size()
                    && resource.address() < other.address() + other.size()) {
                found.add(new Overlap(resource, other));
            }
        }
        overlaps.addAll(found);
        others.add(resource);
    }

    @SuppressWarnings("ReferenceEquality")
    synchronized void forget(DeviceMemory memory) {
        if (tenants.remove(memory) != null) {
            overlaps.removeIf(overlap -> overlap.one.memory() == memory);
        }
    }

    boolean any() {
        return !overlaps.isEmpty();
    }

    synchronized void add(ImageView view) {
        if (byView.size() > 2 * liveViews) {
            byView.values().removeIf(image -> !image.hasHandle());
            liveViews = byView.size();
        }
        byView.put(view.record().address(), view.image());
        byView.put(view.storageRecord(), view.image());
    }

    @Nullable
    String access(long view, long address, boolean writes) {
        return overlaps.isEmpty() ? null : access(byView.get(view), address, 1, writes);
    }

    /** Notes a write to a range, or returns why a read of it is undefined. A null resource stands for any buffer. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    String access(@Nullable Resource resource, long address, long bytes, boolean writes) {
        for (Overlap overlap : overlaps) {
            Resource side =
                    overlap.first < address + bytes && address < overlap.end ? overlap.side(optimal(resource)) : null;
            Resource owner = overlap.owner;
            if (side != null && writes) {
                overlap.owner = side;
            } else if (side != null
                    && owner != null
                    && owner != side
                    && !(optimal(side) == null && side.memory().isMapped())) {
                return "its alias, " + ResourceNames.of(owner) + ", has discarded";
            }
        }
        return null;
    }
}
