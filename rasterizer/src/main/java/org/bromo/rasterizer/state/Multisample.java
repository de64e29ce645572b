package org.bromo.rasterizer.state;

/**
 * The state of Vulkan's "Multisampling" and "Multisample Coverage".
 *
 * @param sampleShading whether the pipeline asks for more than one invocation a pixel. Each sample then gets its own.
 */
public record Multisample(
        int samples, int sampleMask, boolean sampleShading, boolean alphaToCoverage, boolean alphaToOne) {
    public static final int ALL_SAMPLES = -1;

    /** Returns the state with this many samples and nothing else turned on. */
    public static Multisample of(int samples) {
        return new Multisample(
                samples,
                ALL_SAMPLES,
                /* sampleShading= */ false,
                /* alphaToCoverage= */ false,
                /* alphaToOne= */ false);
    }

    public Multisample withSampleMask(int changed) {
        return new Multisample(samples, changed, sampleShading, alphaToCoverage, alphaToOne);
    }

    public Multisample withSampleShading() {
        return new Multisample(samples, sampleMask, /* sampleShading= */ true, alphaToCoverage, alphaToOne);
    }

    public Multisample withAlphaToCoverage() {
        return new Multisample(samples, sampleMask, sampleShading, /* alphaToCoverage= */ true, alphaToOne);
    }
}
