package org.bromo.rasterizer.spans;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Random;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.Staging;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpanCopiesTest {
    private static final int TILE = 64;

    private final Random random = new Random(1);

    /** Makes spans in a few rows of the second tile across, and returns each lane's pixel. */
    private int[] fill(Spans spans) {
        int[] pixels = new int[8 * TILE];
        int lane = 0;
        for (int y = 0; y < 4; y += 1 + spans.quads) {
            for (int x = random.nextInt(8) << spans.quads; x < TILE; x += random.nextInt(1, 5) << spans.quads) {
                int columns = Math.min(random.nextInt(1, 40) << spans.quads, TILE - x);
                spans.add(lane, TILE + x | y << 16, columns, 1);
                for (int i = 0; i < columns << spans.quads; i++) {
                    pixels[lane++] = (TILE + x | y << 16) + Spans.place(i, spans.quads);
                }
                x += columns;
            }
        }
        return Arrays.copyOf(pixels, lane);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 8, 16})
    void aRowOfTexelsOfAnySizeGoesToRegistersAndBack(int bytes) {
        long memory = Native.allocate(2L * 16 * bytes);
        for (int count = 1; count < 12; count++) {
            byte[] texels = new byte[16 * bytes];
            random.nextBytes(texels);
            Native.write(texels, 0, memory, texels.length);
            int[] low = new int[16];
            int[] high = new int[16];
            TexelCopies.loadRow(memory, bytes, low, high, 3, count);
            byte[] expected = new byte[texels.length];
            for (int i = 0; i < count * bytes; i++) {
                if (i % bytes < 8) {
                    expected[i] = texels[i];
                    assertEquals(texels[i], (byte) ((i % bytes < 4 ? low : high)[3 + i / bytes] >> 8 * (i % bytes)));
                }
            }
            assertEquals(0, bytes < 4 ? low[2 + count] >>> 8 * bytes : 0);
            Native.fill(memory, texels.length, (byte) 0);
            TexelCopies.storeRow(memory, bytes, low, high, 3, count);
            Native.read(memory, texels, 0, texels.length);
            assertArrayEquals(expected, texels);
        }
        Native.free(memory);
    }

    @Test
    void vectorStoresChangeOnlyTheCoveredPixels() {
        AttachmentRows rows = new AttachmentRows();
        rows.rowPitch = 4 * 3 * TILE;
        rows.address = Native.allocate(4 * rows.rowPitch);
        rows.firstBit = 1;
        rows.endBit = 2;
        rows.right = 2 * TILE;
        for (int trial = 0; trial < 60; trial++) {
            Spans spans = new Spans();
            spans.quads = trial % 3 / 2;
            spans.masked = trial % 3 > 0;
            rows.bottom = 3 + trial % 2;
            int[] pixels = fill(spans);
            int[] words = random.ints(10 * TILE).toArray();
            int[] coverage = random.ints(10 * TILE, spans.masked ? 0 : 1, 2).toArray();
            int[] expected = random.ints(4 * 3 * TILE).toArray();
            Native.write(expected, 0, rows.address, expected.length);
            for (int lane = 0; lane < pixels.length; lane++) {
                if (coverage[lane] != 0) {
                    expected[(pixels[lane] >>> 16) * 3 * TILE + (pixels[lane] & 0xffff)] = words[lane];
                }
            }
            switch (trial % 3) {
                case 0 -> SimdSpanCopies.whole(spans, 0, spans.size, rows, words, true);
                case 1 -> SimdSpanCopies.rows(spans, 0, spans.size, rows, coverage, words, true);
                default -> SimdSpanCopies.quads(spans, 0, spans.size, rows, coverage, words, true);
            }
            int[] stored = new int[expected.length];
            Native.read(rows.address, stored, 0, stored.length);
            assertArrayEquals(expected, stored);
        }
        Native.free(rows.address);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8, 16})
    void stagedCopiesMoveOnlyTheCoveredTexels(int bytes) {
        AttachmentRows rows = new AttachmentRows();
        rows.bytes = bytes;
        rows.rowPitch = 3L * TILE * bytes;
        rows.address = Native.allocate(4 * rows.rowPitch);
        long records = new Staging().address();
        for (int trial = 0; trial < 36; trial++) {
            Spans spans = new Spans();
            spans.quads = trial % 3 / 2;
            spans.masked = trial % 3 > 0;
            boolean stores = trial % 2 == 0;
            int[] pixels = fill(spans);
            int[] coverage = random.ints(10 * TILE, spans.masked ? 0 : 2, 4).toArray();
            byte[] image = randomBytes(rows.address, 4 * 3 * TILE * bytes);
            byte[] staged = randomBytes(records, 10 * TILE * bytes);
            for (int lane = 0; lane < pixels.length; lane++) {
                int texel = bytes * ((pixels[lane] >>> 16) * 3 * TILE + (pixels[lane] & 0xffff));
                if (coverage[lane] >= 2 && stores) {
                    System.arraycopy(staged, bytes * lane, image, texel, bytes);
                } else if (coverage[lane] >= 2) {
                    System.arraycopy(image, texel, staged, bytes * lane, bytes);
                }
            }
            if (spans.masked) {
                SimdStagedCopies.covered(spans, rows, rows.address, 2, coverage, records, stores);
            } else {
                SimdStagedCopies.whole(spans, rows, records, stores);
            }
            assertHolds(image, rows.address);
            assertHolds(staged, records);
        }
        Native.free(rows.address);
    }

    private byte[] randomBytes(long address, int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        Native.write(bytes, 0, address, count);
        return bytes;
    }

    private static void assertHolds(byte[] expected, long address) {
        byte[] held = new byte[expected.length];
        Native.read(address, held, 0, held.length);
        assertArrayEquals(expected, held);
    }

    @Test
    void lanesGoIntoRowsAndLoseTheSamplesThatFailThere() {
        for (int trial = 0; trial < 40; trial++) {
            Spans spans = new Spans();
            int[] pixels = fill(spans);
            int sample = trial % 4;
            int[] coverage = random.ints(10 * TILE, 0, 16).toArray();
            float[] depths = new float[10 * TILE];
            long[] expected = new long[4 * TILE];
            long[] left = random.longs(4 * TILE).toArray();
            int[] restricted = coverage.clone();
            for (int lane = 0; lane < pixels.length; lane++) {
                int row = sample * TILE + (pixels[lane] >>> 16);
                depths[lane] = lane + 1;
                expected[row] |= (long) (coverage[lane] >> sample & 1) << pixels[lane];
                restricted[lane] &= ~((int) (~left[row] >>> pixels[lane] & 1) << sample);
            }
            long[] rows = new long[4 * TILE];
            long any = SimdSpanMasks.toRows(spans, 0, spans.size, coverage, sample, rows);
            assertArrayEquals(expected, rows);
            assertEquals(Arrays.stream(expected).reduce(0, (a, b) -> a | b), any);
            SimdSpanMasks.restrict(spans, 0, spans.size, coverage, sample, left);
            assertArrayEquals(restricted, coverage);
            float[] tile = new float[5 * TILE];
            SimdSpanMasks.toTile(spans, 0, spans.size, depths, tile);
            for (int lane = 0; lane < pixels.length; lane++) {
                assertEquals(lane + 1, tile[DepthPlane.place(pixels[lane], pixels[lane] >>> 16, 0)]);
            }
        }
    }
}
