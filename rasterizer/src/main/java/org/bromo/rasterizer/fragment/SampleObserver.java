package org.bromo.rasterizer.fragment;

/**
 * Hears what the fragment stage does to the samples of one pixel, in the order in which it does it. A depth is given as
 * the bits that the attachment's format stores, and a comparison as a {@code VkCompareOp}.
 */
public interface SampleObserver {
    /** The masks that can take samples out of a fragment's coverage. */
    enum Mask {
        /** The pipeline's sample mask. */
        PIPELINE,

        /** The shader's sample mask, which is zero for an invocation that discards. */
        SHADER,

        ALPHA_TO_COVERAGE
    }

    /** Reports the samples that a mask dropped, with a bit for each. */
    void masked(Mask mask, int samples);

    /** Reports that one of the two depth bounds was compared with the stored depth. */
    void boundTested(int sample, float bound, int compareOp, int stored, boolean passed);

    /** Reports a stencil test, with the compare mask applied to both values. */
    void stencilTested(int sample, int reference, int compareOp, int stored, boolean passed);

    /** Reports a depth test, with the fragment's depth clamped and rounded as it was compared. */
    void depthTested(int sample, int depth, int compareOp, int stored, boolean passed);

    /** Reports that the tests so far only culled. The samples that passed them are tested again after the shader. */
    void culledEarly();
}
