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
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.ImageType;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.sampling.ViewRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlocksTest {
    /** The four channels of each texel of a square image, row by row. */
    private static int[][] decode(Format format, int side, byte[] blocks) {
        long view = Native.allocate(ViewRecord.BYTES + blocks.length);
        Native.write(blocks, 0, view + ViewRecord.BYTES, blocks.length);
        ViewRecord.writeImage(view, List.of(Surface.inBuffer(format, view + ViewRecord.BYTES, side, side, 1, 0, 0)));
        int[][] channels = Lanewise.run(
                (b, in) -> new Images(b, new ImageType(ImageType.Shape.PLANE, false, Type.F32), b.i64(view))
                        .fetch(new ImageOperands(List.of(in))),
                IntStream.range(0, side * side).map(i -> i % side).toArray(),
                IntStream.range(0, side * side).map(i -> i / side).toArray());
        Native.free(view);
        return channels;
    }

    /** The first texels of one channel of a block, times a scale. */
    private static void expect(Format format, String block, int channel, int scale, double... expected) {
        int[] texels = decode(format, 4, HexFormat.of().parseHex(block))[channel];
        double[] got = IntStream.of(texels)
                .limit(expected.length)
                .mapToDouble(t -> real(t) * scale)
                .toArray();
        assertArrayEquals(expected, got, 0.02);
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
        byte[] blocks = new byte[1024 * 16];
        int seed = 1;
        for (int i = 0; i < blocks.length; i++) {
            seed = seed * 1664525 + 1013904223;
            boolean choosesMode = format == BC7_UNORM_BLOCK && i % 16 == 0;
            blocks[i] = (byte) (choosesMode ? (seed >> 24 | 1) << (i / 16 % 8) : seed >> 24);
        }
        int[][] channels = decode(format, 128, blocks);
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
