package org.bromo.rasterizer.spans;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.jdk.Native;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DepthRowsTest {
    private static final int ROWS = 3;

    /** The operations in the order of {@code VkCompareOp}. */
    private static boolean passes(int compare, double depth, double stored) {
        return new boolean[] {
                    false,
                    depth < stored,
                    depth == stored,
                    depth <= stored,
                    depth > stored,
                    depth != stored,
                    depth >= stored,
                    true
                }
                [compare];
    }

    private static double rounded(int bits, float depth) {
        return bits == 32 ? depth : Math.rint(depth * (double) ((1 << bits) - 1));
    }

    private static void put(int bits, long row, int column, double value) {
        if (bits == 16) {
            Native.putShort(row + 2L * column, (short) value);
        } else {
            Native.putInt(row + 4L * column, bits == 32 ? Float.floatToIntBits((float) value) : (int) value);
        }
    }

    private static int[] words(long address) {
        int[] words = new int[64 * ROWS];
        Native.read(address, words, 0, words.length);
        return words;
    }

    @ParameterizedTest
    @CsvSource({"16, 0, 1", "24, 0, 1", "24, 0.125, 0.875", "32, 0.125, 0.875", "32, -2, Infinity"})
    void bothFormsTestAndWriteAsTheSpecificationSays(int bits, float least, float greatest) {
        Random random = new Random(bits);
        long memory = Native.allocate(2 * 256 * ROWS + 4 * PrimitiveRecord.WORDS);
        long expected = memory + 256 * ROWS;
        long record = expected + 256 * ROWS;
        for (int trial = 0; trial < 256; trial++) {
            DepthFunction function = new DepthFunction(bits, least, greatest, trial & 7);
            float slope = random.nextBoolean() ? random.nextInt(-2, 3) / 8f : random.nextFloat() / 64;
            Native.putFloat(record + 4 * PrimitiveRecord.ORIGIN, 70.5f);
            Native.putFloat(record + 4 * PrimitiveRecord.DEPTH, 0.5f);
            Native.putFloat(record + 4 * PrimitiveRecord.DEPTH + 4, slope);
            Native.putFloat(record + 4 * PrimitiveRecord.DEPTH + 8, -0.125f);
            DepthPlane depthPlane = new DepthPlane();
            depthPlane.load(record);
            depthPlane.x = 64.5f;
            depthPlane.address = memory;
            depthPlane.pitch = 256;
            depthPlane.columns = 2 * random.nextInt(16, 33);
            depthPlane.write = (trial & 8) != 0;
            depthPlane.written = (trial & 32) == 0 ? null : new float[64 * ROWS];
            long[] rows = new long[ROWS];
            long[] left = new long[ROWS];
            for (int row = 0; row < ROWS; row++) {
                rows[row] = random.nextLong() >>> (64 - depthPlane.columns);
                for (int column = 0; column < 64; column++) {
                    double stored = rounded(bits, Math.clamp(random.nextInt(-4, 13) / 8f, least, greatest));
                    float given = slope * (column - 6) + (0.5f - row / 8f);
                    if (depthPlane.written != null) {
                        given = random.nextInt(-4, 21) / 16f;
                        depthPlane.written[DepthPlane.place(column, row, bits == 16 ? 1 : 0)] = given;
                    }
                    double depth = rounded(bits, Math.clamp(given, least, greatest));
                    boolean passes = (rows[row] >>> column & 1) != 0 && passes(trial & 7, depth, stored);
                    left[row] |= passes ? 1L << column : 0;
                    put(bits, memory + 256L * row, column, stored);
                    put(bits, expected + 256L * row, column, passes && depthPlane.write ? depth : stored);
                }
            }
            long any = (trial & 16) == 0 ? depthPlane.test(function, rows, 0, ROWS) : 0;
            for (int half = 0; (trial & 16) != 0 && half < 4 / function.bytes(); half++) {
                long reach = rows[0] | rows[1] | rows[2];
                any |= depthPlane.written == null
                        ? DepthRows.test(function, depthPlane, rows, 0, ROWS, reach, half)
                        : DepthRows.testWritten(function, depthPlane, rows, 0, ROWS, reach, half);
            }
            assertArrayEquals(left, rows);
            assertEquals(left[0] | left[1] | left[2], any);
            assertArrayEquals(words(expected), words(memory));
        }
        Native.free(memory);
    }
}
