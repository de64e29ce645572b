package org.bromo.device.wsi;

import static org.lwjgl.vulkan.KHRSurface.VK_ERROR_SURFACE_LOST_KHR;
import static org.lwjgl.vulkan.KHRSwapchain.VK_SUBOPTIMAL_KHR;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A surface, with the size of the images that one swapchain shows on it. */
record Window(long surface, int width, int height) {
    private static volatile @Nullable WindowSystem system;

    static void use(WindowSystem windows) {
        system = windows;
    }

    /** An image of the wrong size can still be shown, so a resized window is never out of date. */
    int status() {
        long size = Objects.requireNonNull(system).windowSize(surface);
        if (size == WindowSystem.LOST) {
            return VK_ERROR_SURFACE_LOST_KHR;
        }
        return size == WindowSystem.ANY_SIZE || size == ((long) width << 32 | height) ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
    }

    void show(long pixels, int rowPitch) {
        Objects.requireNonNull(system).show(surface, pixels, rowPitch, height);
    }
}
