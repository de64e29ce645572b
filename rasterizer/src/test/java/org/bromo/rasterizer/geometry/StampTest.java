package org.bromo.rasterizer.geometry;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.junit.jupiter.api.Test;

class StampTest {
    /** A centre that is moved right by a little, and down by far less, lies on no edge. */
    private static boolean isInside(int[] x, int[] y, int column, int row) {
        boolean inside = true;
        for (int a = 0; a < 3; a++) {
            int b = (a + 1) % 3;
            double side =
                    (x[b] - x[a]) * (256 * row + 0x1p-28 - y[a]) - (y[b] - y[a]) * (256 * column + 0x1p-14 - x[a]);
            inside &= side > 0;
        }
        return inside;
    }

    @Test
    void aMaskFollowsTheTopLeftRuleUpToTheLargestBox() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            int grid = 1 << random.nextInt(9);
            int[] x = random.ints(3, -255 / grid, 2047 / grid + 1)
                    .map(n -> n * grid)
                    .toArray();
            int[] y = random.ints(3, -255 / grid, 2047 / grid + 1)
                    .map(n -> n * grid)
                    .toArray();
            if (Setup.area(x[0], y[0], x[1], y[1], x[2], y[2]) <= 0) {
                continue;
            }
            long expected = 0;
            for (int bit = 0; bit < 64; bit++) {
                expected |= (isInside(x, y, bit % 8, bit / 8) ? 1L : 0) << bit;
            }
            assertEquals(expected, Stamp.cover(x[0], y[0], x[1], y[1], x[2], y[2], 8));
        }
    }
}
