package org.bromo.device.capabilities;

import static org.lwjgl.vulkan.VK14.*;

/** The limit on an image's sample count, which the format queries report and {@code vkCreateImage} enforces. */
public final class ImageSamples {
    private static final int COPIES =
            VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_HOST_TRANSFER_BIT;

    /** An image that has any usage besides these has the same limit as one that has every usage. */
    static final int DECIDING_USAGE = COPIES | VK_IMAGE_USAGE_STORAGE_BIT;

    private ImageSamples() {}

    /**
     * Returns the most samples that an image with this usage may have. Only drawing limits the count, since it needs
     * the samples' positions.
     */
    public static int max(int usage) {
        boolean onlyStorage = (usage & ~COPIES) == VK_IMAGE_USAGE_STORAGE_BIT;
        return onlyStorage ? VK_SAMPLE_COUNT_64_BIT : Integer.highestOneBit(DeviceLimits.SAMPLE_COUNTS);
    }
}
