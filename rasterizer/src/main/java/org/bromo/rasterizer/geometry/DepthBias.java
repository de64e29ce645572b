package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.EXTDepthBiasControl.VK_DEPTH_BIAS_REPRESENTATION_FLOAT_EXT;
import static org.lwjgl.vulkan.EXTDepthBiasControl.VK_DEPTH_BIAS_REPRESENTATION_LEAST_REPRESENTABLE_VALUE_FORMAT_EXT;

import org.bromo.pipeline.format.Surface;
import org.bromo.rasterizer.state.Rasterization;
import org.jspecify.annotations.Nullable;

/** Computes the offset of a polygon's depths (Vulkan, "Depth Bias Computation"). */
final class DepthBias {
    private static final int FLOAT_PRECISION = 24;

    private final Rasterization.Bias factors;

    /** The unit that the constant factor multiplies, or 0 if the unit follows the polygon's floating-point depths. */
    private final double unit;

    private DepthBias(Rasterization.Bias factors, int bits) {
        this.factors = factors;
        int precision = Math.min(bits, FLOAT_PRECISION);
        if (factors.representation() == VK_DEPTH_BIAS_REPRESENTATION_FLOAT_EXT) {
            unit = 1;
        } else if (bits == 32
                && factors.representation() == VK_DEPTH_BIAS_REPRESENTATION_LEAST_REPRESENTABLE_VALUE_FORMAT_EXT) {
            unit = 0;
        } else if (factors.exact() || precision == FLOAT_PRECISION) {
            unit = 1.0 / (1 << precision);
        } else {
            unit = 1.0 / ((1 << precision) - 1);
        }
    }

    static @Nullable DepthBias of(Rasterization.@Nullable Bias factors, @Nullable Surface depth) {
        return factors == null
                ? null
                : new DepthBias(factors, depth == null ? 32 : depth.format().bits(0));
    }

    /** Returns the offset for a triangle with these slopes of depth, and these depths at its corners. */
    double offset(double slopeX, double slopeY, double a, double b, double c) {
        float deepest = (float) Math.max(Math.abs(a), Math.max(Math.abs(b), Math.abs(c)));
        double offset = Math.max(Math.abs(slopeX), Math.abs(slopeY)) * factors.slope()
                + (unit != 0 ? unit : Math.ulp(deepest)) * factors.constant();
        float clamp = factors.clamp();
        return clamp > 0 ? Math.min(offset, clamp) : clamp < 0 ? Math.max(offset, clamp) : offset;
    }
}
