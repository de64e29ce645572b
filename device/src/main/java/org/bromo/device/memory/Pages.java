package org.bromo.device.memory;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The renderer's source of zeroed pages, which cost nothing until they are touched. Java has no cheap way to map them,
 * so the bridge implements this. A position is an offset in the file that the renderer shares with its host.
 */
public abstract class Pages {
    private static volatile @Nullable Pages installed;

    protected Pages() {}

    public static void install(Pages pages) {
        installed = pages;
    }

    static Pages current() {
        return Objects.requireNonNull(installed);
    }

    /** Returns the address of new private pages, or 0 when the system has no room. */
    public abstract long map(long bytes);

    public abstract void unmap(long address, long bytes);

    /** Returns the address of a range of the shared file. Throws {@link OutOfMemoryError} if it cannot be mapped. */
    public abstract long mapShared(long position, long bytes);

    /** Maps the device's copy of memory that the host has imported, as {@link #mapShared} does. */
    public abstract long mapImport(long hostAddress, long bytes);

    public abstract void unmapShared(long address);

    /** Maps shared pages a second time, in place of others. Returns false if the system refuses. */
    public abstract boolean alias(long source, long address, long bytes);

    /** Puts new private pages in place of others. */
    public abstract void blank(long address, long bytes);

    /** Zeroes a range of the shared file, and returns its whole pages to the system. */
    public abstract void discard(long position, long bytes);

    /** Returns the descriptor of a new file in memory whose size is sealed, or -1. */
    public abstract int createFile(long bytes);

    /** Maps the start of such a file, for {@link #unmap} to end. Returns 0 for any other file, or one too short. */
    public abstract long mapFile(int descriptor, long bytes);

    public abstract void closeFile(int descriptor);

    /** Sleeps on a futex that other processes may share. */
    public abstract void awaitChange(long address, int value, long nanoseconds);

    public abstract void announceChange(long address);

    /**
     * Returns how many more bytes fit the limits of the process, given the bytes of device memory that it holds. This
     * reads files, so it is slow.
     */
    public abstract long room(long held);
}
