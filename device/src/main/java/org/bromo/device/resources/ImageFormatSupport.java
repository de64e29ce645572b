package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK10.VK_ERROR_FORMAT_NOT_SUPPORTED;

import org.bromo.device.handles.VulkanException;
import org.bromo.pipeline.format.Format;

/** Refuses a command that names a format which is not in the table of formats. */
public final class ImageFormatSupport {
    private ImageFormatSupport() {}

    public static Format require(int number) {
        Format format = Format.of(number);
        if (format == null) {
            throw new VulkanException(VK_ERROR_FORMAT_NOT_SUPPORTED, "Bromo does not support VkFormat " + number);
        }
        return format;
    }
}
