package org.bromo.device.wsi;

/** What a swapchain needs of a {@code VkSurfaceKHR}, which only the bridge understands. */
public interface WindowSystem {
    /** The size of a headless surface, which takes that of its swapchain. */
    long ANY_SIZE = 0;

    /** The size of a window that no longer exists, or that only another driver can draw to. */
    long LOST = -1;

    /** Returns the width in the upper half and the height in the lower, or else {@link #ANY_SIZE} or {@link #LOST}. */
    long windowSize(long surface);

    /** Copies rows of four bytes a pixel to the window, which cuts off their padding. */
    void show(long surface, long pixels, int rowPitch, int height);

    static void install(WindowSystem windows) {
        Window.use(windows);
    }
}
