package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.run.Frame;

/** Where a batch's lanes lie in the framebuffer, if each covered pixel is whole: runs of pixels, and runs of quads. */
final class Spans {
    /** From this length on, a run of pixels is worth a call to the JVM's block copy. */
    private static final int LONG_RUN = 24;

    /** For each run: its first lane, its first pixel, and its lanes, negated if they are quads. */
    private final int[] runs = new int[3 * Frame.BATCH];

    private int size;

    void clear() {
        size = 0;
    }

    void addPixels(int lane, int pixel, int length) {
        runs[size] = lane;
        runs[size + 1] = pixel;
        runs[size + 2] = length;
        size += 3;
    }

    void addQuads(int lane, int pixel, int lanes) {
        addPixels(lane, pixel, -lanes);
    }

    private long address(int run, long plane, long pitch) {
        return plane + (runs[run + 1] >>> 16) * pitch + 4L * (runs[run + 1] & 0xffff);
    }

    /** From an attachment with one word a texel. */
    void load(long plane, long pitch, int[] words) {
        for (int run = 0; run < size; run += 3) {
            long address = address(run, plane, pitch);
            int lane = runs[run];
            int length = runs[run + 2];
            if (length >= LONG_RUN) {
                Native.read(address, words, lane, length);
            } else if (length < 0) {
                for (int end = lane - length; lane < end; lane += 4, address += 8) {
                    Native.setPair(words, lane, Native.getLong(address));
                    Native.setPair(words, lane + 2, Native.getLong(address + pitch));
                }
            } else {
                for (int end = lane + length; lane < end; lane++, address += 4) {
                    Native.setWord(words, lane, Native.getInt(address));
                }
            }
        }
    }

    void store(long plane, long pitch, int[] words) {
        for (int run = 0; run < size; run += 3) {
            long address = address(run, plane, pitch);
            int lane = runs[run];
            int length = runs[run + 2];
            if (length >= LONG_RUN) {
                Native.write(words, lane, address, length);
            } else if (length < 0) {
                for (int end = lane - length; lane < end; lane += 4, address += 8) {
                    Native.putLong(address, Native.pair(words, lane));
                    Native.putLong(address + pitch, Native.pair(words, lane + 2));
                }
            } else {
                for (int end = lane + length; lane < end; lane++, address += 4) {
                    Native.putInt(address, Native.word(words, lane));
                }
            }
        }
    }
}
