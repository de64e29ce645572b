package org.bromo.rasterizer.acceleration;

import static org.bromo.pipeline.rays.StructureLayout.*;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * A structure in the program's memory, with what its header said when it was checked. The program may overwrite the rest
 * at any time, so whoever reads an offset from it must check that too.
 */
public record BuiltStructure(long address, int size, int kind, int nodes) {
    /** Returns the structure that some bytes begin with, or null if there is none. */
    public static @Nullable BuiltStructure at(DeviceBytes bytes) {
        long address = bytes.address();
        int size = sizeAt(address, bytes.size());
        if (size == 0) {
            return null;
        }
        int kind = Native.getInt(address + KIND);
        int nodes = Native.getInt(address + NODE_COUNT);
        boolean sound = kind >= TRIANGLES && kind <= INSTANCES && nodes > 0 && nodes <= (size - ROOT) / NODE_BYTES;
        return sound ? new BuiltStructure(address, size, kind, nodes) : null;
    }

    /** Returns the link of a slot, counted through all nodes. */
    static int link(int slot) {
        return ROOT + slot / WIDTH * NODE_BYTES + slot % WIDTH;
    }

    /** Returns the reference of the leaf that a link names, or zero if it names none that lies inside. */
    int leaf(int link) {
        int child = child(address, link);
        return child < 0 && (child & OFFSET_BITS) <= size - leafBytes(kind, count(child)) ? child : 0;
    }

    /** Returns the host addresses of the references that its instances hold, in the order of their leaves. */
    long[] references() {
        long[] all = new long[kind == INSTANCES ? nodes * WIDTH : 0];
        int count = 0;
        for (int slot = 0; slot < all.length; slot++) {
            int leaf = leaf(link(slot));
            if (leaf != 0) {
                all[count++] = address + (leaf & OFFSET_BITS) + REFERENCE;
            }
        }
        return Arrays.copyOf(all, count);
    }

    public int referenceCount() {
        return references().length;
    }
}
