package org.bromo.device.sanitizer;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.bromo.device.handles.Host;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Heap;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.shadow.Backing;
import org.bromo.pipeline.shadow.PageBits;
import org.bromo.pipeline.shadow.ShadowMemory;
import org.bromo.pipeline.shadow.ShadowPage;
import org.jspecify.annotations.Nullable;

/** A device's own allocations, as the {@link ShadowMemory} must know them. All other memory counts as written. */
final class Allocations implements Backing {
    final Aliases aliases = new Aliases();
    final ShadowMemory memory = new ShadowMemory(this, Category.UNINITIALISED.isOnForResources());

    private final Heap heap;
    private final ConcurrentSkipListMap<Long, DeviceMemory> byAddress = new ConcurrentSkipListMap<>();

    /** The host's answers since it could last have written, by the position of each one's first page. */
    private final Map<Long, Long> touched = new ConcurrentHashMap<>();

    private volatile int period = 1;
    private long releases;

    Allocations(Heap heap) {
        this.heap = heap;
    }

    synchronized void add(DeviceMemory allocation, Rows.Visitor freed) {
        sweep(freed);
        byAddress.put(allocation.address(), allocation);
        memory.reset(allocation.address(), allocation.size(), true);
    }

    /** Forgets the allocations that have been released, whose addresses may now serve anything. */
    synchronized void sweep(Rows.Visitor freed) {
        long now = heap.releases();
        if (now != releases) {
            releases = now;
            for (DeviceMemory allocation : byAddress.values()) {
                if (allocation.isReleased()) {
                    byAddress.remove(allocation.address());
                    memory.reset(allocation.address(), allocation.size(), false);
                    aliases.forget(allocation);
                    freed.visit(allocation.address(), allocation.size());
                }
            }
        }
    }

    /** Notes a point at which the host's writes become visible to the device. */
    synchronized void hostMayHaveWritten() {
        touched.clear();
        period++;
    }

    private Collection<DeviceMemory> near(ShadowPage page) {
        Long first = byAddress.floorKey(page.address);
        return byAddress
                .subMap(first == null ? page.address : first, page.address + PageBits.BYTES)
                .values();
    }

    private static int clamp(ShadowPage page, long address) {
        return Math.clamp(address - page.address, 0, PageBits.BYTES);
    }

    @Override
    public void describe(ShadowPage page) {
        for (DeviceMemory allocation : near(page)) {
            int from = clamp(page, allocation.address());
            int to = clamp(page, allocation.address() + allocation.size());
            if (from < to) {
                page.allocated(from, to);
            }
        }
    }

    /** Memory that backs a sparse resource is also written at that resource's addresses. */
    @Override
    public void addHostWrites(ShadowPage page) {
        int now = period;
        if (page.askedAt == now) {
            return;
        }
        for (DeviceMemory allocation : near(page)) {
            int from = clamp(page, allocation.address());
            int to = clamp(page, allocation.address() + allocation.size());
            if (from < to
                    && (allocation.hasDependant()
                            || (allocation.isMapped() && isTouched(allocation.forHost(page.address + from))))) {
                page.define(from, to, true);
            }
        }
        page.askedAt = now;
    }

    private boolean isTouched(long position) {
        long first = position & -((long) Host.TOUCHED_PAGES * PageBits.BYTES);
        long pages = touched.computeIfAbsent(first, Host.current()::touchedPages);
        return (pages >> ((position - first) >> PageBits.SHIFT) & 1) != 0;
    }

    @Override
    public String place(long address) {
        return ResourceNames.place(address);
    }

    @Override
    public @Nullable String name(long address) {
        return ResourceNames.named(address);
    }

    @Override
    public boolean hasAliases() {
        return aliases.any();
    }

    @Override
    public @Nullable String aliased(long view, long address, boolean writes) {
        return aliases.access(view, address, writes);
    }
}
