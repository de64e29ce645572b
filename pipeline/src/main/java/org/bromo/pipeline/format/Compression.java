package org.bromo.pipeline.format;

/** How a block of texels is coded. An uncompressed format's block is one texel. */
public enum Compression {
    NONE(1, 1, 0);

    final int width;
    final int height;
    final int bytes;

    Compression(int width, int height, int bytes) {
        this.width = width;
        this.height = height;
        this.bytes = bytes;
    }
}
