package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK12.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.sampling.ImageType.Shape;

/**
 * The specification's chapter on sampling, in doubles and with no regard for speed. As it allows, the coordinates of a
 * linear filter snap to 256ths of a texel.
 *
 * @param reference the reference of a depth comparison, or NaN
 */
record SamplerModel(Texture texture, int[] offset, double reference) {
    /** For each face, the axes and signs of sc, tc and the major axis, as in the specification's table. */
    private static final int[][] FACES = {{-3, -2, 1}, {3, -2, -1}, {1, 3, 2}, {1, -3, -2}, {1, -2, 3}, {-1, -2, -3}};

    private record Weighted(double weight, double value) {}

    double sample(double[] at, double lod, int component) {
        SamplerRecord sampler = texture.sampler;
        double lambda = Math.clamp(lod + sampler.mipLodBias, sampler.minLod, sampler.maxLod);
        boolean linear = (lambda <= 0 ? sampler.magFilter : sampler.minFilter) == VK_FILTER_LINEAR;
        double level = Math.clamp(lambda, 0, texture.levels.size() - 1);
        if (sampler.mipmapMode == VK_SAMPLER_MIPMAP_MODE_NEAREST) {
            level = Math.ceil(level + 0.5) - 1;
        }
        return reduce(List.of(
                new Weighted(1 - level % 1, reduce(taps(at, (int) level, linear, component))),
                new Weighted(level % 1, reduce(taps(at, (int) Math.ceil(level), linear, component)))));
    }

    double gather(double[] at, int component, int index) {
        return taps(at, 0, true, component).get(new int[] {2, 3, 1, 0}[index]).value;
    }

    /** The face, and then s and t on it. */
    static double[] onCube(double[] direction) {
        int best = 0;
        for (int face = 0; face < FACES.length; face++) {
            best = along(direction, FACES[face][2]) >= along(direction, FACES[best][2]) ? face : best;
        }
        double major = along(direction, FACES[best][2]);
        return new double[] {
            best, along(direction, FACES[best][0]) / major / 2 + 0.5, along(direction, FACES[best][1]) / major / 2 + 0.5
        };
    }

    static double[] direction(int face, double s, double t) {
        double[] local = {2 * s - 1, 2 * t - 1, 1};
        double[] direction = new double[3];
        for (int i = 0; i < 3; i++) {
            direction[Math.abs(FACES[face][i]) - 1] = local[i] * Math.signum(FACES[face][i]);
        }
        return direction;
    }

    private static double along(double[] direction, int axis) {
        return direction[Math.abs(axis) - 1] * Math.signum(axis);
    }

    private double reduce(List<Weighted> values) {
        var used = values.stream().filter(v -> v.weight > 0).mapToDouble(Weighted::value);
        return switch (texture.sampler.reductionMode) {
            case VK_SAMPLER_REDUCTION_MODE_MIN -> used.min().orElseThrow();
            case VK_SAMPLER_REDUCTION_MODE_MAX -> used.max().orElseThrow();
            default -> values.stream().mapToDouble(v -> v.weight * v.value).sum();
        };
    }

    private List<Weighted> taps(double[] given, int level, boolean linear, int component) {
        Shape shape = texture.type.shape();
        Surface surface = texture.levels.get(level);
        int[] size = {surface.width(), surface.height(), surface.layers()};
        int stride = shape == Shape.CUBE ? 6 : 1;
        int layer = texture.type.arrayed()
                ? stride * (int) Math.clamp(Math.rint(given[shape.coordinates]), 0, size[2] / stride - 1)
                : 0;
        double[] cube = onCube(given);
        double[] at = shape == Shape.CUBE ? new double[] {cube[1], cube[2]} : given;
        List<Weighted> taps = new ArrayList<>();
        for (int tap = 0; tap < (linear ? 1 << shape.axes : 1); tap++) {
            int[] index = {0, 0, layer};
            double weight = 1;
            for (int axis = 0; axis < shape.axes; axis++) {
                double u = at[axis] * (texture.sampler.unnormalizedCoordinates ? 1 : size[axis]) + offset[axis];
                u = linear ? Math.rint(u * 256) / 256 - 0.5 : Math.floor(u);
                index[axis] = (int) Math.floor(u) + (tap >> axis & 1);
                weight *= 1 - Math.abs(u - index[axis]);
            }
            boolean seamless = shape == Shape.CUBE && !texture.sampler.nonSeamlessCubeMap;
            index[2] += shape == Shape.CUBE && !seamless ? (int) cube[0] : 0;
            double value = seamless
                    ? onFace(level, index, (int) cube[0], linear, component)
                    : wrapped(level, index, size, component);
            taps.add(new Weighted(weight, value));
        }
        return taps;
    }

