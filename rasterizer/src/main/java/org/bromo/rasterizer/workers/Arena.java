package org.bromo.rasterizer.workers;

import org.bromo.pipeline.jdk.Native;

/** Native memory that grows, and may move when it does. */
public final class Arena {
    private static final int SMALLEST = 16 << 10;

    private long address;
    private long capacity;
    private int used;

    public long address() {
        return address;
    }

    public int used() {
        return used;
    }

    /** Takes more bytes, and returns their offset. They hold whatever was there before. */
    public int take(int bytes) {
        int offset = used;
        int end = Math.addExact(offset, bytes);
        if (end > capacity) {
            grow(end);
        }
        used = end;
        return offset;
    }

    private void grow(int needed) {
        long size = Math.max(Math.max(needed, 2 * capacity), SMALLEST);
        address = Native.resize(address, size);
        capacity = size;
    }

    public void reset() {
        used = 0;
    }

    /** Frees the memory. The arena can be used again. */
    public void release() {
        Native.free(address);
        address = 0;
        capacity = 0;
        used = 0;
    }
}
