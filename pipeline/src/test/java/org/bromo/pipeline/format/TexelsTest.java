package org.bromo.pipeline.format;

import static org.bromo.pipeline.format.Lanewise.bits;
import static org.bromo.pipeline.format.Lanewise.real;
import static org.junit.jupiter.api.Assertions.*;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class TexelsTest {
    private static final int COUNT = 1024;
    private static final long SOURCE = Native.allocate(COUNT * 16);
    private static final long TARGET = Native.allocate(COUNT * 16 + 1);
    private static final int[] INDICES = IntStream.range(0, COUNT).toArray();

    static Stream<Format> planes() {
        return Stream.of(Format.values())
                .filter(f -> !f.isCompressed()
                        && f.planes() == 1
                        && f.ycbcr() == null
                        && !f.isWide()
                        && f.unusedBits() == 0);
    }

    static Stream<Format> inexact() {
        return planes().filter(f -> !f.isInteger() && f.bits(0) != 32 && f != Format.E5B9G9R9_UFLOAT_PACK32);
    }

    private static Memory memory(Builder b, long address) {
        return new Memory(Space.GLOBAL, b.i64(address), b.i32(COUNT * 16 + 1));
    }

    private static void store(Format format, int[]... channels) {
        Lanewise.run(
                (b, in) -> {
                    Texels.store(b, format, memory(b, TARGET), b.mul(in[4], format.bytes()), Arrays.copyOf(in, 4));
                    return List.of();
                },
                channels[0],
                channels[1],
                channels[2],
                channels[3],
                INDICES);
    }

    @ParameterizedTest
    @EnumSource(names = {"R16_SFLOAT", "R16G16B16A16_SFLOAT", "B10G11R11_UFLOAT_PACK32"})
    void everySmallFloatIsTheSameOperandAsItsExactDecodingUnlessItIsANan(Format format) {
        int[] words = IntStream.range(0, 1 << 16)
                .map(i -> i << 16 | (i * 40_503 & 0xffff))
                .toArray();
        int[] turned =
                Arrays.stream(words).map(word -> Integer.rotateLeft(word, 10)).toArray();
        for (int[] first : List.of(words, turned)) {
            int[][] exact = Lanewise.run((b, in) -> List.of(Texels.decode(b, format, in)), first, words);
            int[][] operands = Lanewise.run((b, in) -> List.of(Texels.decodeOperands(b, format, in)), first, words);
            for (int channel = 0; channel < 4; channel++) {
                for (int i = 0; i < words.length; i++) {
                    assertEquals(real(exact[channel][i]), real(operands[channel][i]));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("planes")
    void texelsDecodeToTheNearestFloatAndEncodeBack(Format format) {
        TexelModel model = new TexelModel(format);
        assertEquals(model.bytes(), format.bytes());
        byte[] noise = new byte[COUNT * 16];
        new Random(1).nextBytes(noise);
        Native.write(noise, 0, SOURCE, noise.length);
        Native.fill(TARGET, noise.length + 1, (byte) 0x55);

        int[][] channels = Lanewise.run(
                (b, in) -> List.of(Texels.load(b, format, memory(b, SOURCE), b.mul(in[0], format.bytes()))), INDICES);
        store(format, channels);

        for (int i = 0; i < COUNT; i++) {
            for (int c = 0; c < 4; c++) {
                double expected = model.read(SOURCE + (long) i * model.bytes(), c);
                if (format.isInteger()) {
                    assertEquals((int) (long) expected, channels[c][i]);
                } else {
                    assertEquals((float) expected, real(channels[c][i]));
                }
                assertEquals(expected, model.read(TARGET + (long) i * model.bytes(), c));
            }
        }
        assertEquals(0x55, Native.getByte(TARGET + (long) COUNT * model.bytes()));
    }

    @ParameterizedTest
    @MethodSource("inexact")
    void numbersEncodeToTheNearestLevel(Format format) {
        TexelModel model = new TexelModel(format);
        Random random = new Random(2);
        int[][] channels = new int[4][COUNT];
        for (int[] channel : channels) {
            Arrays.setAll(channel, i -> bits(Math.scalb(random.nextDouble(-1, 1), i % 2 * random.nextInt(-26, 16))));
        }
        store(format, channels);

        for (int i = 0; i < COUNT; i++) {
            for (int c = 0; c < 4; c++) {
                if (model.width(c) == 0) {
                    continue;
                }
                double wanted = real(channels[c][i]);
                long field = model.field(TARGET + (long) i * model.bytes(), c);
                double got = model.value(field, c);
                for (long neighbour : new long[] {field - 1, field + 1}) {
                    double other = model.value(neighbour & ((1L << model.width(c)) - 1), c);
                    // sRGB rounds in its own space, by a polynomial.
                    double slack = format.numeric() == Numeric.SRGB ? 0.03 * Math.min(Math.abs(got - other), 0.01) : 0;
                    assertFalse(Math.abs(other - wanted) < Math.abs(got - wanted) - slack, wanted + " gave " + got);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"R8_UNORM", "R8_SNORM", "R8_SRGB", "R16_UNORM", "X8_D24_UNORM_PACK32"})
    void normalisedFormatsSaturateAndTakeNanAsZero(Format format) {
        assertEquals(0, Texels.pack(format, bits(Float.NaN))[0]);
        assertEquals(0, Texels.pack(format, 0xffc00001)[0]);
        assertArrayEquals(Texels.pack(format, bits(1)), Texels.pack(format, bits(Float.POSITIVE_INFINITY)));
        assertArrayEquals(Texels.pack(format, bits(-1)), Texels.pack(format, bits(Float.NEGATIVE_INFINITY)));
    }

    /** Every pattern of 16 bits is read, and written back. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "R1[02]X.*")
    void unusedBitsAreAFractionOfALevelInSmallValuesAndIgnoredInOthers(Format format) {
        int bits = new TexelModel(format).width(0);
        int step = 1 << (16 - bits);
        int highest = 0x1_0000 - step;
        int channel = format.bytes() / 2 - 1;
        int shift = 16 * (channel & 1);
        int[][] results = Lanewise.run(
                (b, in) -> {
                    Value word = b.shl(in[0], shift);
                    Value[] texel = Texels.decode(b, format, new Value[] {word, word});
                    return List.of(texel[channel], Texels.encode(b, format, texel)[channel / 2]);
                },
                IntStream.range(0, 1 << 16).toArray());
        for (int stored = 0; stored < 1 << 16; stored++) {
            int meant = stored < 1 << 14 ? stored : stored & -step;
            assertEquals((float) ((double) meant / highest), real(results[0][stored]));
            assertEquals(meant, results[1][stored] >>> shift);
        }
        assertEquals(0x8000, Texels.pack(format, bits((0x8000 - 0.4 * step) / highest))[0]);
        assertEquals(0, Texels.pack(format, bits(Float.NaN))[0]);
        assertEquals(0, Texels.pack(format, bits(-1))[0]);
        assertEquals(highest, Texels.pack(format, bits(7))[0]);
    }

    @Test
    void halvesConvertAsTheJdkDoes() {
        int[] halves = IntStream.range(0, 1 << 16).toArray();
        int[] floats =
                IntStream.range(0, 1 << 20).map(i -> (i << 12) + i % 3 - 1).toArray();
        int[] widened = Lanewise.run((b, in) -> List.of(SmallFloats.fromHalf(b, in[0])), halves)[0];
        int[] narrowed = Lanewise.run((b, in) -> List.of(SmallFloats.toHalf(b, b.fromBits(in[0]))), floats)[0];
        for (int half : halves) {
            assertEquals(Float.float16ToFloat((short) half), real(widened[half]));
        }
        for (int i = 0; i < floats.length; i++) {
            float value = real(floats[i]);
            assertEquals(Float.isNaN(value) ? 0x7e00 : Float.floatToFloat16(value) & 0xffff, narrowed[i]);
        }
    }

    @Test
    void unsignedFloatsKeepInfinityAndNanButNotOverflow() {
        int word = Texels.pack(Format.B10G11R11_UFLOAT_PACK32, bits(1e30), bits(1 / 0.0), bits(Float.NaN))[0];
        assertEquals(0x7bf | 0x7c0 << 11 | 0x3f0 << 22, word);
    }

    @Test
    void aSharedExponentGrowsWhenTheLargestChannelRoundsUp() {
        int word = Texels.pack(Format.E5B9G9R9_UFLOAT_PACK32, bits(0.9995), bits(0.25), bits(-3))[0];
        assertEquals(256 | 64 << 9 | 16 << 27, word);
    }

    @Test
    void writeMasksCoverTheirChannelsAlone() {
        assertEquals(0xff00_00ff, Format.B8G8R8A8_UNORM.mask(0, 0b1100));
        assertEquals(0x0000_ffff, Format.R16G16B16A16_SFLOAT.mask(1, 0b0111));
        assertEquals(-1, Format.R32G32_UINT.mask(1, 0b0010));
        assertEquals(0xffff_0000, Format.R10X6G10X6_UNORM_2PACK16.mask(0, 0b0010));
    }
}
