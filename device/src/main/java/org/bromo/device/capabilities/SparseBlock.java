package org.bromo.device.capabilities;

import org.bromo.pipeline.format.Format;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a partially resident image's blocks (Vulkan, "Standard Sparse Image Block Shapes"). It counts texels or,
 * in a compressed format, compressed blocks.
 */
public record SparseBlock(int columns, int rows, int slices) {
    /** The unit in which any sparse resource is bound. */
    public static final int BYTES = 64 << 10;

    /** Each of these tables has the shapes for texels of 1, 2, 4, 8 and 16 bytes. */
    private static final SparseBlock[] FLAT = {
        new SparseBlock(256, 256, 1),
        new SparseBlock(256, 128, 1),
        new SparseBlock(128, 128, 1),
        new SparseBlock(128, 64, 1),
        new SparseBlock(64, 64, 1),
    };

    private static final SparseBlock[] SOLID = {
        new SparseBlock(64, 32, 32),
        new SparseBlock(32, 32, 32),
        new SparseBlock(32, 32, 16),
        new SparseBlock(32, 16, 16),
        new SparseBlock(16, 16, 16),
    };

    /**
     * Returns the shape for a 2D or 3D image, or null if no image in that format can be partially resident. None of
     * the formats that Y′CbCr conversion brings can, which include those with unused bits.
     */
    public static @Nullable SparseBlock of(Format format, boolean volume) {
        SparseBlock[] shapes = volume ? SOLID : FLAT;
        int size = Integer.numberOfTrailingZeros(format.bytes());
        boolean plain = format.planes() == 1 && format.ycbcr() == null && format.unusedBits() == 0;
        return plain && Integer.bitCount(format.bytes()) == 1 && size < shapes.length ? shapes[size] : null;
    }
}
