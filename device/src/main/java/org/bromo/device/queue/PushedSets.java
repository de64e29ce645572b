package org.bromo.device.queue;

import org.bromo.device.memory.Allocation;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * A ring of one bind point's pushed descriptor sets. Only the newest is bound, but draws that are still pending read
 * earlier ones.
 */
public final class PushedSets {
    private static final int BYTES = 1 << 20;

    private @Nullable Allocation ring;
    private int used;

    /** Copies the descriptors into the ring, and returns their address there. */
    public long add(byte[] descriptors, Execution execution) {
        if (ring == null) {
            ring = new Allocation(BYTES);
        }
        if (used + descriptors.length > BYTES) {
            execution.finish();
            used = 0;
        }
        long address = ring.address() + used;
        Native.write(descriptors, 0, address, descriptors.length);
        used += descriptors.length;
        return address;
    }

    /**
     * Starts again at the ring's beginning, which is likely to be in the CPU's cache. No set may be bound or pending.
     */
    void rewind() {
        used = 0;
    }

    void free() {
        if (ring != null) {
            ring.free();
        }
    }
}
