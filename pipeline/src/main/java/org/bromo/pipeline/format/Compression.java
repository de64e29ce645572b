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
    EAC_RG(4, 4, 16);

    final int width;
    final int height;
    final int bytes;

    Compression(int width, int height, int bytes) {
        this.width = width;
        this.height = height;
        this.bytes = bytes;
    }
}
