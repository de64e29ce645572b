package org.bromo.pipeline.format;

/** How a block of texels is coded. An uncompressed format's block is one texel. */
public enum Compression {
    NONE(1, 1, 0),
    BC1(4, 4, 8),
    BC2(4, 4, 16),
    BC3(4, 4, 16),
    BC4(4, 4, 8),
    BC5(4, 4, 16),
    BC6H(4, 4, 16),
    BC7(4, 4, 16),
    ETC2(4, 4, 8),
    ETC2_A1(4, 4, 8),
    ETC2_A8(4, 4, 16),
    EAC_R(4, 4, 8),
    EAC_RG(4, 4, 16),
    ASTC_4X4(4, 4, 16),
    ASTC_5X4(5, 4, 16),
    ASTC_5X5(5, 5, 16),
    ASTC_6X5(6, 5, 16),
    ASTC_6X6(6, 6, 16),
    ASTC_8X5(8, 5, 16),
    ASTC_8X6(8, 6, 16),
    ASTC_8X8(8, 8, 16),
    ASTC_10X5(10, 5, 16),
    ASTC_10X6(10, 6, 16),
    ASTC_10X8(10, 8, 16),
    ASTC_10X10(10, 10, 16),
    ASTC_12X10(12, 10, 16),
    ASTC_12X12(12, 12, 16);

    final int width;
    final int height;
    final int bytes;

    Compression(int width, int height, int bytes) {
        this.width = width;
        this.height = height;
        this.bytes = bytes;
    }

    public boolean isAstc() {
        return compareTo(ASTC_4X4) >= 0;
    }
}
