package org.bromo.pipeline.sampling;

import java.util.List;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The native record of an image view or a buffer view. All zero is a null view. It holds no view type: the shader's
 * instruction decides whether layers are slices, faces or array elements.
 */
public final class ViewRecord {
    public static final int MAX_LEVELS = 16;

    /** The offset of a {@link Range} over all the view's texels. */
    static final int TEXELS = 0;

    /** The offset of the key, which holds the bits of a {@link ViewState}. */
    static final int KEY = TEXELS + Range.BYTES;

    static final int LEVELS = KEY + 8;
    static final int SAMPLES = LEVELS + 4;
    static final int SAMPLE_PITCH = SAMPLES + 4;
    static final int MIN_LEVEL = SAMPLE_PITCH + 4;

    /**
     * The offset of a {@link Range} over a sparse resource's bitmap. A texel's bit is found by shifting its offset in
     * the resource, and is set if the texel is resident.
     */
    static final int RESIDENCY = MIN_LEVEL + 4;

    static final int RESOURCE_OFFSET = RESIDENCY + Range.BYTES;
    static final int RESIDENCY_SHIFT = RESOURCE_OFFSET + 4;

    /**
     * The offsets of the first level's fields, which every level repeats. A level's own offset counts from the start of
     * {@link #TEXELS}.
     */
    static final int OFFSET = 64;

    static final int ROW_PITCH = OFFSET + 4;
    static final int LAYER_PITCH = OFFSET + 8;
    static final int WIDTH = OFFSET + 12;
    static final int HEIGHT = OFFSET + 16;
    static final int LAYERS = OFFSET + 20;
    static final int LEVEL_BYTES = 32;

    public static final int BYTES = OFFSET + MAX_LEVELS * LEVEL_BYTES;

    /** A record of one level leaves room in itself for further such records, this far apart. */
    public static final int INNER_BYTES = 128;

    private ViewRecord() {}

    /**
     * Writes the record of an image view.
     *
     * @param levels the view's levels of one aspect, each cut to its layers and in its format
     * @param swizzle the four {@code VkComponentSwizzle}s, or none for the identity
     */
    public static void writeImage(long record, List<Surface> levels, int... swizzle) {
        Surface first = levels.getFirst();
        int count = Math.min(levels.size(), MAX_LEVELS);
        long end = first.address();
        for (int i = 0; i < count; i++) {
            Surface level = levels.get(i);
            long at = record + (long) i * LEVEL_BYTES;
            Native.putInt(at + OFFSET, (int) (level.address() - first.address()));
            Native.putInt(at + ROW_PITCH, level.rowPitch());
            Native.putInt(at + LAYER_PITCH, (int) level.layerPitch());
            Native.putInt(at + WIDTH, level.width());
            Native.putInt(at + HEIGHT, level.height());
            Native.putInt(at + LAYERS, level.layers());
            end = Math.max(end, level.address() + level.bytes());
        }
        Range.write(record + TEXELS, first.address(), end - first.address());
        Native.putInt(record + LEVELS, count);
        Native.putInt(record + SAMPLES, first.samples());
        Native.putInt(record + SAMPLE_PITCH, (int) first.samplePitch());
        Native.putLong(record + KEY, ViewState.of(first, count, swizzle).bits());
    }

    /**
     * Writes the record of one level of a Y′CbCr format. Luma has the record itself, and each picture of chroma an
     * inner one.
     */
    public static void writePictures(long record, List<Surface> pictures, int... swizzle) {
        for (int i = 0; i < pictures.size(); i++) {
            writeImage(record + (long) i * INNER_BYTES, List.of(pictures.get(i)), swizzle);
        }
    }

    /**
     * Reads one level of a written record back, and returns null if the view does not have it.
     *
     * @param texels the address of the view's first texel
     */
    public static @Nullable Surface level(long record, long texels, int level) {
        if (record == 0 || level < 0 || level >= Native.getInt(record + LEVELS)) {
            return null;
        }
        long at = record + (long) level * LEVEL_BYTES;
        return new Surface(
                new ViewState(Native.getLong(record + KEY)).format(),
                texels + Integer.toUnsignedLong(Native.getInt(at + OFFSET)),
                Native.getInt(at + WIDTH),
                Native.getInt(at + HEIGHT),
                Native.getInt(at + LAYERS),
                Native.getInt(record + SAMPLES),
                Native.getInt(at + ROW_PITCH),
                Integer.toUnsignedLong(Native.getInt(at + LAYER_PITCH)),
                Integer.toUnsignedLong(Native.getInt(record + SAMPLE_PITCH)));
    }

    /** Keeps shaders away from a written view's levels before this one. The last always remains. */
    public static void writeMinLevel(long record, int level) {
        int first = Math.min(level, Native.getInt(record + LEVELS) - 1);
        if (first > 0) {
            Native.putInt(record + MIN_LEVEL, first);
            addToKey(record, ViewState.MIN_LEVEL);
        }
    }

    /** Adds to a written view the bitmap of the sparse resource that begins at that address. */
    public static void writeResidency(long record, long resource, long bitmap, long bitmapBytes, int shift) {
        Range.write(record + RESIDENCY, bitmap, bitmapBytes);
        Native.putInt(record + RESOURCE_OFFSET, (int) (Range.address(record + TEXELS) - resource));
        Native.putInt(record + RESIDENCY_SHIFT, shift);
    }

    static void addToKey(long record, long bits) {
        Native.putLong(record + KEY, Native.getLong(record + KEY) | bits);
    }

    /** Writes the record of a texel buffer, which is one row of as many texels as fit. */
    public static void writeBuffer(long record, Format format, long address, long bytes) {
        int texels = (int) Math.min(bytes / format.bytes(), Integer.MAX_VALUE);
        writeImage(record, List.of(Surface.inBuffer(format, address, texels, 1, 1, 0, 0)));
    }

    /** Writes the record that gives a {@link TexelRange} its format. Its row fits any range, and it has no texels. */
    public static void writeFormat(long record, Format format) {
        writeBuffer(record, format, 0, 1L << 31);
        Range.write(record + TEXELS, 0, 0);
    }
}
