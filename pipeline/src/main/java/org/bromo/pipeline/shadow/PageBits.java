package org.bromo.pipeline.shadow;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Operations on a set of one page's bytes, which has a bit for each. A range is a first byte and an end. */
public final class PageBits {
    public static final int SHIFT = 12;
    public static final int BYTES = 1 << SHIFT;
    public static final int WORDS = BYTES / Long.SIZE;

    private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

    private PageBits() {}

    /** Returns an address's place in its page. */
    public static int offset(long address) {
        return (int) address & (BYTES - 1);
    }

    /** Returns how many bytes of a range lie in its first page. */
    public static int inFirstPage(long address, long bytes) {
        return (int) Math.min(bytes, BYTES - offset(address));
    }

    /** Returns the bits of one word that lie in a range, which must reach into that word. */
    private static long mask(int word, int from, int to) {
        return (from >> 6 == word ? -1L << from : -1L) & ((to - 1) >> 6 == word ? -1L >>> -to : -1L);
    }

    static void set(long[] bits, int from, int to) {
        for (int word = from >> 6; word <= (to - 1) >> 6; word++) {
            bits[word] |= mask(word, from, to);
        }
    }

    /** Clears a range. With {@code shared}, other threads may meanwhile clear the other bits of its words. */
    static void clear(long[] bits, int from, int to, boolean shared) {
        for (int word = from >> 6; word <= (to - 1) >> 6; word++) {
            long mask = mask(word, from, to);
            if (!shared || mask == -1) {
                bits[word] &= ~mask;
            } else if ((bits[word] & mask) != 0) {
                var _ = (long) WORD.getAndBitwiseAnd(bits, word, ~mask);
            }
        }
    }

    /** Returns the first byte of a range whose bit has a value, or else the range's end. */
    static int next(long[] bits, boolean value, int from, int to) {
        for (int word = from >> 6; from < to && word <= (to - 1) >> 6; word++) {
            long found = (value ? bits[word] : ~bits[word]) & mask(word, from, to);
            if (found != 0) {
                return word * Long.SIZE + Long.numberOfTrailingZeros(found);
            }
        }
        return to;
    }

    /** Returns the first byte from one on that two sets share, or else the page's size. */
    public static int nextInBoth(long[] one, long[] other, int from) {
        for (int word = from >> 6; word < WORDS; word++) {
            long found = one[word] & other[word] & mask(word, from, BYTES);
            if (found != 0) {
                return word * Long.SIZE + Long.numberOfTrailingZeros(found);
            }
        }
        return BYTES;
    }

    /** Takes one set out of another, and returns whether anything is left. */
    public static boolean subtract(long[] bits, long[] taken) {
        long left = 0;
        for (int word = 0; word < WORDS; word++) {
            bits[word] &= ~taken[word];
            left |= bits[word];
        }
        return left != 0;
    }
}
