package org.bromo.rasterizer.geometry;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Rect;
import org.junit.jupiter.api.Test;

class BoundsRoutineTest {
    /** A centre that is moved right by a little, and down by far less, lies on no edge. */
    private static boolean isInside(int[] corners, int column, int row) {
        int signs = 0;
        for (int a = 0; a < 6; a += 2) {
            int b = (a + 2) % 6;
            double x = 256 * column + 128 - corners[a] + 0x1p-14;
            double y = 256 * row + 128 - corners[a + 1] + 0x1p-28;
            signs += (int) Math.signum((corners[b] - corners[a]) * y - (corners[b + 1] - corners[a + 1]) * x);
        }
        return Math.abs(signs) == 3;
    }

    @Test
    void aMaskFollowsTheTopLeftRuleUpToTheLargestBox() {
        Routine routine = RoutineCache.get(new BoundsRoutine(SamplePattern.CENTRE));
        RegisterFile registers = new RegisterFile();
        BoundsRoutine.limit(registers, new Rect(0, 0, 64, 64));
        Random random = new Random(1);
        for (int batch = 0; batch < 60; batch++) {
            int[][] triangles = new int[RegisterFile.BATCH][];
            for (int lane = 0; lane < triangles.length; lane++) {
                int grid = 1 << random.nextInt(9);
                triangles[lane] = random.ints(6, 0, (8 * 256 + 128) / grid + 1)
                        .map(n -> n * grid)
                        .toArray();
                for (int i = 0; i < 6; i++) {
                    registers.ints(BoundsRoutine.CORNERS[i])[lane] = triangles[lane][i];
                }
            }
            registers.activate(triangles.length);
            routine.run(registers);
            for (int lane = 0; lane < triangles.length; lane++) {
                long expected = 0;
                for (int bit = 0; bit < 64; bit++) {
                    expected |= (isInside(triangles[lane], bit % 8, bit / 8) ? 1L : 0) << bit;
                }
                int first = registers.ints(BoundsRoutine.FIRST_PIXEL)[lane];
                long mask = Binner.pair(
                        registers.ints(BoundsRoutine.UPPER_ROWS)[lane],
                        registers.ints(BoundsRoutine.LOWER_ROWS)[lane]);
                assertEquals(expected, mask << (8 * (first >> 16) + (first & 0xffff)));
                assertEquals(expected == 0, registers.ints(BoundsRoutine.LAST_PIXEL)[lane] < 0);
            }
        }
    }
}
