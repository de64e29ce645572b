package org.bromo.rasterizer.state;

import org.jspecify.annotations.Nullable;

/**
 * The state of Vulkan's "Depth Bounds Test", "Stencil Test" and "Depth Test". A test is null if it is off. A test whose
 * attachment is missing does not run either.
 *
 * @param unrestricted whether a floating-point attachment takes depths outside [0, 1]. Other attachments never do.
 * @param orderedAccess whether a shader that reads the attachments sees what earlier primitives wrote there
 */
public record DepthStencil(
        @Nullable BoundsTest boundsTest,
        @Nullable StencilTest stencilTest,
        @Nullable DepthTest depthTest,
        boolean unrestricted,
        boolean orderedAccess) {
    public static final DepthStencil OFF =
            new DepthStencil(null, null, null, /* unrestricted= */ false, /* orderedAccess= */ false);

    /** The range in which the stored depth must lie. */
    public record BoundsTest(float min, float max) {}

    /** The stencil state of front-facing and of back-facing primitives. */
    public record StencilTest(Stencil front, Stencil back) {}

    /** The fields of {@code VkStencilOpState}. */
    public record Stencil(
            int failOp, int passOp, int depthFailOp, int compareOp, int compareMask, int writeMask, int reference) {}

    /**
     * How depths are compared, and whether those that pass are stored.
     *
     * @param compareOp a {@code VkCompareOp}
     */
    public record DepthTest(int compareOp, boolean write) {}

    public boolean writesDepth() {
        return depthTest != null && depthTest.write();
    }

    public DepthStencil withBoundsTest(BoundsTest changed) {
        return new DepthStencil(changed, stencilTest, depthTest, unrestricted, orderedAccess);
    }

    public DepthStencil withStencilTest(StencilTest changed) {
        return new DepthStencil(boundsTest, changed, depthTest, unrestricted, orderedAccess);
    }

    public DepthStencil withDepthTest(DepthTest changed) {
        return new DepthStencil(boundsTest, stencilTest, changed, unrestricted, orderedAccess);
    }
}
