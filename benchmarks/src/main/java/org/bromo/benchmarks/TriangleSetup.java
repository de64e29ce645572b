package org.bromo.benchmarks;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.pipeline.format.Format;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Measures the time for a small triangle of an indexed mesh, from its vertices to its pixels or until it is culled. */
public class TriangleSetup extends Drawing {
    private static final int COLUMNS = 200;

    /** The length of a triangle's shorter sides. */
    @Param({"0.7", "2.1", "5.1"})
    public double pixels;

    @Param({"false", "true"})
    public boolean culled;

    @Setup
    public void prepare() {
        int cullMode = culled ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT;
        prepare(Format.R8G8B8A8_UNORM, new Grid(COLUMNS, pixels), cullMode, "vec4(uv, 0, 1)", REPLACE);
    }

    @Benchmark
    @OperationsPerInvocation(2 * COLUMNS * COLUMNS)
    public void triangle() {
        render();
    }
}
