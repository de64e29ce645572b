package org.bromo.device.memory;

import java.util.Arrays;
import java.util.List;
import org.bromo.device.memory.RecordPool.Slot;

/** Something that the application has freed, with the ways by which a shader could still reach it. */
public final class FreedResource {
    private final Releasable object;

    /**
     * The addresses of the first and the last byte of each record that points into the object and may be in a
     * descriptor, sorted.
     */
    private final long[] bounds;

    public FreedResource(Releasable object) {
        this.object = object;
        List<Slot> records = object instanceof DeviceMemory memory ? memory.describedRecords() : List.of();
        bounds = new long[2 * records.size()];
        for (int i = 0; i < records.size(); i++) {
            bounds[2 * i] = records.get(i).address();
            bounds[2 * i + 1] = records.get(i).lastByte();
        }
        Arrays.sort(bounds);
    }

    public Releasable object() {
        return object;
    }

    /** Whether the object is device memory to which any descriptor may lead. */
    public boolean isDescribed() {
        return bounds.length > 0;
    }

    /** Whether a descriptor that holds this pointer leads to the object. */
    public boolean isBehind(long record) {
        int place = Arrays.binarySearch(bounds, record);
        return place >= 0 || ~place % 2 == 1;
    }
}
