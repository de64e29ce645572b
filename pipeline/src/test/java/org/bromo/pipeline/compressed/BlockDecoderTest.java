package org.bromo.pipeline.compressed;

import static org.bromo.pipeline.format.Format.*;
import static org.bromo.pipeline.format.Lanewise.bits;
import static org.bromo.pipeline.format.Lanewise.real;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Lanewise;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.ImageType;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.sampling.ViewRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockDecoderTest {
    /** The four channels of each texel of a square of blocks, row by row. */
    private static int[][] decode(Format format, int blocksAcross, byte[] blocks) {
        int width = blocksAcross * format.blockWidth();
        int height = blocksAcross * format.blockHeight();
        long view = Native.allocate(ViewRecord.BYTES + blocks.length);
        Native.write(blocks, 0, view + ViewRecord.BYTES, blocks.length);
        ViewRecord.writeImage(view, List.of(Surface.inBuffer(format, view + ViewRecord.BYTES, width, height, 1, 0, 0)));
        int[][] channels = Lanewise.run(
                (b, in) -> new Images(b, new ImageType(ImageType.Shape.PLANE, false, Type.F32), b.i64(view))
                        .fetch(new ImageOperands(List.of(in))),
                IntStream.range(0, width * height).map(i -> i % width).toArray(),
                IntStream.range(0, width * height).map(i -> i / width).toArray());
        Native.free(view);
        return channels;
    }

    /** The first texels of one channel of a block, times a scale. */
    private static void expect(Format format, String block, int channel, int scale, double... expected) {
        int[] texels = decode(format, 1, HexFormat.of().parseHex(block))[channel];
        double[] got = IntStream.of(texels)
                .limit(expected.length)
                .mapToDouble(t -> real(t) * scale)
                .toArray();
        assertArrayEquals(expected, got, 0.02);
    }

    private static byte[] noise(int blocks) {
        byte[] bytes = new byte[16 * blocks];
        int seed = 1;
        for (int i = 0; i < bytes.length; i++) {
            seed = seed * 1664525 + 1013904223;
            bytes[i] = (byte) (seed >> 24);
        }
        return bytes;
    }

    /** The hashes are those of astcenc 4.2's half floats, with its two error colours made exact magenta. The mask on the block mode keeps about a tenth of the texels legal. */
    @ParameterizedTest
    @CsvSource({
        "ASTC_4x4_UNORM_BLOCK, 48, 0xfe73, -1344175000",
        "ASTC_5x4_UNORM_BLOCK, 48, 0xfef3, -999058135",
        "ASTC_6x6_UNORM_BLOCK, 40, 0xfff3, 1644388412",
        "ASTC_10x6_UNORM_BLOCK, 32, 0xffff, 4463098",
        "ASTC_12x12_UNORM_BLOCK, 32, 0xffff, 1765755445",
        "ASTC_12x12_UNORM_BLOCK, 16, 0xfffc, 397906102"
    })
    void randomAstcBlocksDecodeAsInArmsCodec(Format format, int across, int modeMask, int expected) {
        byte[] blocks = noise(across * across);
        for (int i = 0; i < blocks.length; i += 16) {
            blocks[i] &= (byte) modeMask;
            blocks[i + 1] &= (byte) (modeMask >> 8);
        }
        int[][] channels = decode(format, across, blocks);
        int hash = 1;
        for (int i = 0; i < 4 * channels[0].length; i++) {
            hash = hash * 31 + Float.floatToFloat16(real(channels[i % 4][i / 4]));
        }
        assertEquals(expected, hash);
    }

    @Test
    void anAstcBlockOfOneColourNeedsALegalExtentAndLowRange() {
        String color = "0040" + "0080" + "0000" + "00c0";
        expect(ASTC_8x5_UNORM_BLOCK, "fcfdffffffffffff" + color, 1, 1000, 500, 500);
        expect(ASTC_8x5_SRGB_BLOCK, "fcfdffffffffffff" + color, 1, 1000, 215.86, 215.86);
        expect(ASTC_8x5_SRGB_BLOCK, "fc0d000200000800" + color, 3, 255, 192, 192);
        for (String illegal : List.of("fcffffffffffffff", "fcf1ffffffffffff", "fc0d000000000800")) {
            expect(ASTC_8x5_SRGB_BLOCK, illegal + color, 1, 1, 0);
            expect(ASTC_8x5_SRGB_BLOCK, illegal + color, 2, 1, 1);
        }
    }

    /** These formats have one right result. The hashes are those of SwiftShader's texels for the same blocks. */
    @ParameterizedTest
    @CsvSource({
        "BC6H_UFLOAT_BLOCK, 653886493",
        "BC6H_SFLOAT_BLOCK, -699874545",
        "BC7_UNORM_BLOCK, -2024958032",
        "ETC2_R8G8B8_UNORM_BLOCK, 836125230",
        "ETC2_R8G8B8A1_UNORM_BLOCK, 1347976704",
        "ETC2_R8G8B8A8_UNORM_BLOCK, -1962642970"
    })
    void aThousandRandomBlocksDecodeAsOnAPeer(Format format, int expected) {
        byte[] blocks = noise(1024);
        for (int i = 0; format == BC7_UNORM_BLOCK && i < 1024; i++) {
            blocks[16 * i] = (byte) ((blocks[16 * i] | 1) << (i % 8));
        }
        int[][] channels = decode(format, 32, blocks);
        int hash = 1;
        for (int i = 0; i < 4 * 128 * 128; i++) {
            float value = real(channels[i % 4][i / 4]);
            hash = hash * 31 + (format.bits(0) == 16 ? bits(value + 0f) >>> 13 : Math.round(value * 255));
        }
        assertEquals(expected, hash);
    }

    @Test
    void bc1HasFourColoursOrThreeAndTransparentBlack() {
        expect(BC1_RGBA_UNORM_BLOCK, "00f81f00e4000000", 0, 255, 255, 0, 170, 85);
        expect(BC1_RGBA_UNORM_BLOCK, "1f0000f8e4000000", 0, 255, 0, 255, 128, 0);
        expect(BC1_RGBA_UNORM_BLOCK, "1f0000f8e4000000", 3, 1, 1, 1, 1, 0);
        expect(BC1_RGB_UNORM_BLOCK, "1f0000f8e4000000", 3, 1, 1, 1, 1, 1);
    }

    @Test
    void bc2AndBc3AlwaysHaveFourColoursAndTheirOwnAlpha() {
        expect(BC2_UNORM_BLOCK, "f0a50000000000001f0000f8e4000000", 0, 255, 0, 255, 85, 170);
        expect(BC2_UNORM_BLOCK, "f0a50000000000001f0000f8e4000000", 3, 15, 0, 15, 5, 10);
        expect(BC3_UNORM_BLOCK, "460088c6fa0000000000000000000000", 3, 255, 70, 0, 60, 50, 40, 30, 20, 10);
    }

    @Test
    void bc4AndBc5BlendFinerThanEightBits() {
        expect(BC4_UNORM_BLOCK, "0a0b88c6fa000000", 0, 255, 10, 11, 10.2, 10.4, 10.6, 10.8, 0, 255);
        expect(BC5_SNORM_BLOCK, "0000000000000000800388c6fa000000", 1, 127, -127, 3, -101, -75, -49, -23, -127, 127);
    }

    @Test
    void eacAddsAScaledModifierToItsBase() {
        // Table 0 begins with -3, and texels count down columns: the second of a row has index 7, which is 14.
        expect(EAC_R11_UNORM_BLOCK, "6420000e00000000", 0, 2047, 804 - 3 * 16, 804 + 14 * 16);
        expect(EAC_R11G11_SNORM_BLOCK, "00000000000000008000000e00000000", 1, 1023, -1016 - 3, -1016 + 14);
    }
}
