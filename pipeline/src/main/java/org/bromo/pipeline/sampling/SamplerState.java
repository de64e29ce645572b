package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK10.*;

/** The state of a sampler that routines are specialised for, as the bits of its key. Zero is a null sampler. */
record SamplerState(long bits) {
    private static final int PRESENT = 1;
    private static final int MAGNIFIES_LINEARLY = 1 << 1;
    private static final int MINIFIES_LINEARLY = 1 << 2;
    private static final int BLENDS_LEVELS = 1 << 3;
    private static final int ONE_LEVEL = 1 << 4;
    private static final int UNNORMALIZED = 1 << 5;
    private static final int ANISOTROPIC = 1 << 6;
    private static final int SEAMS = 1 << 7;
    private static final int BIASED = 1 << 8;

    /** The positions of the fields that have three bits each. */
    private static final int ADDRESS_MODES = 9;

    private static final int COMPARISON = ADDRESS_MODES + 9;
    private static final int REDUCTION = COMPARISON + 3;

    /** Reduces a sampler to its key. Samplers that must filter alike get one key, and so one routine. */
    static SamplerState of(SamplerRecord sampler) {
        boolean neverMinifies = sampler.maxLod <= 0 || sampler.unnormalizedCoordinates;
        boolean blends = sampler.mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR && !neverMinifies;
        int minFilter = neverMinifies ? sampler.magFilter : sampler.minFilter;
        int magFilter = sampler.minLod > 0 ? minFilter : sampler.magFilter;
        return new SamplerState(PRESENT
                | (magFilter != VK_FILTER_NEAREST ? MAGNIFIES_LINEARLY : 0)
                | (minFilter != VK_FILTER_NEAREST ? MINIFIES_LINEARLY : 0)
                | (blends ? BLENDS_LEVELS : 0)
                | (neverMinifies || (!blends && sampler.maxLod <= 0.5f) ? ONE_LEVEL : 0)
                | (sampler.unnormalizedCoordinates ? UNNORMALIZED : 0)
                | (sampler.maxAnisotropy > 1 ? ANISOTROPIC : 0)
                | (sampler.nonSeamlessCubeMap ? SEAMS : 0)
                | (sampler.mipLodBias != 0 ? BIASED : 0)
                | (sampler.addressModeU & 7) << ADDRESS_MODES
                | (sampler.addressModeV & 7) << (ADDRESS_MODES + 3)
                | (sampler.addressModeW & 7) << (ADDRESS_MODES + 6)
                | (sampler.compareOp & 7) << COMPARISON
                | (sampler.reductionMode & 7) << REDUCTION);
    }

    /** Returns this state with one filter for every level of detail. */
    SamplerState withFilter(boolean linear) {
        int both = MAGNIFIES_LINEARLY | MINIFIES_LINEARLY;
        return new SamplerState(linear ? bits | both : bits & ~both);
    }

    boolean isNull() {
        return bits == 0;
    }

    boolean magnifiesLinearly() {
        return (bits & MAGNIFIES_LINEARLY) != 0;
    }

    boolean minifiesLinearly() {
        return (bits & MINIFIES_LINEARLY) != 0;
    }

    boolean blendsLevels() {
        return (bits & BLENDS_LEVELS) != 0;
    }

    /** Whether its limits keep it to a view's first level. */
    boolean readsOneLevel() {
        return (bits & ONE_LEVEL) != 0;
    }

    boolean isUnnormalized() {
        return (bits & UNNORMALIZED) != 0;
    }

    boolean isAnisotropic() {
        return (bits & ANISOTROPIC) != 0;
    }

    boolean isBiased() {
        return (bits & BIASED) != 0;
    }

    boolean isSeamless() {
        return (bits & SEAMS) == 0;
    }

    /** A {@code VkSamplerAddressMode}. */
    int addressMode(int axis) {
        return field(ADDRESS_MODES + 3 * axis);
    }

    /** A {@code VkCompareOp}. */
    int comparison() {
        return field(COMPARISON);
    }

    /** A {@code VkSamplerReductionMode}. */
    int reduction() {
        return field(REDUCTION);
    }

    private int field(int position) {
        return (int) (bits >> position) & 7;
    }
}
