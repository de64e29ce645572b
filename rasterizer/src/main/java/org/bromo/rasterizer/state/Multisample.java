package org.bromo.rasterizer.state;

import org.bromo.pipeline.abi.SamplePattern;

/**
 * The state of Vulkan's "Multisampling" and "Multisample Coverage".
 *
 * @param sampleShading whether the pipeline asks for more than one invocation a pixel. Each sample then gets its own.
 */
public record Multisample(
        SamplePattern pattern, int sampleMask, boolean sampleShading, boolean alphaToCoverage, boolean alphaToOne) {
    public static final int ALL_SAMPLES = -1;

    /** Returns the state with this many samples at their standard locations, and nothing else turned on. */
    public static Multisample of(int samples) {
        return new Multisample(
                SamplePattern.standard(samples),
                ALL_SAMPLES,
                /* sampleShading= */ false,
                /* alphaToCoverage= */ false,
                /* alphaToOne= */ false);
    }

    public int samples() {
        return pattern.samples();
    }

    public Multisample withSampleMask(int changed) {
        return new Multisample(pattern, changed, sampleShading, alphaToCoverage, alphaToOne);
    }

    public Multisample withSampleShading() {
        return new Multisample(pattern, sampleMask, /* sampleShading= */ true, alphaToCoverage, alphaToOne);
    }

    public Multisample withAlphaToCoverage() {
        return new Multisample(pattern, sampleMask, sampleShading, /* alphaToCoverage= */ true, alphaToOne);
    }
}
