package org.bromo.rasterizer.acceleration;

import org.bromo.pipeline.rays.StructureLayout;
import org.jspecify.annotations.Nullable;

/**
 * The primitives of one geometry, in the program's memory. A primitive that lies outside that memory is inactive, and
 * leaves a {@link #fault}.
 */
public abstract sealed class Geometry permits TriangleGeometry, BoxGeometry, InstanceGeometry {
    final int count;
    final boolean opaque;
    private int faultyPrimitive = Integer.MAX_VALUE;
    private @Nullable String fault;

    Geometry(int count, boolean opaque) {
        this.count = count;
        this.opaque = opaque;
    }

    /** Returns the {@link StructureLayout#KIND} of a structure with such primitives. */
    abstract int kind();

    /**
     * Adds a primitive to a box, unless it is inactive, and writes what its leaf holds beside its two indices.
     *
     * @param column the host address of the primitive's word in the first row of its leaf, or zero to write nothing
     * @param pitch the bytes of each row
     */
    abstract void fetch(int index, Box box, long column, long pitch);

    /** Keeps the fault of the lowest primitive, whichever thread finds it. The text has a {@code %d} for the index. */
    final synchronized void complain(int index, String text) {
        if (index < faultyPrimitive) {
            faultyPrimitive = index;
            fault = text;
        }
    }

    /** Returns what was wrong with the input of the build, or null. */
    public final synchronized @Nullable String fault() {
        return fault == null ? null : fault.replace("%d", Integer.toString(faultyPrimitive));
    }
}
