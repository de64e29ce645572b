package org.bromo.pipeline.vector;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.DepthRow;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DepthRowsTest {
    /** The operations in the order of {@code VkCompareOp}. */
    private static boolean passes(int compare, float depth, float stored) {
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

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void aRowIsTestedAndWrittenAsItsPixelsWouldBeOneByOne(int compare) {
        Random random = new Random(compare);
        long row = Native.allocate(4 * 64);
        for (int trial = 0; trial < 100; trial++) {
            int width = random.nextInt(8, 65);
            long covered = random.nextLong() >>> (64 - width);
            DepthRow test = new DepthRow();
            test.x = 64.5f;
            test.origin = 70.5f;
            test.slope = random.nextInt(-2, 3) / 8f;
            test.least = Float.floatToIntBits(0.125f);
            test.greatest = Float.floatToIntBits(0.875f);
            test.compare = compare;
            test.write = -(trial & 1);
            test.lastStart = width - 8;
            float[] expected = new float[64];
            long expectedPasses = 0;
            for (int column = 0; column < 64; column++) {
                float stored = random.nextInt(9) / 8f;
                Native.putFloat(row + 4L * column, stored);
                float depth = Math.clamp(test.slope * (column - 6) + 0.5f, 0.125f, 0.875f);
                boolean passes = (covered >>> column & 1) != 0 && passes(compare, depth, stored);
                expectedPasses |= passes ? 1L << column : 0;
                expected[column] = passes && test.write != 0 ? depth : stored;
            }
            assertEquals(expectedPasses, DepthRows.test(test, row, covered, 0.5f));
            for (int column = 0; column < 64; column++) {
                assertEquals(expected[column], Native.getFloat(row + 4L * column));
            }
        }
        Native.free(row);
    }
}
