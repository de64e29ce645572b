package org.bromo.pipeline.format;

/**
 * Where the texels of an image lie. From the outside in, the order is planes (depth before stencil), mip levels, layers
 * or slices, samples and rows. The layout depends on the size of a format's blocks alone, so compatible images may
 * alias.
 *
 * @param depth the depth of a 3D image, and otherwise 1
 * @param tight whether rows and samples go without padding, as those of a linear image do
 */
public record ImageLayout(
        Format format, int width, int height, int depth, int levels, int layers, int samples, boolean tight) {
    /** The size of the largest image. Generated code addresses an image with 32-bit offsets. */
    public static final long MAX_BYTES = 1L << 31;

    /** The alignment of an image's memory and of each level in it, which is a cache line. */
    public static final int ALIGNMENT = 64;

    /** Rows and samples a multiple of this apart would share a few sets of the first-level cache. */
    private static final int CONFLICTING_PITCH = 1024;

    /** The size of the whole image, which the caller compares with {@link #MAX_BYTES}. */
    public long bytes() {
        return start(format.planes());
    }

    /** Returns this layout, or the same image without padding if the padding makes it too large. */
    public ImageLayout fitted() {
        return bytes() <= MAX_BYTES
                ? this
                : new ImageLayout(format, width, height, depth, levels, layers, samples, true);
    }

    /**
     * The memory that the {@link #fitted} image asks for. By "Resource Memory Association" a larger extent never needs
     * less, so an image that has lost its padding takes all that one may have.
     */
    public long requiredBytes() {
        return Math.max(fitted().bytes(), Math.min(bytes(), MAX_BYTES));
    }

    /** The offset of a plane, where all lie in one allocation. */
    public long start(int plane) {
        long start = 0;
        for (int i = 0; i < plane; i++) {
            start += plane(i).offset(levels);
        }
        return start;
    }

    /** Returns one plane as an image of its own. */
    public ImageLayout plane(int plane) {
        YcbcrPlanes ycbcr = format.ycbcr();
        int planeWidth = ycbcr == null ? width : ycbcr.extent(plane, 0, width);
        int planeHeight = ycbcr == null ? height : ycbcr.extent(plane, 1, height);
        return new ImageLayout(format.planeAt(plane), planeWidth, planeHeight, depth, levels, layers, samples, tight);
    }

    /** Returns all layers of one aspect of one level, in an image that starts at an address. */
    public Surface surface(long address, int aspect, int level) {
        int index = format.planeOf(aspect);
        ImageLayout plane = plane(index);
        return plane.level(address + start(index) + plane.offset(level), level);
    }

    private long offset(int level) {
        long offset = 0;
        for (int i = 0; i < level; i++) {
            Surface surface = level(0, i);
            offset += (surface.layerPitch() * surface.layers() + ALIGNMENT - 1) & -ALIGNMENT;
        }
        return offset;
    }

    private Surface level(long address, int level) {
        int levelWidth = Math.max(width >> level, 1);
        int levelHeight = Math.max(height >> level, 1);
        int rowPitch = format.columns(levelWidth) * format.bytes();
        rowPitch = tight || format.rows(levelHeight) == 1 ? rowPitch : (int) padded(rowPitch);
        long samplePitch = (long) rowPitch * format.rows(levelHeight);
        samplePitch = tight || samples == 1 ? samplePitch : padded(samplePitch);
        int slices = layers * Math.max(depth >> level, 1);
        return new Surface(
                format,
                address,
                levelWidth,
                levelHeight,
                slices,
                samples,
                rowPitch,
                samplePitch * samples,
                samplePitch);
    }

    /**
     * Pads a pitch that would conflict in the cache. Pitches just past it grow with it, so that a wider image is never
     * the smaller.
     */
    private static long padded(long pitch) {
        return pitch < CONFLICTING_PITCH ? pitch : Math.max(pitch, (pitch & -CONFLICTING_PITCH) + ALIGNMENT);
    }
}