    private double onFace(int level, int[] index, int face, boolean linear, int component) {
        int size = texture.levels.get(level).width();
        int x = Math.clamp(index[0], 0, size - 1);
        int y = Math.clamp(index[1], 0, size - 1);
        if (!linear) {
            return texel(level, new int[] {x, y, index[2] + face}, false, component);
        }
        if (x != index[0] && y != index[1]) {
            return (onFace(level, new int[] {x, y, index[2]}, face, true, component)
                            + onFace(level, new int[] {index[0], y, index[2]}, face, true, component)
                            + onFace(level, new int[] {x, index[1], index[2]}, face, true, component))
                    / 3;
        }
        double[] real = onCube(direction(face, (index[0] + 0.5) / size, (index[1] + 0.5) / size));
        int[] place = {(int) (real[1] * size), (int) (real[2] * size), index[2] + (int) real[0]};
        return texel(level, place, false, component);
    }

    private double wrapped(int level, int[] index, int[] size, int component) {
        SamplerRecord sampler = texture.sampler;
        int[] modes = {sampler.addressModeU, sampler.addressModeV, sampler.addressModeW};
        boolean border = false;
        for (int axis = 0; axis < texture.type.shape().axes; axis++) {
            int i = index[axis];
            int n = size[axis];
            index[axis] = switch (modes[axis]) {
                case VK_SAMPLER_ADDRESS_MODE_REPEAT -> Math.floorMod(i, n);
                case VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT -> n - 1 - mirror(Math.floorMod(i, 2 * n) - n);
                case VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE -> Math.clamp(i, 0, n - 1);
                case VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE -> Math.clamp(mirror(i), 0, n - 1);
                default -> i;
            };
            border |= index[axis] < 0 || index[axis] >= n;
        }
        return texel(level, index, border, component);
    }

    private static int mirror(int n) {
        return n >= 0 ? n : -(1 + n);
    }

    private double texel(int level, int[] index, boolean border, int component) {
        int source = texture.swizzle[component];
        if (source == VK_COMPONENT_SWIZZLE_ZERO || source == VK_COMPONENT_SWIZZLE_ONE) {
            return source - VK_COMPONENT_SWIZZLE_ZERO;
        }
        int channel = source == VK_COMPONENT_SWIZZLE_IDENTITY ? component : source - VK_COMPONENT_SWIZZLE_R;
        double value;
        if (!border) {
            value = texture.texel(level, index[0], index[1], index[2], channel);
        } else if (texture.model.width(channel) == 0) {
            value = channel / 3;
        } else if (texture.sampler.borderColor > VK_BORDER_COLOR_INT_OPAQUE_WHITE) {
            value = Math.clamp(Float.intBitsToFloat(texture.sampler.customBorderColor[channel]), 0, 1);
        } else {
            value = new int[][] {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}}[texture.sampler.borderColor / 2][channel];
        }
        if (Double.isNaN(reference)) {
            return value;
        }
        // VkCompareOp has one bit each for less, equal and greater.
        return texture.sampler.compareOp >> (1 + (int) Math.signum(Math.clamp(reference, 0, 1) - value)) & 1;
    }
}
