package org.bromo.pipeline.format;

/** What the bits of a channel stand for. */
public enum Numeric {
    UNORM,
    SNORM,
    USCALED,
    SSCALED,
    UINT,
    SINT,
    /** A {@link #UNORM} number with the sRGB curve on all channels but alpha. */
    SRGB,
    UFLOAT,
    SFLOAT;

    public boolean isSigned() {
        return this == SNORM || this == SSCALED || this == SINT || this == SFLOAT;
    }
}
