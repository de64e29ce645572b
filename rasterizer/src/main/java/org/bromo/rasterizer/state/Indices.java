package org.bromo.rasterizer.state;

import org.bromo.pipeline.host.Native;

/**
 * An index buffer. An index beyond its size reads as zero.
 *
 * @param width of one index in bytes: 1, 2 or 4
 */
public record Indices(long address, long size, int width) {
    public int get(long position) {
        if ((position + 1) * width > size) {
            return 0;
        }
        long at = address + position * width;
        return width == 4 ? Native.getInt(at) : width == 2 ? Native.getShort(at) & 0xffff : Native.getByte(at) & 0xff;
    }

    /** Reads consecutive indices, and adds an offset to each. */
    public void read(long position, int count, int offset, int[] to) {
        if (width == 4 && (position + count) * width <= size) {
            for (int i = 0; i < count; i++) {
                to[i] = Native.getInt(address + 4 * position + 4L * i) + offset;
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            to[i] = get(position + i) + offset;
        }
    }

    /** The index that restarts a primitive. */
    public int restart() {
        return -1 >>> (32 - 8 * width);
    }
}
