package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK11.*;
import static org.lwjgl.vulkan.VK11.VK_SAMPLER_YCBCR_MODEL_CONVERSION_RGB_IDENTITY;
import static org.lwjgl.vulkan.VK11.VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709;
import static org.lwjgl.vulkan.VK11.VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_IDENTITY;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.YcbcrPlanes;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Builds a sample through a Y′CbCr conversion. Each picture is filtered by itself, as in Vulkan's "Implicit
 * Reconstruction".
 */
record YcbcrSampling(
        Builder b, ImageOperation operation, View view, ViewState state, SamplerState sampler, YcbcrConversion ycbcr) {
    private static final int CR = 0;
    private static final int LUMA = 1;
    private static final int CB = 2;

    /** The shares of red and of blue in luma: for BT.709, BT.601 and BT.2020, in the order of Vulkan's models. */
    private static final double[][] PRIMARIES = {{0.2126, 0.0722}, {0.299, 0.114}, {0.2627, 0.0593}};

    Value[] results() {
        Format format = ycbcr.format();
        YcbcrPlanes planes = format.ycbcr();
        Value[] texel = planes == null ? new Sampling(b, operation, view, state, sampler).results() : assembled(planes);
        if (ycbcr.model() == VK_SAMPLER_YCBCR_MODEL_CONVERSION_RGB_IDENTITY || format.isInteger()) {
            return texel;
        }
        Value[] depths = new Value[4];
        for (int i = 0; i < depths.length; i++) {
            depths[i] = b.i32(format.bits(planes == null ? i : 0));
        }
        for (int i = CR; i <= CB; i++) {
            texel[i] = expanded(texel[i], i == LUMA, Math.max((int) state.component(b, depths, i).immediate, 1));
        }
        return ycbcr.model() == VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_IDENTITY ? texel : rgb(texel);
    }

    private Value[] assembled(YcbcrPlanes planes) {
        Value[] texel = {b.f32(0), b.f32(0), b.f32(0), b.f32(1)};
        for (int picture = 0; picture < planes.count(); picture++) {
            Value[] channels = sample(planes, picture);
            for (int i = CR; i <= CB; i++) {
                int source = planes.find(picture, i);
                texel[i] = source < 0 ? texel[i] : channels[source];
            }
        }
        return state.swizzle(b, texel);
    }

    private Value[] sample(YcbcrPlanes planes, int picture) {
        Value address = b.add(operation.get(b, Argument.VIEW), picture * ViewRecord.INNER_BYTES);
        View own = new View(b, address, operation.space());
        own.watch = view.watch;
        Value[] at = operation.vector(b, Argument.S, operation.shape().coordinates);
        for (int axis = 0; axis < at.length; axis++) {
            at[axis] = planes.isHalved(picture, axis) ? inChroma(at[axis], axis) : at[axis];
        }
        SamplerState filter = planes.isHalved(picture, 0) ? sampler.withFilter(ycbcr.linearChroma()) : sampler;
        return new Sampling(b, operation, own, ViewState.plain(planes.format(picture)), filter, at).results();
    }

    /**
     * Moves a coordinate into a chroma picture. A cosited sample lies half a texel of luma before the middle of its
     * pair.
     */
    private Value inChroma(Value coordinate, int axis) {
        float shift = (axis == 0 ? ycbcr.cositedX() : ycbcr.cositedY()) ? 0.5f : 0;
        if (sampler.isUnnormalized()) {
            return b.mul(b.add(coordinate, shift), 0.5);
        }
        Value size = b.convert(Type.F32, view.size(b.i32(0), axis));
        return shift == 0 ? coordinate : b.add(coordinate, b.div(b.f32(shift), size));
    }

    /**
     * Applies Vulkan's "Sampler Y′CbCr Range Expansion", after which luma goes from 0 to 1, and chroma from -0.5 to
     * 0.5.
     */
    private Value expanded(Value stored, boolean luma, int bits) {
        double largest = Math.scalb(1.0, bits) - 1;
        double unit = Math.scalb(1.0, bits - 8);
        double zero = (luma ? (ycbcr.narrow() ? 16 : 0) : 128) * unit;
        double span = ycbcr.narrow() ? (luma ? 219 : 224) * unit : largest;
        return b.fma(stored, b.number(Type.F32, largest / span), b.number(Type.F32, -zero / span));
    }

    private Value[] rgb(Value[] texel) {
        double[] shares = PRIMARIES[ycbcr.model() - VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709];
        double green = 1 - shares[0] - shares[1];
        double fromCr = 2 * (1 - shares[0]);
        double fromCb = 2 * (1 - shares[1]);
        Value lessRed = plus(texel[LUMA], texel[CR], -fromCr * shares[0] / green);
        return new Value[] {
            plus(texel[LUMA], texel[CR], fromCr),
            plus(lessRed, texel[CB], -fromCb * shares[1] / green),
            plus(texel[LUMA], texel[CB], fromCb),
            texel[3]
        };
    }

    private Value plus(Value sum, Value chroma, double factor) {
        return b.fma(chroma, b.number(Type.F32, factor), sum);
    }
}
