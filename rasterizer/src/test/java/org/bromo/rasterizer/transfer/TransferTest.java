package org.bromo.rasterizer.transfer;

import static org.bromo.pipeline.format.Format.*;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.vulkan.VK12.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransferTest {
    private final List<Long> allocations = new ArrayList<>();

    @AfterEach
    void free() {
        allocations.forEach(Native::free);
    }

    private Surface blank(Format format, int width, int height, int layers, int samples) {
        ImageLayout layout = new ImageLayout(format, width, height, 1, 1, layers, samples, false);
        allocations.add(Native.allocate(layout.bytes()));
        return layout.surface(allocations.getLast(), format.aspects(), 0);
    }

    private Surface noise(Format format, int width, int height, int layers, int samples) {
        Surface surface = blank(format, width, height, layers, samples);
        byte[] bytes = new byte[(int) surface.bytes()];
        new Random(6).nextBytes(bytes);
        Native.write(bytes, 0, surface.address(), bytes.length);
        return surface;
    }

    private static int byteAt(Surface surface, int x, int y, int layer, long index) {
        return Native.getByte(surface.address(x, y, layer) + index) & 0xff;
    }

    /** Compares one byte of each texel of a layer. */
    private static void expect(Surface surface, int layer, long index, IntBinaryOperator expected) {
        for (int y = 0; y < surface.height(); y++) {
            for (int x = 0; x < surface.width(); x++) {
                assertEquals(expected.applyAsInt(x, y), byteAt(surface, x, y, layer, index));
            }
        }
    }

    @Test
    void aClearFillsEverySampleOfItsRectangleAndNothingElse() {
        Surface surface = blank(B8G8R8_UNORM, 200, 9, 2, 4);
        new Clear(B8G8R8_UNORM, Float.floatToIntBits(0.2f), 0, 0, 0).fill(surface, 3, 2, 500, 4, 1);
        expect(surface, 1, 3 * surface.samplePitch() + 2, (x, y) -> x >= 3 && y >= 2 && y < 6 ? 51 : 0);
        expect(surface, 1, 0, (_, _) -> 0);
        expect(surface, 0, 2, (_, _) -> 0);
    }

    @Test
    void workersShareALargeClear() {
        Surface surface = blank(R32G32B32A32_UINT, 256, 100, 3, 1);
        new Clear(R32G32B32A32_UINT, 1, 2, 3, 4).fill(surface.layers(1, VK_REMAINING_ARRAY_LAYERS));
        expect(surface, 0, 12, (_, _) -> 0);
        expect(surface, 2, 12, (_, _) -> 4);
    }

    @Test
    void aCopyTakesCompressedBlocksAsTexels() {
        Surface from = noise(BC1_RGB_UNORM_BLOCK, 14, 14, 2, 1);
        Surface to = blank(R32G32_UINT, 5, 5, 1, 1);
        Copy.copy(from.region(4, 8, 1, 10, 6, 1), to.region(1, 0, 0, -1, -1, 1));
        expect(to, 0, 7, (x, y) -> x >= 1 && x < 4 && y < 2 ? byteAt(from, 4 * x, 8 + 4 * y, 1, 7) : 0);
    }

    @Test
    void aCopyBetweenBlocksOfTwoSizesIsRefused() {
        Surface from = blank(R8_UINT, 1, 1, 1, 1);
        assertThrows(IllegalArgumentException.class, () -> Copy.copy(from, blank(R16_UINT, 1, 1, 1, 1)));
    }

    @ParameterizedTest
    @CsvSource({
        "R8G8B8A8_UNORM, 2, 2",
        "R8G8B8A8_UNORM, 8, 2",
        "R8G8_UNORM, 4, 2",
        "S8_UINT, 4, 1",
        "S8_UINT, 4, 4",
        "S8_UINT, 8, 8"
    })
    void aResolveReducesTheSamplesOfEachTexel(Format format, int samples, int mode) {
        Surface from = noise(format, 1100, 3, 2, samples);
        Surface to = blank(format, 1100, 3, 2, 1);
        Resolve.resolve(from, to, mode);
        for (int i = 0; i < 3300 * format.bytes(); i++) {
            int index = i % format.bytes();
            int x = i / format.bytes() % 1100;
            int y = i / format.bytes() / 1100;
            var all = IntStream.range(0, samples).map(s -> byteAt(from, x, y, 1, s * from.samplePitch() + index));
            double expected =
                    switch (mode) {
                        case VK_RESOLVE_MODE_AVERAGE_BIT -> all.average().orElseThrow();
                        case VK_RESOLVE_MODE_MIN_BIT -> all.min().orElseThrow();
                        case VK_RESOLVE_MODE_MAX_BIT -> all.max().orElseThrow();
                        default -> all.findFirst().orElseThrow();
                    };
            assertEquals(expected, byteAt(to, x, y, 1, index), 0.5);
        }
    }

    @Test
    void srgbSamplesAreAveragedInLinearLight() {
        Surface from = blank(R8_SRGB, 1, 1, 1, 2);
        Surface to = blank(R8_SRGB, 1, 1, 1, 1);
        Native.putByte(from.address(), (byte) 255);
        Resolve.resolve(from, to, VK_RESOLVE_MODE_AVERAGE_BIT);
        expect(to, 0, 0, (_, _) -> 188);
    }

    @Test
    void aBlitScalesMirrorsAndConverts() {
        Surface from = noise(R8G8B8A8_UNORM, 300, 300, 1, 1);
        Surface to = blank(B8G8R8A8_UNORM, 601, 200, 1, 1);
        Blit.blit(from, new int[] {0, 300, 0, 300, 100, 1}, to, new int[] {601, 0, 0, 1, 200, 1}, false);
        expect(to, 0, 2, (x, y) -> x == 0 ? 0 : byteAt(from, (600 - x) / 2, 299 - y, 0, 0));
    }

    @Test
    void aLinearBlitToHalfSizeAveragesEightTexelsOfAVolume() {
        Surface from = noise(R8_UNORM, 6, 6, 4, 1);
        Surface to = blank(R8_UNORM, 3, 3, 2, 1);
        Blit.blit(from, new int[] {0, 0, 0, 6, 6, 4}, to, new int[] {0, 0, 0, 3, 3, 2}, true);
        double mean = IntStream.range(0, 8)
                        .map(i -> byteAt(from, 4 + i % 2, i / 2 % 2, 2 + i / 4, 0))
                        .sum()
                / 8.0;
        assertEquals(mean, byteAt(to, 2, 0, 1, 0), 0.5);
    }

    @Test
    void aBlitClampsIntegersToItsTarget() {
        Surface from = blank(R32_UINT, 1, 1, 1, 1);
        Surface to = blank(R8_UINT, 1, 1, 1, 1);
        Native.putInt(from.address(), 0x100);
        int[] box = {0, 0, 0, 1, 1, 1};
        Blit.blit(from, box, to, box, false);
        expect(to, 0, 0, (_, _) -> 255);
    }
}
