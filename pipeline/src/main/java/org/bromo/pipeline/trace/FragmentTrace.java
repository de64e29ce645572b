package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one primitive did to the pixel.
 *
 * @param instance its {@code InstanceIndex}
 * @param primitive its {@code PrimitiveId}
 * @param samples the samples that it covers
 * @param invocations the fragment shader's invocations: one, or one for each sample, or none if it did not run
 * @param writes a write for each attachment that it reached
 * @param vertices the primitive's vertices, unless too many primitives lie at the pixel
 */
public record FragmentTrace(
        int instance,
        int primitive,
        boolean frontFacing,
        List<Sample> samples,
        List<InvocationTrace> invocations,
        List<Write> writes,
        @Nullable PrimitiveTrace vertices)
        implements Serializable {
    public FragmentTrace withWrites(List<Write> changed) {
        return new FragmentTrace(instance, primitive, frontFacing, samples, invocations, changed, vertices);
    }

    public FragmentTrace withVertices(@Nullable PrimitiveTrace changed) {
        return new FragmentTrace(instance, primitive, frontFacing, samples, invocations, writes, changed);
    }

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
        /** The fate depends on a shader that could not be traced. */
        UNKNOWN
    }

    /**
     * One sample that the primitive covers.
     *
     * @param depth the primitive's depth at the sample
     * @param tests the tests in their order, up to the first that failed
     */
    public record Sample(int index, float depth, Fate fate, List<Test> tests) implements Serializable {}

    /**
     * A per-fragment test, which passes if {@code given} compares with {@code stored} as the operation says.
     *
     * @param kind the fate of a sample that fails it
     * @param operation a {@code VkCompareOp}, without its prefix
     */
    public record Test(Fate kind, Number given, String operation, Number stored, boolean passed)
            implements Serializable {}

    /**
     * A change to one attachment.
     *
     * @param blending the equation by which the colour was blended, or empty if it replaced the old one
     * @param location the attachment's index among the colours, or -1 for depth and stencil
     */
    public record Write(PixelContent before, PixelContent after, String blending, int location)
            implements Serializable {}
}
