package org.bromo.pipeline.sampling;

import static org.bromo.pipeline.format.Format.*;
import static org.bromo.pipeline.format.Lanewise.bits;
import static org.bromo.pipeline.format.Lanewise.real;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.VK11.*;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Lanewise;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.YcbcrPlanes;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YcbcrTest {
    private static final int WIDTH = 4;

    /** The channels of the texels in the first of two rows. Each plane's bytes begin its memory. */
    private static double[][] firstRow(YcbcrConversion conversion, int[] swizzle, String... planeBytes) {
        Format format = conversion.format();
        ImageLayout layout = new ImageLayout(format, WIDTH, 2, 1, 1, 1, 1, true);
        try (Texture texture = new Texture(Shape.PLANE, false, layout)) {
            List<Surface> pictures = new ArrayList<>();
            for (int i = 0; i < planeBytes.length; i++) {
                pictures.add(layout.surface(texture.levels.getFirst().address(), VK_IMAGE_ASPECT_PLANE_0_BIT << i, 0));
                byte[] bytes = HexFormat.of().parseHex(planeBytes[i]);
                Native.write(bytes, 0, pictures.getLast().address(), bytes.length);
            }
            texture.sampler.addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
            texture.sampler.addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
            YcbcrPlanes planes = format.ycbcr();
            int[][] channels = Lanewise.run(
                    (b, in) -> {
                        Images images = texture.images(b);
                        boolean shared = planes != null && planes.interleaved();
                        ViewRecord.writePictures(
                                texture.view, shared ? planes.pictures(pictures.getFirst()) : pictures, swizzle);
                        conversion.write(texture.view);
                        ImageOperands operands = new ImageOperands(List.of(b.fromBits(in[0]), b.f32(0.25f)));
                        return images.sample(b.i64(texture.samplerAddress()), operands);
                    },
                    IntStream.range(0, WIDTH).map(x -> bits((x + 0.5) / WIDTH)).toArray());
            return Stream.of(channels)
                    .map(row ->
                            IntStream.of(row).mapToDouble(v -> real(v) * 255).toArray())
                    .toArray(double[][]::new);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "G8B8G8R8_422_UNORM, 010a0214031e0428",
        "B8G8R8G8_422_UNORM, 0a0114021e032804",
        "G8_B8R8_2PLANE_420_UNORM, 01020304 0a141e28",
        "G8_B8_R8_3PLANE_422_UNORM, 01020304 0a1e 1428",
        "G8_B8R8_2PLANE_444_UNORM, 01020304 0a140a141e281e28",
        "G16_B16R16_2PLANE_422_UNORM, 0101020203030404 0a0a14141e1e2828",
        "B12X4G12X4R12X4G12X4_422_UNORM_4PACK16, 0a0a0101141402021e1e030328280404"
    })
    void eachLayoutGivesTheSameChannels(Format format, String planes) {
        double[][] row = firstRow(YcbcrConversion.identity(format), new int[0], planes.split(" "));
        assertArrayEquals(new double[] {20, 20, 40, 40}, row[0], 0.07);
        assertArrayEquals(new double[] {1, 2, 3, 4}, row[1], 0.07);
        assertArrayEquals(new double[] {10, 10, 30, 30}, row[2], 0.07);
        assertArrayEquals(new double[] {255, 255, 255, 255}, row[3]);
    }

    @ParameterizedTest
    @CsvSource({"true, 60, 100", "false, 40, 80"})
    void linearChromaLiesWhereItsOffsetSays(boolean cosited, double second, double third) {
        var conversion = new YcbcrConversion(G8_B8_R8_3PLANE_420_UNORM, 0, false, cosited, false, true);
        double[][] row = firstRow(conversion, new int[0], "00000000", "0000", "1464");
        assertArrayEquals(new double[] {20, second, third, 100}, row[0], 0.01);
    }

    /** Y′, Cb and Cr of the red, green and blue colour bars, rounded to 8 bits. */
    @ParameterizedTest
    @CsvSource({
        "3, true, 51912910 5a36f080 f0226e80",
        "2, true, 3fad2010 662af080 f01a7680",
        "4, true, 4aa41d10 612ff080 f0197780",
        "3, false, 4c961d00 552cff80 ff156b80"
    })
    void colourBarsBecomeThePrimaries(int model, boolean narrow, String planes) {
        var conversion = new YcbcrConversion(G8_B8_R8_3PLANE_444_UNORM, model, narrow, false, false, false);
        double[][] row = firstRow(conversion, new int[0], planes.split(" "));
        for (int channel = 0; channel < 3; channel++) {
            double[] expected = new double[WIDTH];
            expected[channel] = 255;
            assertArrayEquals(expected, row[channel], 1.5);
        }
    }

    @Test
    void anOrdinaryFormatIsSwizzledBeforeItsRangeIsExpanded() {
        int model = VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_IDENTITY;
        var conversion = new YcbcrConversion(R8G8B8A8_UNORM, model, true, false, false, false);
        int[] swizzle = {VK_COMPONENT_SWIZZLE_B, VK_COMPONENT_SWIZZLE_G, VK_COMPONENT_SWIZZLE_R};
        double[][] row = firstRow(conversion, swizzle, "10ebf007");
        assertArrayEquals(
                new double[] {127.5, 255, -127.5, 7},
                Stream.of(row).mapToDouble(c -> c[0]).toArray(),
                0.01);
    }
}
