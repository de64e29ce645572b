package org.bromo.pipeline.sampling;

import static org.bromo.pipeline.format.Format.*;
import static org.bromo.pipeline.format.Lanewise.bits;
import static org.bromo.pipeline.format.Lanewise.real;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Lanewise;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImagesTest {
    private static List<Value> floats(Builder b, Value[] in) {
        return Stream.of(in).map(b::fromBits).toList();
    }

    private static int[] column(double... values) {
        return DoubleStream.of(values).mapToInt(Lanewise::bits).toArray();
    }

    @ParameterizedTest
    @EnumSource
    void theLevelOfDetailFollowsTheLongerDerivative(Shape shape) {
        Random random = new Random(5);
        int[] size = {64, shape == Shape.LINE ? 1 : shape == Shape.CUBE ? 64 : 20, 6};
        double[][] points = new double[256][];
        for (int quad = 0; quad < points.length; quad += 4) {
            double[] corner = SamplerModel.direction(quad / 4 % 6, random.nextDouble(0.2, 0.8), 0.7);
            for (int lane = 0; lane < 4; lane++) {
                points[quad + lane] = DoubleStream.of(corner)
                        .map(x -> x + random.nextGaussian() / 1024)
                        .toArray();
            }
        }
        int[][] columns = new int[shape.coordinates][];
        Arrays.setAll(
                columns,
                i -> Stream.of(points).mapToInt(point -> bits(point[i])).toArray());
        try (Texture texture = new Texture(shape, false, R8_UNORM, size[0], size[1], size[2], 4)) {
            texture.sampler.mipLodBias = 5;
            texture.sampler.mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
            int[][] lods = Lanewise.run(
                    (b, in) -> texture.images(b).queryLod(b.i64(texture.samplerAddress()), floats(b, in)), columns);
            for (int lane = 0; lane < points.length; lane++) {
                int quad = lane & -4;
                double alongX = texels(shape, size, points[quad], points[quad + 1]);
                double alongY = texels(shape, size, points[quad], points[quad + 2]);
                double expected = Math.log(Math.max(alongX, alongY)) / Math.log(2) + 5;
                assertEquals(expected, real(lods[1][lane]), 0.01);
                assertEquals(Math.clamp(expected, 0, 3), real(lods[0][lane]), 0.01);
            }
        }
    }

    @Test
    void noInstructionReadsBelowAViewsMinimumLevel() {
        try (Texture texture = new Texture(Shape.PLANE, false, R8_UNORM, 8, 8, 1, 4)) {
            texture.sampler.minFilter = VK_FILTER_LINEAR;
            int[][] results = Lanewise.run(
                    (b, in) -> {
                        Images images = texture.images(b);
                        ViewRecord.writeMinLevel(texture.view, 2);
                        ImageOperands sample = new ImageOperands(List.of(b.f32(0.25f), b.f32(0.25f)));
                        sample.lod = b.convert(Type.F32, in[0]);
                        ImageOperands fetch = new ImageOperands(List.of(b.i32(0), b.i32(0)));
                        fetch.lod = in[0];
                        return List.of(
                                images.sample(b.i64(texture.samplerAddress()), sample)
                                        .getFirst(),
                                images.fetch(fetch).getFirst());
                    },
                    new int[] {0, 1, 2, 3});
            for (int level = 0; level < 4; level++) {
                double texel = texture.texel(Math.max(level, 2), 0, 0, 0, 0);
                assertEquals(texel, real(results[0][level]), 1e-6);
                assertEquals(level < 2 ? 0 : texel, real(results[1][level]), 1e-6);
            }
        }
    }

    private static double texels(Shape shape, int[] size, double[] from, double[] to) {
        double sum = 0;
        for (int i = 0; i < shape.axes; i++) {
            double change = shape == Shape.CUBE
                    ? SamplerModel.onCube(to)[i + 1] - SamplerModel.onCube(from)[i + 1]
                    : to[i] - from[i];
            sum += Math.pow(change * size[i], 2);
        }
        return Math.sqrt(sum);
    }

    @ParameterizedTest
    @ValueSource(ints = {VK_SAMPLER_MIPMAP_MODE_NEAREST, VK_SAMPLER_MIPMAP_MODE_LINEAR})
    void quadsGradientsAndProjectionsChooseLevelsAlike(int mipmapMode) {
        try (Texture texture = new Texture(Shape.PLANE, false, R8_UNORM, 32, 32, 1, 6)) {
            texture.sampler.mipmapMode = mipmapMode;
            for (double lod : new double[] {-1, 0.45, 0.55, 2.25, 9}) {
                double step = Math.pow(2, lod) / 32;
                int[][] results = Lanewise.run(
                        (b, in) -> {
                            Value sampler = b.i64(texture.samplerAddress());
                            List<Value> at = floats(b, in);
                            ImageOperands projected =
                                    new ImageOperands(List.of(b.mul(at.get(0), 4), b.mul(at.get(1), 4), b.f32(4)));
                            projected.projective = true;
                            ImageOperands graded = new ImageOperands(at);
                            graded.gradientX = List.of(b.f32((float) (step * 0.6)), b.f32((float) (step * 0.8)));
                            graded.gradientY = List.of(b.f32(0), b.f32(0));
                            return Stream.of(new ImageOperands(at), projected, graded)
                                    .map(operands -> texture.images(b)
                                            .sample(sampler, operands)
                                            .getFirst())
                                    .toList();
                        },
                        column(0.3, 0.3, 0.3 + step, 0),
                        column(0.7, 0.7, 0.7, 0));
                double expected =
                        new SamplerModel(texture, new int[2], Double.NaN).sample(new double[] {0.3, 0.7, 0}, lod, 0);
                for (int[] result : results) {
                    assertEquals(expected, real(result[0]), 0.005);
                }
            }
        }
    }

    @Test
    void anAnisotropicSampleAveragesAlongTheLongerAxisInASharperLevel() {
        try (Texture texture = new Texture(Shape.PLANE, false, R8_UNORM, 16, 16, 1, 5)) {
            texture.sampler.maxAnisotropy = 4;
            int[][] result = Lanewise.run(
                    (b, in) -> {
                        ImageOperands operands = new ImageOperands(List.of(b.f32(4.5f / 16), b.f32(0.5f)));
                        operands.gradientX = List.of(b.f32(1f / 16), b.f32(0));
                        operands.gradientY = List.of(b.f32(0), b.fromBits(in[0]));
                        return texture.images(b).sample(b.i64(texture.samplerAddress()), operands);
                    },
                    column(4.0 / 16, 8.0 / 16, 0.5 / 16));
            double sharp = IntStream.range(6, 10)
                            .mapToDouble(y -> texture.texel(0, 4, y, 0, 0))
                            .sum()
                    / 4;
            double limited = IntStream.range(2, 6)
                            .mapToDouble(y -> texture.texel(1, 2, y, 0, 0))
                            .sum()
                    / 4;
            assertEquals(sharp, real(result[0][0]), 1e-6);
            assertEquals(limited, real(result[0][1]), 1e-6);
            assertEquals(texture.texel(0, 4, 8, 0, 0), real(result[0][2]), 1e-6);
        }
    }

    @Test
    void eachLaneFetchesFromItsOwnViewAndANullOneGivesZeros() {
        try (Texture first = new Texture(Shape.PLANE, true, R8G8_UINT, 9, 5, 2, 3);
                Texture second = new Texture(Shape.PLANE, true, R16_UINT, 4, 4, 2, 2)) {
            first.writeRecords();
            second.writeRecords();
            int[][] results = Lanewise.run(
                    (b, in) -> {
                        Value other = b.select(b.eq(in[0], b.i32(1)), b.i64(second.view), b.i64(0));
                        Images images =
                                new Images(b, first.type, b.select(b.eq(in[0], b.i32(0)), b.i64(first.view), other));
                        ImageOperands operands = new ImageOperands(List.of(in[1], b.i32(1), b.i32(1)));
                        operands.lod = in[2];
                        List<Value> all = new ArrayList<>(images.fetch(operands).subList(0, 1));
                        all.addAll(images.size(b.i32(1)));
                        all.add(images.levels());
                        return all;
                    },
                    new int[] {0, 1, 2, 0, 0, 0},
                    new int[] {3, 2, 0, 4, -1, 0},
                    new int[] {1, 0, 0, 1, 0, 3});
            int[] texels = {(int) first.texel(1, 3, 1, 1, 0), (int) second.texel(0, 2, 1, 1, 0), 0, 0, 0, 0};
            assertArrayEquals(texels, results[0]);
            assertArrayEquals(new int[] {4, 2, 0, 4, 4, 4}, results[1]);
            assertArrayEquals(new int[] {2, 2, 0, 2, 2, 2}, results[3]);
            assertArrayEquals(new int[] {3, 2, 0, 3, 3, 3}, results[4]);
        }
    }

    @Test
    void lanesOfOneQuadTakeTheLevelOfDetailFromTheirOwnViews() {
        try (Texture large = new Texture(Shape.PLANE, false, R8_UNORM, 64, 64, 1, 7);
                Texture medium = new Texture(Shape.PLANE, false, R8_UNORM, 32, 32, 1, 6);
                Texture small = new Texture(Shape.PLANE, false, R8_UNORM, 8, 8, 1, 4)) {
            List.of(large, medium, small).forEach(Texture::writeRecords);
            int[][] results = Lanewise.run(
                    (b, in) -> {
                        Value other = b.select(b.eq(in[2], b.i32(1)), b.i64(medium.view), b.i64(small.view));
                        Value view = b.select(b.eq(in[2], b.i32(0)), b.i64(large.view), other);
                        return new Images(b, large.type, view)
                                .sample(b.add(view, ViewRecord.BYTES), new ImageOperands(floats(b, in)));
                    },
                    column(0.1, 0.35, 0.1, 0.35),
                    column(0.1, 0.1, 0.1, 0.1),
                    new int[] {0, 1, 2, 1});
            assertArrayEquals(
                    column(
                            large.texel(4, 0, 0, 0, 0),
                            medium.texel(3, 1, 0, 0, 0),
                            small.texel(1, 0, 0, 0, 0),
                            medium.texel(3, 1, 0, 0, 0)),
                    results[0]);
        }
    }

    /** Few views are sampled one at a time, and many by their formats. */
    @ParameterizedTest
    @CsvSource({"3, 1", "3, 37", "20, 5", "200, 1"})
    void lanesWithManyViewsGetWhatEachViewAloneGives(int count, int run) {
        Random random = new Random(count + run);
        int lanes = 700;
        int[] s = IntStream.range(0, lanes)
                .map(_ -> Lanewise.bits(random.nextDouble() / 4))
                .toArray();
        int[] t = IntStream.range(0, lanes)
                .map(_ -> Lanewise.bits(random.nextDouble() / 4))
                .toArray();
        int[] low = new int[lanes];
        int[] high = new int[lanes];
        int[] expected = new int[lanes];
        int[] choices = random.ints(lanes, 0, count).toArray();
        List<Texture> textures = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Texture texture = new Texture(Shape.PLANE, false, i % 2 == 0 ? R8_UNORM : R16_UNORM, 8 + i % 23, 16, 1, 4);
            textures.add(texture);
            texture.writeRecords();
            int[] alone = sampleViews(
                    texture, s, t, filled(lanes, (int) texture.view), filled(lanes, (int) (texture.view >> 32)));
            for (int lane = 0; lane < lanes; lane++) {
                if (choices[lane / run] == i) {
                    low[lane] = (int) texture.view;
                    high[lane] = (int) (texture.view >> 32);
                    expected[lane] = alone[lane];
                }
            }
        }
        assertArrayEquals(expected, sampleViews(textures.getFirst(), s, t, low, high));
        assertTrue(IntStream.of(expected).distinct().count() > 20);
        textures.forEach(Texture::close);
    }

    private static int[] filled(int length, int value) {
        return IntStream.generate(() -> value).limit(length).toArray();
    }

    /** The columns are two coordinates, and the halves of each lane's view. */
    private static int[] sampleViews(Texture like, int[]... columns) {
        return Lanewise.run(
                (b, in) -> {
                    Value view = b.or(
                            b.convertUnsigned(Type.I64, in[2]), b.mul(b.convert(Type.I64, in[3]), b.i64(1L << 32)));
                    ImageOperands operands = new ImageOperands(List.of(b.fromBits(in[0]), b.fromBits(in[1])));
                    return new Images(b, like.type, view)
                            .sample(b.add(view, ViewRecord.BYTES), operands)
                            .subList(0, 1);
                },
                columns)[0];
    }

    @Test
    void writesAtomicsAndReadsMeetInOneSampleAndNeverLeaveTheView() {
        try (Texture texture = new Texture(Shape.PLANE, false, new ImageLayout(R32_UINT, 3, 3, 1, 1, 1, 4, false))) {
            Surface surface = texture.levels.getFirst();
            int[] expected = new int[(int) surface.bytes() / 4];
            Native.read(surface.address(), expected, 0, expected.length);
            expected[(int) (surface.address(2, 1, 0) - surface.address() + 3 * surface.samplePitch()) / 4] = 42;
            int[][] results = Lanewise.run(
                    (b, in) -> {
                        ImageOperands operands = new ImageOperands(List.of(in[0], b.i32(1)));
                        operands.sample = in[1];
                        Images images = texture.images(b);
                        images.write(operands, List.of(b.i32(40)));
                        Images.Pointer pointer = images.pointer(operands, 4);
                        b.atomic(Atomic.ADD, pointer.memory(), pointer.offset(), b.i32(2));
                        return List.of(images.read(operands).getFirst(), images.samples());
                    },
                    new int[] {2, 3, -1, 0},
                    new int[] {3, 0, 0, 4});
            assertArrayEquals(new int[][] {{42, 0, 0, 0}, {4, 4, 4, 4}}, results);
            int[] after = new int[expected.length];
            Native.read(surface.address(), after, 0, after.length);
            assertArrayEquals(expected, after);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void theSignOfANanCoordinateNeverShows(int addressMode) {
        try (Texture texture = new Texture(Shape.PLANE, false, R8G8B8A8_UNORM, 8, 8, 1, 4)) {
            texture.sampler.addressModeU = addressMode;
            texture.sampler.magFilter = VK_FILTER_LINEAR;
            texture.sampler.minFilter = VK_FILTER_LINEAR;
            int[] nans = IntStream.range(0, 8)
                    .map(lane -> lane < 4 ? 0x7fc00000 : 0xffc00000)
                    .toArray();
            int[][] results = Lanewise.run(
                    (b, in) ->
                            texture.images(b).sample(b.i64(texture.samplerAddress()), new ImageOperands(floats(b, in))),
                    nans,
                    new int[8]);
            assertEquals(results[0][0], results[0][4]);
            assertTrue(real(results[0][0]) >= 0 && real(results[0][0]) <= 1);
        }
    }
}
