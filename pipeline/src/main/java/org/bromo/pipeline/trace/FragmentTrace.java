package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;

/**
 * What one primitive did to the pixel.
 *
 * @param instance its {@code InstanceIndex}
 * @param primitive its {@code PrimitiveId}
 * @param samples those that it covers
 * @param invocations one, or one for each sample, or none if the shader did not run
 * @param writes for each attachment that it reached
 */
public record FragmentTrace(
        int instance,
        int primitive,
        boolean frontFacing,
        List<Sample> samples,
        List<InvocationTrace> invocations,
        List<Write> writes)
        implements Serializable {
    /** What became of a sample: the step that dropped it, if any did. */
    public enum Fate {
        PASSED,
        CULLED,
        DEPTH_CLIP,
        SCISSOR,
        SAMPLE_MASK,
        DISCARD,
        ALPHA_TO_COVERAGE,
        DEPTH_BOUNDS,
        STENCIL,
        DEPTH,
        /** It depends on a shader that could not be traced. */
        UNKNOWN
    }

    /**
     * @param depth the primitive's, at the sample
     * @param tests in their order, up to the first that failed
     */
    public record Sample(int index, float depth, Fate fate, List<Test> tests) implements Serializable {}

    /**
     * It passes if {@code given} compares with {@code stored} as the operation says.
     *
     * @param kind the fate of a sample that fails it
     * @param operation a {@code VkCompareOp}, without its prefix
     */
    public record Test(Fate kind, Number given, String operation, Number stored, boolean passed)
            implements Serializable {}

    /** @param blending how a colour met the old one, as an equation; empty if it replaced that */
    public record Write(PixelContent before, PixelContent after, String blending) implements Serializable {}
}
