package org.bromo.pipeline.sampling;

import static org.bromo.pipeline.sampling.Axis.MAGIC;
import static org.bromo.pipeline.sampling.Axis.MAGIC_BITS;
import static org.bromo.pipeline.sampling.Axis.ONE;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Computes the level of detail by Vulkan's "Scale Factor Operation", with the true lengths of derivatives. Levels are
 * in 256ths.
 */
final class LevelOfDetail {
    private static final int INFINITY = 0x7f800000;
    private static final int MANTISSA = 23;

    /** A cubic through log2(1 + f) at both ends of an octave, and within 0.001 of it between them. */
    private static final double[] LOG2 = {1.42086, -0.57725, 0.15639};

    private final Builder b;

    /** The first level's size along each axis, as floats. */
    private final Value[] size;

    /**
     * A pixel's footprint in the image, for "Texel Anisotropic Filtering". Probes are spread along its longer axis.
     *
     * @param squaredScale the squared scale factor of each probe, as the bits of a float
     * @param probes the number of probes, as a float
     * @param axis the longer axis, in normalised coordinates
     */
    record Footprint(Value squaredScale, Value probes, Value[] axis) {}

    LevelOfDetail(Builder b, View view, int axes) {
        this.b = b;
        size = new Value[axes];
        for (int axis = 0; axis < axes; axis++) {
            size[axis] = b.convert(Type.F32, view.size(b.i32(0), axis));
        }
    }

    /** Converts a level of detail to 256ths. */
    static Value fixed(Builder b, Value lod) {
        Value limited = b.clamp(lod, b.f32(-SamplerRecord.LOD_LIMIT), b.f32(SamplerRecord.LOD_LIMIT));
        return b.add(b.rawBits(b.fma(limited, b.f32(ONE), b.f32(MAGIC))), -MAGIC_BITS);
    }

    /** Returns coarse derivatives, which are the differences from each quad's first lane to another. */
    static Value[] difference(Builder b, Value[] vector, int evenLanes, int oddLanes) {
        Value[] change = new Value[vector.length];
        for (int i = 0; i < vector.length; i++) {
            Value other = b.quadSwizzle(vector[i], evenLanes, oddLanes, evenLanes, oddLanes);
            change[i] = b.sub(other, b.quadSwizzle(vector[i], 0, 0, 0, 0));
        }
        return change;
    }

    /** The bits of the larger squared length. Even lanes measure along x and odd ones along y, for half the work. */
    Value squaredScale(Value[] coordinates) {
        Value own = squaredLength(difference(b, coordinates, 1, 2));
        return b.max(own, b.quadSwizzle(own, 1, 0, 3, 2));
    }

    Value squaredScale(Value[] alongX, Value[] alongY) {
        return b.max(squaredLength(alongX), squaredLength(alongY));
    }

    /** Finds the footprint. Probes never lie closer than a texel of the first level, so a magnified image takes one. */
    Footprint anisotropic(Value[] alongX, Value[] alongY, Value maxAnisotropy) {
        Value x = squaredLength(alongX);
        Value y = squaredLength(alongY);
        Value longer = b.fromBits(b.max(x, y));
        Value shorter = b.fromBits(b.max(b.min(x, y), b.rawBits(b.f32(1))));
        Value squaredRatio = b.clamp(b.div(longer, shorter), b.f32(1), b.mul(maxAnisotropy, maxAnisotropy));
        // This rounds up, but leaves a little slack so that noise in the derivatives adds no probe.
        Value probes = b.add(b.add(b.add(b.sqrt(squaredRatio), 0.49), MAGIC), -MAGIC);
        Value[] axis = new Value[size.length];
        for (int i = 0; i < axis.length; i++) {
            axis[i] = b.select(b.lt(x, y), alongY[i], alongX[i]);
        }
        return new Footprint(b.rawBits(b.div(longer, squaredRatio)), probes, axis);
    }

    /**
     * Returns the level of detail, which is half the binary logarithm of the squared scale.
     *
     * @param precise whether the result must be right between multiples of half a level, which choosing the nearest
     *     level does not need
     */
    Value fromSquaredScale(Value bits, boolean precise) {
        int octave = ONE / 2;
        if (!precise) {
            return b.add(b.shr(bits, MANTISSA + 1 - Axis.FRACTION_BITS), -127 * octave);
        }
        Value fraction = b.convert(Type.F32, b.and(bits, (1 << MANTISSA) - 1));
        Value sum = b.f32((float) (LOG2[2] * octave * 0x1p-69));
        sum = b.fma(sum, fraction, b.f32((float) (LOG2[1] * octave * 0x1p-46)));
        sum = b.fma(sum, fraction, b.f32((float) (LOG2[0] * octave * 0x1p-23)));
        Value part = b.rawBits(b.fma(sum, fraction, b.f32(MAGIC)));
        return b.add(b.add(b.mul(b.shr(bits, MANTISSA), octave), part), -MAGIC_BITS - 127 * octave);
    }

    /** Returns a derivative's squared length in texels, as the bits of a float. A NaN counts as infinity. */
    private Value squaredLength(Value[] derivative) {
        Value first = b.mul(derivative[0], size[0]);
        Value sum = b.mul(first, first);
        for (int i = 1; i < size.length; i++) {
            Value texels = b.mul(derivative[i], size[i]);
            sum = b.fma(texels, texels, sum);
        }
        return b.umin(b.rawBits(sum), b.i32(INFINITY));
    }
}
