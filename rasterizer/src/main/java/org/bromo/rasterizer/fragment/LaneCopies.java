package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.host.Native;

/**
 * Moves words between a range of a register's lanes and their pixels in one plane of an attachment. Edges make coverage
 * unpredictable, so nothing branches on it.
 */
final class LaneCopies {
    private LaneCopies() {}

    private static long address(long plane, long pitch, long bytes, int pixel) {
        return plane + (pixel >>> 16) * pitch + (pixel & 0xffff) * bytes;
    }

    /** The address if the lowest bit of a coverage is set, and else the spare one, from which it is counted. */
    private static long ifCovered(long fromSpare, int coverage, long spare) {
        return (fromSpare & -(coverage & 1)) + spare;
    }

    /** For lanes that all cover their pixels. */
    static void copyAll(
            int[] pixels, long plane, long pitch, int bytes, int[] words, int first, int end, boolean stores) {
        for (long lane = first; lane < end; lane++) {
            long address = address(plane, pitch, bytes, Native.word(pixels, lane));
            if (stores) {
                Native.putInt(address, Native.word(words, lane));
            } else {
                Native.setWord(words, lane, Native.getInt(address));
            }
        }
    }

    /**
     * @param width the bytes of a word, or of what is left of a texel
     */
    static void copyCovered(
            Fragments batch,
            long plane,
            long pitch,
            int bytes,
            int width,
            int sample,
            int[] words,
            int first,
            int end,
            boolean stores) {
        int[] pixels = batch.pixels;
        int[] coverage = batch.coverage;
        int always = batch.masked ? 0 : 1;
        long spare = batch.spare;
        for (int lane = first; lane < end; lane++) {
            long fromSpare = address(plane - spare, pitch, bytes, pixels[lane]);
            long address = ifCovered(fromSpare, coverage[lane] >> sample | always, spare);
            if (stores) {
                store(address, width, words[lane]);
            } else {
                words[lane] = load(address, width);
            }
        }
    }

    private static int load(long address, int width) {
        if (width == 4) {
            return Native.getInt(address);
        }
        int even = width >= 2 ? Native.getShort(address) & 0xffff : 0;
        return width == 2 ? even : even | ((Native.getByte(address + width - 1) & 0xff) << (8 * (width - 1)));
    }

    private static void store(long address, int width, int word) {
        if (width == 4) {
            Native.putInt(address, word);
            return;
        }
        if (width >= 2) {
            Native.putShort(address, (short) word);
        }
        if (width != 2) {
            Native.putByte(address + width - 1, (byte) (word >> (8 * (width - 1))));
        }
    }

    /** Stores texels of one word in four planes, where they are covered. */
    static void storeFourSamples(
            Fragments batch, long plane, long pitch, long samplePitch, int sample, int[] words, int first, int end) {
        int[] pixels = batch.pixels;
        int[] coverage = batch.coverage;
        long spare = batch.spare;
        for (long lane = first; lane < end; lane++) {
            long fromSpare = address(plane - spare, pitch, 4, Native.word(pixels, lane));
            int covered = Native.word(coverage, lane) >> sample;
            int word = Native.word(words, lane);
            Native.putInt(ifCovered(fromSpare, covered, spare), word);
            Native.putInt(ifCovered(fromSpare + samplePitch, covered >> 1, spare), word);
            Native.putInt(ifCovered(fromSpare + 2 * samplePitch, covered >> 2, spare), word);
            Native.putInt(ifCovered(fromSpare + 3 * samplePitch, covered >> 3, spare), word);
        }
    }

    /** Loads texels of one word for all four lanes of each quad. */
    static void loadQuads(int[] pixels, long plane, long pitch, int[] words, int first, int end) {
        for (long lane = first; lane < end; lane += 4) {
            long address = address(plane, pitch, 4, Native.word(pixels, lane));
            Native.setPair(words, lane, Native.getLong(address));
            Native.setPair(words, lane + 2, Native.getLong(address + pitch));
        }
    }

    /** Stores two texels at a time, and writes back what is there in place of one that is not covered. */
    static void storeQuads(Fragments batch, long plane, long pitch, int sample, int[] words, int first, int end) {
        int[] pixels = batch.pixels;
        int[] coverage = batch.coverage;
        for (long lane = first; lane < end; lane += 4) {
            long address = address(plane, pitch, 4, Native.word(pixels, lane));
            merge(address, Native.pair(words, lane), Native.pair(coverage, lane) >> sample);
            merge(address + pitch, Native.pair(words, lane + 2), Native.pair(coverage, lane + 2) >> sample);
        }
    }

    private static void merge(long address, long texels, long covered) {
        long old = Native.getLong(address);
        Native.putLong(address, old ^ ((old ^ texels) & (covered & Fragments.BOTH) * 0xffff_ffffL));
    }
}
