package org.bromo.pipeline.sampling;

import static org.bromo.pipeline.format.Format.*;
import static org.bromo.pipeline.format.Lanewise.bits;
import static org.bromo.pipeline.format.Lanewise.real;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.EXTCustomBorderColor.VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Lanewise;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares random views, samplers and instructions against {@link SamplerModel}. */
class SamplingTest {
    private static final int LANES = 100;
    private static final Format[] FORMATS = {
        R8G8B8A8_UNORM,
        B8G8R8A8_UNORM,
        R8_UNORM,
        R8G8_UNORM,
        R8G8B8_UNORM,
        R8G8B8A8_SRGB,
        R5G6B5_UNORM_PACK16,
        R16G16_SFLOAT,
        R16G16B16A16_SNORM,
        R8G8_SINT,
        D16_UNORM
    };

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("bromo.seeds", 300));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void samplesAndGathersAgreeWithTheSpecification(int seed) {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        try (Texture texture = texture(random)) {
            Shape shape = texture.type.shape();
            boolean moved = shape != Shape.CUBE && !texture.sampler.unnormalizedCoordinates && random.nextInt(3) == 0;
            boolean integerCube = shape == Shape.CUBE && texture.format.isInteger();
            boolean gathers = shape.axes == 2 && !integerCube && random.nextInt(4) == 0;
            boolean compares = texture.format.hasDepth();
            int component = compares ? 0 : random.nextInt(4);
            int[] offset = moved ? random.ints(3, -32, 32).toArray() : new int[3];
            int[][] lanes = new int[6][LANES];
            for (int lane = 0; lane < LANES; lane++) {
                double[] at = coordinates(texture, random);
                for (int i = 0; i < at.length; i++) {
                    lanes[i][lane] = bits(at[i]);
                }
                lanes[4][lane] = bits(random.nextInt(-8, 24) / 4.0);
                lanes[5][lane] = bits(compares ? random.nextDouble(-0.1, 1.1) : Double.NaN);
            }

            int[][] results = Lanewise.run(
                    (b, in) -> {
                        List<Value> floats = Stream.of(in).map(b::fromBits).toList();
                        ImageOperands operands = new ImageOperands(floats.subList(0, texture.type.coordinates()));
                        operands.lod = gathers ? null : floats.get(4);
                        operands.reference = compares ? floats.get(5) : null;
                        operands.offset =
                                moved ? IntStream.of(offset).mapToObj(b::i32).toList() : List.of();
                        Value sampler = b.i64(texture.samplerAddress());
                        return gathers
                                ? texture.images(b).gather(sampler, operands, component)
                                : texture.images(b).sample(sampler, operands);
                    },
                    lanes);

            for (int lane = 0; lane < LANES; lane++) {
                int row = lane;
                double[] at = Stream.of(lanes)
                        .mapToDouble(column -> real(column[row]))
                        .toArray();
                SamplerModel model = new SamplerModel(texture, offset, at[5]);
                for (int i = 0; i < results.length; i++) {
                    double expected = gathers ? model.gather(at, component, i) : model.sample(at, at[4], i);
                    double got = texture.format.isInteger() ? results[i][lane] : real(results[i][lane]);
                    assertEquals(expected, got, 1e-6, () -> texture.type + " " + texture.format + Arrays.toString(at));
                }
            }
        }
    }

    /** Coordinates are multiples of 2^-11, so that floats hold every step exactly and both sides break ties alike. */
    private static double[] coordinates(Texture texture, Random random) {
        double[] at = random.ints(4, -5000, 7000).mapToDouble(i -> i / 2048.0).toArray();
        if (texture.type.shape() == Shape.CUBE) {
            double[] direction =
                    SamplerModel.direction(random.nextInt(6), random.nextInt(2049) / 2048.0, random.nextInt(65) / 64.0);
            Arrays.setAll(at, i -> i < 3 ? direction[i] * 4 : at[i]);
        }
        return at;
    }

    private static Texture texture(Random random) {
        Shape shape = Shape.values()[random.nextInt(4)];
        Format format = FORMATS[random.nextInt(FORMATS.length)];
        boolean arrayed = shape != Shape.VOLUME && random.nextBoolean();
        boolean powerOfTwo = random.nextBoolean();
        int[] size = IntStream.range(0, 3)
                .map(_ -> powerOfTwo ? 1 << random.nextInt(5) : random.nextInt(1, 20))
                .toArray();
        int height = shape == Shape.LINE ? 1 : size[shape == Shape.CUBE ? 0 : 1];
        int layers = shape == Shape.VOLUME ? size[2] : (arrayed ? 3 : 1) * (shape == Shape.CUBE ? 6 : 1);
        Texture texture = new Texture(shape, arrayed, format, size[0], height, layers, random.nextInt(1, 5));
        if (format.isColor() && random.nextInt(3) == 0) {
            Arrays.setAll(texture.swizzle, _ -> random.nextInt(7));
        }
        SamplerRecord sampler = texture.sampler;
        if (!format.isInteger()) {
            sampler.magFilter = Math.min(random.nextInt(4), 1);
            sampler.minFilter = Math.min(random.nextInt(4), 1);
            sampler.mipmapMode = random.nextInt(2);
            sampler.reductionMode = Math.max(random.nextInt(-5, 3), 0);
        }
        sampler.addressModeU = random.nextInt(5);
        sampler.addressModeV = random.nextInt(5);
        sampler.addressModeW = random.nextInt(5);
        sampler.borderColor = 2 * random.nextInt(3) + (format.isInteger() ? 1 : 0);
        if (format.numeric() == Numeric.UNORM && random.nextBoolean()) {
            sampler.borderColor = VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
            Arrays.setAll(sampler.customBorderColor, _ -> bits(random.nextInt(-2, 8) / 5.0));
        }
        sampler.nonSeamlessCubeMap = random.nextInt(4) == 0;
        sampler.compareOp = random.nextInt(8);
        if (random.nextInt(3) == 0) {
            sampler.mipLodBias = random.nextInt(-8, 8) / 4f;
            sampler.minLod = random.nextInt(-2, 4) / 4f;
            sampler.maxLod = sampler.minLod + random.nextInt(8) / 4f;
        } else if (shape == Shape.PLANE && random.nextInt(4) == 0) {
            sampler.unnormalizedCoordinates = true;
            sampler.maxLod = 0;
            sampler.addressModeU = random.nextInt(2, 4);
            sampler.addressModeV = random.nextInt(2, 4);
        }
        return texture;
    }
}
