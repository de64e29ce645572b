package org.bromo.benchmarks;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.pipeline.format.Format;
import org.bromo.rasterizer.state.Blend;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Measures the time for a pixel of a gradient, written or blended over the old one. */
public class Blending extends Drawing {
    @Param({"R8G8B8A8_UNORM", "R8G8B8A8_SRGB", "R16G16B16A16_SFLOAT"})
    public Format format = Format.R8G8B8A8_UNORM;

    @Param({"false", "true"})
    public boolean blended;

    @Setup
    public void prepare() {
        int rest = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
        Blend.Attachment over = new Blend.Attachment(
                blended,
                VK_BLEND_FACTOR_SRC_ALPHA,
                rest,
                VK_BLEND_OP_ADD,
                VK_BLEND_FACTOR_ONE,
                rest,
                VK_BLEND_OP_ADD,
                15);
        prepare(format, Grid.WHOLE, VK_CULL_MODE_NONE, "vec4(uv, 1 - uv)", over);
    }

    @Benchmark
    @OperationsPerInvocation(PIXELS)
    public void pixel() {
        render();
    }
}
