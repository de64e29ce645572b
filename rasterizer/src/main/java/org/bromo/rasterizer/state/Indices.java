package org.bromo.rasterizer.state;

import org.bromo.pipeline.jdk.Native;

/**
 * An index buffer. An index beyond its size reads as zero.
 *
 * @param width the size of one index in bytes: 1, 2 or 4
 */
public record Indices(long address, long size, int width) {
    public int get(long position) {
        if ((position + 1) * width > size) {
            return 0;
        }
        long at = address + position * width;
        return width == 4 ? Native.getInt(at) : width == 2 ? Native.getShort(at) & 0xffff : Native.getByte(at) & 0xff;
    }

    /** Reads consecutive indices into part of an array, and adds an offset to each. */
    public void read(long position, int count, int offset, int[] to, int at) {
        long first = address + position * width;
        if (width == 1 || (position + count) * width > size) {
            for (int i = 0; i < count; i++) {
                to[at + i] = get(position + i) + offset;
            }
        } else if (width == 2) {
            for (int i = 0; i < count; i++) {
                to[at + i] = (Native.getShort(first + 2L * i) & 0xffff) + offset;
            }
        } else {
            Native.read(first, to, at, count);
            for (int i = at; offset != 0 && i < at + count; i++) {
                to[i] += offset;
            }
        }
    }

    /** The index that restarts a primitive. */
    public int restart() {
        return -1 >>> (32 - 8 * width);
    }
}
