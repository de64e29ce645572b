package org.bromo.rasterizer.geometry;

import java.util.Objects;
import org.bromo.pipeline.jdk.Native;

/**
 * Walks the records that an {@link Amplifier} left for one slice, and cuts the work that they count into ranges. A range may
 * begin and end within a record's work, so no patch or task is too large for a chunk. As in a {@link DrawSlice}, a mesh
 * workgroup counts as one primitive.
 */
public final class AmplifiedCursor {
    /** So many bytes of a record weigh as much as a triangle, which bounds the memory of large records with little work. */
    private static final int BYTES_A_TRIANGLE = 256;

    private final int stride;
    private final int primitiveWeight;
    private final long end;
    private long next;

    /** How many primitives of the next record are in earlier ranges. */
    private int taken;

    /**
     * Consecutive primitives, and the records that they come from.
     *
     * @param skipped how many primitives of the first record come before the range
     * @param weight the room that the range takes in a chunk
     */
    public record Cut(long records, int bytes, int skipped, int primitives, int weight) {}

    /** Begins at the address of a slice's first record. */
    public AmplifiedCursor(DrawSlice slice, long records) {
        stride = Objects.requireNonNull(slice.plan().amplifier).recordBytes();
        primitiveWeight = slice.plan().weight;
        next = records;
        end = records + (long) stride * slice.instances() * slice.primitives();
    }

    /** Returns the address after the slice's last record. */
    public long end() {
        return end;
    }

    /** Skips records without work, and returns whether any primitive is left. */
    public boolean hasNext() {
        while (next < end && Native.getInt(next) == 0) {
            next += stride;
        }
        return next < end;
    }

    /** Takes as many primitives as fit in some room, and at least one. */
    public Cut next(int room) {
        long first = next;
        int skipped = taken;
        int recordWeight = Math.ceilDiv(stride, BYTES_A_TRIANGLE);
        int primitives = 0;
        int weight = 0;
        int bytes = 0;
        do {
            int left = Native.getInt(next) - taken;
            int count = Math.min(left, Math.max((room - weight - recordWeight) / primitiveWeight, 1));
            primitives += count;
            weight += recordWeight + count * primitiveWeight;
            bytes += stride;
            if (count < left) {
                taken += count;
                break;
            }
            taken = 0;
            next += stride;
        } while (next < end && weight + recordWeight + primitiveWeight <= room);
        return new Cut(first, bytes, skipped, primitives, weight);
    }
}
