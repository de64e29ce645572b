package org.bromo.device.wsi;

import static org.lwjgl.vulkan.KHRSurface.VK_ERROR_SURFACE_LOST_KHR;
import static org.lwjgl.vulkan.KHRSwapchain.VK_SUBOPTIMAL_KHR;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import org.bromo.device.handles.Host;

/** A surface, which only the library understands, with the size of the images that one swapchain shows on it. */
record Window(long surface, int width, int height, boolean isOpaque) {
    /** Returns what {@link Host#windowSize} says. */
    long size() {
        return Host.current().windowSize(surface);
    }

    /** An image of the wrong size can still be shown, so a resized window is never out of date. */
    int status(long size) {
        if (size == Host.SURFACE_LOST) {
            return VK_ERROR_SURFACE_LOST_KHR;
        }
        boolean takesAny = size == Host.ANY_SIZE || size == Host.ANY_SIZE_AT_ONCE;
        return takesAny || size == ((long) width << 32 | height) ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
    }

    void show(Host.Rows pixels) {
        Host.current().show(surface, pixels, width, height, isOpaque);
    }
}
