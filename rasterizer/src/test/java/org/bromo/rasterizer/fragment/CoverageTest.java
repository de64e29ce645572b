package org.bromo.rasterizer.fragment;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Random;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.rasterizer.geometry.Chunk;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoverageTest {
    /** The specification's rule, in exact integers, for a convex polygon that is clockwise on the screen. */
    private static boolean covers(int[] corners, long x, long y) {
        for (int i = 0; i < corners.length; i += 2) {
            long dx = corners[(i + 2) % corners.length] - corners[i];
            long dy = corners[(i + 3) % corners.length] - corners[i + 1];
            long side = dx * (y - corners[i + 1]) - dy * (x - corners[i]);
            boolean topOrLeft = dy < 0 || (dy == 0 && dx > 0);
            if (side < 0 || (side == 0 && !topOrLeft)) {
                return false;
            }
        }
        return true;
    }

    /** Corners on a coarse grid put many samples exactly on edges. */
    @ParameterizedTest
    @CsvSource({"1, 40, 128", "4, 40, 32", "8, 12, 16", "2, 60000, 1", "1, 60000, 128", "4, 3, 1"})
    void everySampleAgreesWithTheExactEdgeEquations(int samples, int reach, int grid) {
        Random random = new Random(reach * 31L + grid);
        Coverage coverage = new Coverage();
        coverage.tileX = 128;
        coverage.tileY = 4096;
        int covered = 0;
        for (int trial = 0; trial < 250; trial++) {
            int[] triangle = new int[Chunk.LAST_PIXEL + 1];
            for (int i = 0; i < 6; i++) {
                int centre = ((i % 2 == 0 ? coverage.tileX : coverage.tileY) + 32) * 256;
                triangle[i] = centre + random.nextInt(-reach * 256 / grid, reach * 256 / grid) * grid;
            }
            if (trial % 2 == 0) {
                // This makes an edge go through the tile, however far away its ends are.
                triangle[2] = 2 * ((coverage.tileX + 32) * 256 + 128) - triangle[0];
                triangle[3] = trial % 4 == 0 ? triangle[1] : 2 * ((coverage.tileY + 32) * 256 + 128) - triangle[1];
            }
            if ((long) (triangle[2] - triangle[0]) * (triangle[5] - triangle[1])
                    <= (long) (triangle[4] - triangle[0]) * (triangle[3] - triangle[1])) {
                continue;
            }
            triangle[Chunk.LAST_PIXEL] = 0x7fff_7fff;
            int[] corners = Arrays.copyOf(triangle, trial % 3 == 0 ? 8 : 6);
            if (corners.length == 8) {
                triangle[Chunk.RECORD] = Chunk.PARALLELOGRAM;
                corners[6] = corners[0] + corners[4] - corners[2];
                corners[7] = corners[1] + corners[5] - corners[3];
            }
            coverage.find(triangle, 0, samples, SamplePattern.standard(samples), -1);
            for (int sample = 0; sample < samples; sample++) {
                for (int row = 0; row < Chunk.TILE; row++) {
                    long expected = 0;
                    for (int column = 0; column < Chunk.TILE; column++) {
                        long x = (coverage.tileX + column) * 256L
                                + 16 * SamplePattern.standard(samples).x(sample);
                        long y = (coverage.tileY + row) * 256L
                                + 16 * SamplePattern.standard(samples).y(sample);
                        expected |= covers(corners, x, y) ? 1L << column : 0;
                    }
                    assertEquals(expected, coverage.rows[Coverage.index(sample, row)], () -> Arrays.toString(triangle));
                    covered += Long.bitCount(expected);
                }
            }
        }
        assertTrue(covered > 0);
    }
}
