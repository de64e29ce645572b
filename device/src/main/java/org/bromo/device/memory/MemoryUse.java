package org.bromo.device.memory;

/** How submitted work may use something that the application frees, from the weakest use to the strongest. */
public enum MemoryUse {
    NONE,

    /**
     * Only a wild device address, or a descriptor that has since been overwritten, could lead a shader to the object.
     */
    STRAY,

    /**
     * A shader can reach the object through a descriptor or a device address, and finds nothing there once it is
     * released.
     */
    INDIRECT,

    /** Commands hold plain addresses in the object. */
    DIRECT;

    public boolean isAtLeast(MemoryUse other) {
        return compareTo(other) >= 0;
    }

    public MemoryUse or(MemoryUse other) {
        return isAtLeast(other) ? this : other;
    }
}
