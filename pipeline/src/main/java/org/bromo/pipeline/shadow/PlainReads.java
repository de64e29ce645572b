package org.bromo.pipeline.shadow;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.LiveLanes;

/**
 * The quick path of the commonest access: a read from one range of memory, which cannot race and finds no mark. It goes
 * straight from the lanes' offsets to the footprint's bits.
 */
final class PlainReads {
    private static final int SLOTS = 64;
    private static final int BLOCK = 8;
    private static final long SIGNS = 0x8000000080000000L;

    /** The pages of the read at hand, by the low bits of their numbers. */
    private final long[] numbers = new long[SLOTS];

    private final long[][] pages = new long[SLOTS][];

    /** Each page's unwritten bytes. Many pages keep some for ever, such as the gaps between an image's levels. */
    private final long[][] unwritten = new long[SLOTS][];

    /** The lanes of a read: those that are in the mask and have no negative index count, if their offset is in range. */
    record Lanes(LiveLanes blocks, int[] mask, int[] indices, int[] offsets) {}

    /**
     * Adds the lanes' bytes to a footprint. Returns false if it meets a mark, and has then added only some.
     *
     * @param last the last offset that is in range
     */
    boolean add(Footprint footprint, Actor actor, Lanes lanes, long base, long last, int bytes) {
        Arrays.fill(numbers, -1);
        LiveLanes blocks = lanes.blocks;
        for (int range = 0, used = blocks.ranges(); range < used; range += 2) {
            for (int i = blocks.bounds[range], end = blocks.bounds[range + 1]; i < end; i += BLOCK) {
                long first = Integer.toUnsignedLong(lanes.offsets[i]);
                long span = (long) (BLOCK - 1) * bytes;
                boolean together = first + span <= last
                        && PageBits.offset(base + first) + span + bytes <= PageBits.BYTES
                        && isRow(lanes, i, bytes);
                if (!(together
                        ? set(footprint, actor, base + first, BLOCK * bytes)
                        : addEach(footprint, actor, lanes, i, base, last, bytes))) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether a block's lanes all count, and read one value after another. It looks at two lanes at a time. */
    private static boolean isRow(Lanes lanes, int first, int bytes) {
        int offset = lanes.offsets[first];
        if (lanes.offsets[first + BLOCK - 1] - offset != (BLOCK - 1) * bytes) {
            return false;
        }
        long wanted = (long) (offset + bytes) << Integer.SIZE | Integer.toUnsignedLong(offset);
        long step = (2L * bytes) << Integer.SIZE | (2L * bytes);
        long wrong = 0;
        for (int i = 0; i < BLOCK; i += 2, wanted += step) {
            long absent = ~Native.pair(lanes.mask, first + i) | Native.pair(lanes.indices, first + i);
            wrong |= (Native.pair(lanes.offsets, first + i) ^ wanted) | (absent & SIGNS);
        }
        return wrong == 0;
    }

    private boolean addEach(Footprint footprint, Actor actor, Lanes lanes, int first, long base, long last, int bytes) {
        int[] mask = lanes.mask;
        int[] indices = lanes.indices;
        int[] offsets = lanes.offsets;
        for (int i = first; i < first + BLOCK; i++) {
            long offset = Integer.toUnsignedLong(offsets[i]);
            if ((mask[i] & ~indices[i]) < 0 && offset <= last && !set(footprint, actor, base + offset, bytes)) {
                return false;
            }
        }
        return true;
    }

    private boolean set(Footprint footprint, Actor actor, long address, int bytes) {
        long number = address >>> PageBits.SHIFT;
        int slot = (int) number & (SLOTS - 1);
        if (numbers[slot] != number && !fetch(footprint, actor, address, slot)) {
            return false;
        }
        int at = PageBits.offset(address);
        if (bytes <= Long.SIZE && at + bytes <= PageBits.BYTES) {
            // Without a branch: what does not fit in the first word is rotated into the last.
            long run = -1L >>> -bytes;
            long[] bits = pages[slot];
            long low = run << at;
            long high = Long.rotateLeft(run, at) ^ low;
            int last = (at + bytes - 1) >> 6;
            bits[at >> 6] |= low;
            bits[last] |= high;
            return ((unwritten[slot][at >> 6] & low) | (unwritten[slot][last] & high)) == 0;
        }
        if (at + bytes <= PageBits.BYTES) {
            PageBits.set(pages[slot], at, at + bytes);
            return PageBits.next(unwritten[slot], true, at, at + bytes) == at + bytes;
        }
        return !footprint.add(address, bytes, actor);
    }

    private boolean fetch(Footprint footprint, Actor actor, long address, int slot) {
        Footprint.Page page = footprint.page(address, actor);
        numbers[slot] = address >>> PageBits.SHIFT;
        pages[slot] = page.bits;
        unwritten[slot] = page.contents.unwrittenBits();
        return !page.contents.hasOrigins();
    }
}
