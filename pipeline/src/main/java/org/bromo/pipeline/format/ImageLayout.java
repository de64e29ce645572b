package org.bromo.pipeline.format;

import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_DEPTH_BIT;
import static org.lwjgl.vulkan.VK10.VK_IMAGE_ASPECT_STENCIL_BIT;

/**
 * Where the texels of an image lie. From the outside in: planes (depth, then stencil), mip levels, layers or slices,
 * samples, rows. The layout depends on the size of a format's blocks alone, so compatible images may alias.
 *
 * @param depth of a 3D image, and otherwise 1
 * @param linear whether the tiling is linear, whose rows are not padded
 */
public record ImageLayout(
        Format format, int width, int height, int depth, int levels, int layers, int samples, boolean linear) {
    /** Generated code addresses an image with 32-bit offsets. */
    public static final long MAX_BYTES = 1L << 31;

    /** Of an image's memory and of each level in it: a cache line. */
    public static final int ALIGNMENT = 64;

    /** Rows and samples a multiple of this apart would share a few sets of the first-level cache. */
    private static final int CONFLICTING_PITCH = 1024;

    /** The size of the whole image, which the caller compares with {@link #MAX_BYTES}. */
    public long bytes() {
        long first = offset(format.plane(VK_IMAGE_ASPECT_DEPTH_BIT), levels);
        return format.hasDepth() && format.hasStencil() ? first + offset(Format.S8_UINT, levels) : first;
    }

    /** All layers of one aspect of one level, in an image that starts at an address. */
    public Surface surface(long address, int aspect, int level) {
        Format plane = format.plane(aspect);
        boolean second = aspect == VK_IMAGE_ASPECT_STENCIL_BIT && format.hasDepth();
        long start = second ? offset(format.plane(VK_IMAGE_ASPECT_DEPTH_BIT), levels) : 0;
        return level(plane, address + start + offset(plane, level), level);
    }

    private long offset(Format plane, int level) {
        long offset = 0;
        for (int i = 0; i < level; i++) {
            Surface surface = level(plane, 0, i);
            offset += (surface.layerPitch() * surface.layers() + ALIGNMENT - 1) & -ALIGNMENT;
        }
        return offset;
    }

    private Surface level(Format plane, long address, int level) {
        int levelWidth = Math.max(width >> level, 1);
        int levelHeight = Math.max(height >> level, 1);
        int rowPitch = plane.columns(levelWidth) * plane.bytes();
        rowPitch = linear || plane.rows(levelHeight) == 1 ? rowPitch : (int) padded(rowPitch);
        long samplePitch = (long) rowPitch * plane.rows(levelHeight);
        samplePitch = samples == 1 ? samplePitch : padded(samplePitch);
        int slices = layers * Math.max(depth >> level, 1);
        return new Surface(
                plane, address, levelWidth, levelHeight, slices, samples, rowPitch, samplePitch * samples, samplePitch);
    }

    private static long padded(long pitch) {
        return pitch % CONFLICTING_PITCH == 0 ? pitch + ALIGNMENT : pitch;
    }
}
