package org.bromo.device.transfer;

import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_COLOR_BIT;

import org.bromo.pipeline.format.Format;
import org.bromo.rasterizer.transfer.Clear;

/** Reads the {@code VkClearValue} union. */
public final class ClearValues {
    public static final int WORDS = 4;

    private ClearValues() {}

    /**
     * Returns the clear of one aspect, whose format is {@code plane}. The words are four channels, or depth and then
     * stencil.
     */
    public static Clear of(Format plane, int[] words) {
        return plane.aspects() == VK_IMAGE_ASPECT_COLOR_BIT
                ? new Clear(plane, words)
                : new Clear(plane, words[plane.hasDepth() ? 0 : 1], 0, 0, 0);
    }
}
