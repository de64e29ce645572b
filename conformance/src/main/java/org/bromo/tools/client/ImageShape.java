package org.bromo.tools.client;

import static org.lwjgl.vulkan.VK10.*;

/**
 * An image's format and size.
 *
 * @param dimensions 1, 2 or 3
 */
public record ImageShape(int format, int dimensions, int width, int height, int depth, int levels, int samples) {
    /** A two-dimensional image of one level. */
    public static ImageShape flat(int format, int width, int height, int samples) {
        return new ImageShape(format, 2, width, height, 1, 1, samples);
    }

    /** The shape of one level alone. */
    public ImageShape level(int level) {
        return new ImageShape(
                format,
                dimensions,
                Math.max(1, width >> level),
                Math.max(1, height >> level),
                Math.max(1, depth >> level),
                1,
                samples);
    }

    public int texels() {
        return width * height * depth;
    }

    public int aspects() {
        return switch (format) {
            case VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D32_SFLOAT -> VK_IMAGE_ASPECT_DEPTH_BIT;
            case VK_FORMAT_S8_UINT -> VK_IMAGE_ASPECT_STENCIL_BIT;
            case VK_FORMAT_D16_UNORM_S8_UINT, VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT ->
                VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
            default -> VK_IMAGE_ASPECT_COLOR_BIT;
        };
    }
}
