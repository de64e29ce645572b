package org.bromo.pipeline.shadow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What some commands touch that need no order among themselves. Each thread fills footprints of its own, so the result
 * does not depend on timing.
 */
public final class Footprints {
    private static final Comparator<Footprint> READS_FIRST = Comparator.comparing(
                    (Footprint footprint) -> footprint.site.type().writes())
            .thenComparing(footprint -> footprint.site.place().length())
            .thenComparing(footprint -> footprint.site.place())
            .thenComparing(footprint -> footprint.site.text());

    private final ShadowMemory memory;
    private final Map<Thread, IdentityHashMap<AccessSite, Footprint>> byThread = new ConcurrentHashMap<>(2);

    public Footprints(ShadowMemory memory) {
        this.memory = memory;
    }

    /** Returns this thread's footprint of a site. */
    public Footprint of(AccessSite site) {
        IdentityHashMap<AccessSite, Footprint> own = byThread.get(Thread.currentThread());
        if (own == null) {
            own = new IdentityHashMap<>(4);
            byThread.put(Thread.currentThread(), own);
        }
        Footprint footprint = own.get(site);
        if (footprint == null) {
            footprint = new Footprint(site, memory);
            own.put(site, footprint);
        }
        return footprint;
    }

    /** Takes out one footprint for each site, with the reads first. The commands must have ended. */
    public List<Footprint> take() {
        IdentityHashMap<AccessSite, Footprint> all = new IdentityHashMap<>();
        for (IdentityHashMap<AccessSite, Footprint> ofThread : byThread.values()) {
            for (Footprint footprint : ofThread.values()) {
                Footprint first = all.putIfAbsent(footprint.site, footprint);
                if (first != null) {
                    first.absorb(footprint);
                }
            }
        }
        byThread.clear();
        List<Footprint> sorted = new ArrayList<>(all.values());
        sorted.sort(READS_FIRST);
        return sorted;
    }
}
