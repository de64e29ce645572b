package org.bromo.pipeline.fuzz;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.EnumMap;
import java.util.Map;
import org.bromo.pipeline.fuzz.Tree.Region;

/** The native memory of one run of a program. */
final class Buffers implements AutoCloseable {
    private final Arena arena = Arena.ofConfined();
    private final Map<Region, MemorySegment> regions = new EnumMap<>(Region.class);

    Buffers(Batch batch) {
        for (Region region : Region.values()) {
            regions.put(region, allocate(batch.bytes(region)));
        }
        regions.get(Region.TABLE).copyFrom(MemorySegment.ofArray(batch.table()));
    }

    MemorySegment allocate(long bytes) {
        return arena.allocate(bytes, 16);
    }

    MemorySegment of(Region region) {
        return regions.get(region);
    }

    Outcome outcome(long[][] variables) {
        return new Outcome(
                variables,
                of(Region.OWN).toArray(ValueLayout.JAVA_BYTE),
                of(Region.COMMON).toArray(ValueLayout.JAVA_BYTE));
    }

    @Override
    public void close() {
        arena.close();
    }
}
