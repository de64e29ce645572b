package org.bromo.pipeline.format;

/**
 * One aspect of one mip level in memory. Sizes are in texels, and pitches in bytes.
 *
 * @param format the format of the plane, so never one with both depth and stencil
 * @param layers the number of array layers, or the slices of a 3D image
 * @param rowPitch the distance from one row of texels, or of compressed blocks, to the next
 */
public record Surface(
        Format format,
        long address,
        int width,
        int height,
        int layers,
        int samples,
        int rowPitch,
        long layerPitch,
        long samplePitch) {

    /**
     * Describes texels in a buffer as a copy command does, where a row length or an image height of 0 means no padding.
     */
    public static Surface inBuffer(
            Format format, long address, int width, int height, int layers, int rowLength, int imageHeight) {
        int rowPitch = format.columns(rowLength == 0 ? width : rowLength) * format.bytes();
        long layerPitch = (long) rowPitch * format.rows(imageHeight == 0 ? height : imageHeight);
        return new Surface(format, address, width, height, layers, 1, rowPitch, layerPitch, layerPitch);
    }

    /** The address of sample 0 of a texel, or of the block that holds it. */
    public long address(int x, int y, int layer) {
        return address
                + layer * layerPitch
                + (long) (y / format.blockHeight()) * rowPitch
                + (long) (x / format.blockWidth()) * format.bytes();
    }

    public boolean holds(int x, int y, int layer) {
        return x >= 0 && x < width && y >= 0 && y < height && layer >= 0 && layer < layers;
    }

    /** The number of bytes from the first texel to the end of the last. */
    public long bytes() {
        if (width <= 0 || height <= 0 || layers <= 0) {
            return 0;
        }
        return address(width - 1, height - 1, layers - 1) - address + (samples - 1) * samplePitch + format.bytes();
    }

    /** Returns some of the layers. The range is cut to those that exist, so {@code VK_REMAINING_ARRAY_LAYERS} works. */
    public Surface layers(int first, int count) {
        return region(0, 0, first, width, height, count);
    }

    /** Returns a box of texels, cut to those that exist. Its sizes are unsigned. */
    public Surface region(int x, int y, int layer, int boxWidth, int boxHeight, int boxLayers) {
        return new Surface(
                format,
                address(x, y, layer),
                cut(x, boxWidth, width),
                cut(y, boxHeight, height),
                cut(layer, boxLayers, layers),
                samples,
                rowPitch,
                layerPitch,
                samplePitch);
    }

    /** Views the same memory in a format whose blocks have as many bytes. Each block stays one block. */
    public Surface as(Format other) {
        boolean alike = other.blockWidth() == format.blockWidth() && other.blockHeight() == format.blockHeight();
        int newWidth = alike ? width : format.columns(width) * other.blockWidth();
        int newHeight = alike ? height : format.rows(height) * other.blockHeight();
        return with(other, newWidth, newHeight);
    }

    Surface with(Format other, int newWidth, int newHeight) {
        return new Surface(other, address, newWidth, newHeight, layers, samples, rowPitch, layerPitch, samplePitch);
    }

    private static int cut(int start, int count, int size) {
        return start < 0 || start > size ? 0 : (int) Math.min(Integer.toUnsignedLong(count), size - start);
    }
}
