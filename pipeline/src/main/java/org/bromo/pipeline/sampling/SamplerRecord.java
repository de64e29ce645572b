package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;

/**
 * The native record of a sampler; all zero is a null one. Set the fields, which are those of {@code
 * VkSamplerCreateInfo} and its extensions, and then {@link #write}.
 */
public final class SamplerRecord {
    public static final float MAX_LOD_BIAS = 16;
    public static final float MAX_ANISOTROPY = 16;

    /** The offset of the key, which holds the bits of a {@link SamplerState}. */
    static final int KEY = 0;

    static final int LOD_BIAS = 8;
    static final int MIN_LOD = 12;
    static final int MAX_LOD = 16;
    static final int ANISOTROPY = 20;

    /** The offset of the border colour, which is four floats or four integers. */
    static final int BORDER = 32;

    public static final int BYTES = 48;

    /** No image has a level this far away, and fixed-point levels of detail have room for it. */
    static final float LOD_LIMIT = 1024;

    public int magFilter;
    public int minFilter;
    public int mipmapMode;
    public int addressModeU;
    public int addressModeV;
    public int addressModeW;
    public float mipLodBias;

    /** The greatest anisotropy, which must stay 1 unless anisotropy is enabled. */
    public float maxAnisotropy = 1;

    public int compareOp;
    public float minLod;
    public float maxLod;
    public int borderColor;
    public boolean unnormalizedCoordinates;
    public int reductionMode;
    public boolean nonSeamlessCubeMap;

    /** The bits of a {@code VkClearColorValue}, for a border colour that is not a standard one. */
    public final int[] customBorderColor = new int[4];

    public void write(long record) {
        Native.putFloat(record + LOD_BIAS, within(mipLodBias, -MAX_LOD_BIAS, MAX_LOD_BIAS));
        Native.putFloat(record + MIN_LOD, within(minLod, -LOD_LIMIT, LOD_LIMIT));
        Native.putFloat(record + MAX_LOD, within(maxLod, -LOD_LIMIT, LOD_LIMIT));
        Native.putFloat(record + ANISOTROPY, within(maxAnisotropy, 1, MAX_ANISOTROPY));
        for (int i = 0; i < 4; i++) {
            Native.putInt(record + BORDER + 4L * i, border(i));
        }
        Native.putLong(record + KEY, SamplerState.of(this).bits());
    }

    /** Whether the record at an address is that of no sampler: a written one has an anisotropy of at least 1. */
    public static Value isCleared(Builder b, Value address) {
        return b.eq(b.load(Type.I32, View.record(b, address, BYTES), ANISOTROPY), b.i32(0));
    }

    private int border(int channel) {
        int one = borderColor % 2 == VK_BORDER_COLOR_INT_TRANSPARENT_BLACK ? 1 : Float.floatToRawIntBits(1);
        return switch (borderColor) {
            case VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, VK_BORDER_COLOR_INT_TRANSPARENT_BLACK -> 0;
            case VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK, VK_BORDER_COLOR_INT_OPAQUE_BLACK -> channel == 3 ? one : 0;
            case VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE, VK_BORDER_COLOR_INT_OPAQUE_WHITE -> one;
            default -> customBorderColor[channel];
        };
    }

    private static float within(float value, float low, float high) {
        return value > low ? Math.min(value, high) : low;
    }
}
