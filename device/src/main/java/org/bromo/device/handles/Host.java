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

    /** The size of a window that no longer exists, or that only another driver can draw to. */
    public static final long SURFACE_LOST = -1;

    private static volatile @Nullable Host installed;

    /** Rows of bytes in layers, which begin at an address in the host or at a position. */
    public record Rows(long start, long rowPitch, long layerPitch) {}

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
     * Returns a {@code VkSurfaceKHR}'s width in the upper half and its height in the lower, or else {@link #ANY_SIZE}
     * or {@link #SURFACE_LOST}.
     */
    public abstract long windowSize(long surface);

    /** Copies rows of four bytes a pixel to the window, which cuts off their padding. */
    public abstract void show(long surface, long position, int rowPitch, int height);

    /** Copies rows between the host's own memory and the shared memory. */
    public abstract void copyRows(Rows own, Rows shared, long rowBytes, int rows, int layers, boolean toHost);

    /** Brings the host's changes to a range of imported memory into the device's copy of it. */
    public abstract void pull(long hostAddress, long bytes);

    /** Brings the device's changes to its copy back into the imported memory. */
    public abstract void push(long hostAddress, long bytes);
}
