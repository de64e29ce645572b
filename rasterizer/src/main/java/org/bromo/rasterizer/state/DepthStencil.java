package org.bromo.rasterizer.state;

/**
 * The depth, bounds and stencil tests. One whose attachment is missing does not run.
 *
 * @param depthCompare a {@code VkCompareOp}
 * @param unrestricted whether a floating-point attachment takes depths outside [0, 1]; all others are clamped to that
 */
public record DepthStencil(
        boolean depthTest,
        boolean depthWrite,
        int depthCompare,
        boolean boundsTest,
        float minBound,
        float maxBound,
        boolean stencilTest,
        Stencil front,
        Stencil back,
        boolean unrestricted) {
    /** The fields of {@code VkStencilOpState}. */
    public record Stencil(
            int failOp, int passOp, int depthFailOp, int compareOp, int compareMask, int writeMask, int reference) {}
}
