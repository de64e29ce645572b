package org.bromo.device.handles;

import org.bromo.pipeline.jdk.Native;

/**
 * The part of a command buffer's native block where the bridge leaves commands until its next call into Java, since a
 * call costs ten times as much as recording a draw. An entry is a command's number and the entry's size, as two ints,
 * then its arguments, then the data that one of them points to. {@code backlog.c} repeats the offsets.
 */
public final class Backlog {
    /**
     * The offset of a word that holds the block's own address while it lives, so that C never writes through a stale
     * handle.
     */
    private static final int SELF = 16;

    /** The offset of a word that says where the next entry goes. */
    private static final int NEXT = 24;

    public static final int ENTRIES = 32;
    static final int END = 2048;

    private Backlog() {}

    static void open(long block) {
        Native.putLong(block + SELF, block);
        Native.putLong(block + NEXT, ENTRIES);
    }

    static void close(long block) {
        Native.putLong(block + SELF, 0);
    }

    /** Empties the backlog, and returns where its entries ended. They stay readable until C gets control back. */
    public static long take(long block) {
        if (block == 0 || Native.getLong(block + SELF) != block) {
            return block + ENTRIES;
        }
        long end = block + Native.getLong(block + NEXT);
        Native.putLong(block + NEXT, ENTRIES);
        return end;
    }
}
