package org.bromo.device.handles;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The program that the renderer serves. Each method asks the library inside that program to do something, and returns
 * when it is done. A position is an offset in the memory that the two processes share.
 */
public abstract class Host {
    /** The size of a headless surface, which takes that of its swapchain. */
    public static final long ANY_SIZE = 0;

    /** The same, for a surface that must have been given its image when {@code vkQueuePresentKHR} returns. */
    public static final long ANY_SIZE_AT_ONCE = 1;

    /** The size of a window that no longer exists, or that only another driver can draw to. */
    public static final long SURFACE_LOST = -1;

    /** How many pages of 4 KiB {@link #touchedPages} covers. */
    public static final int TOUCHED_PAGES = 32;

    private static volatile @Nullable Host installed;

    /** Rows of bytes in layers, which begin at a position if they are shared, and otherwise at an address. */
    public record Rows(boolean isShared, long start, long rowPitch, long layerPitch) {}

    protected Host() {}

    public static void install(Host host) {
        installed = host;
    }

    public static Host current() {
        return Objects.requireNonNull(installed);
    }

    public abstract long processId();

    /**
     * Prints a message's line, and gives it to the messengers of its subject's instance.
     *
     * @param severity a {@code VkDebugUtilsMessageSeverityFlagBitsEXT}
     * @param isFinding whether the line also belongs in {@code BROMO_CHECK_LOG}
     */
    public abstract void tell(Message message, int severity, boolean isFinding);

    /**
     * Returns a {@code VkSurfaceKHR}'s width in the upper half and its height in the lower, or else one of
     * this class's constants.
     */
    public abstract long windowSize(long surface);

    /** Copies rows of four bytes a pixel to the window. */
    public abstract void show(long surface, Rows pixels, int width, int height, boolean isOpaque);

    /** Returns the host's new descriptor for one of the renderer's files, or -1. */
    public abstract int giveFile(int descriptor);

    /** Returns the renderer's new descriptor for one of the host's files, or -1. */
    public abstract int takeFile(int hostDescriptor);

    /** Copies rows between places that the host can reach. */
    public abstract void copyRows(Rows from, Rows to, long rowBytes, int rows, int layers);

    /** Returns a bit for each page from a position on that the host has touched. All are set if it cannot tell. */
    public long touchedPages(long position) {
        return -1;
    }

    /** Brings the host's changes to a range of imported memory into the device's copy of it. */
    public abstract void pull(long hostAddress, long bytes);

    /** Brings the device's changes to its copy back into the imported memory. */
    public abstract void push(long hostAddress, long bytes);
}
