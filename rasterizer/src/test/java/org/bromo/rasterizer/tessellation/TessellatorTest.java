package org.bromo.rasterizer.tessellation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.analysis.TessellationModes.Domain;
import org.bromo.pipeline.analysis.TessellationModes.Spacing;
import org.bromo.pipeline.analysis.TessellationModes.Winding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TessellatorTest {
    private static final double UNITS = 1 << 24;

    private final Tessellator tessellator = new Tessellator();
    private final MemorySegment levels = Arena.ofAuto().allocate(24);

    private int run(Domain domain, Spacing spacing, boolean points, float... given) {
        levels.copyFrom(MemorySegment.ofArray(given));
        return tessellator.run(
                new TessellationModes(domain, spacing, Winding.CLOCKWISE, points, 1), false, levels.address());
    }

    /** Returns a coordinate in units, after checking that it is a whole number of them in the domain. */
    private long at(int axis, int vertex) {
        double units = tessellator.coordinates[axis][vertex] * UNITS;
        assertTrue(units == Math.rint(units) && units >= 0 && units <= UNITS);
        return (long) units;
    }

    /** Returns the sorted values of one coordinate, for the vertices at which another has a value. */
    private double[] along(int axis, int fixed, float value) {
        return IntStream.range(0, tessellator.vertices())
                .filter(i -> tessellator.coordinates[fixed][i] == value)
                .mapToDouble(i -> tessellator.coordinates[axis][i])
                .sorted()
                .toArray();
    }

    private static int segments(Spacing spacing, float level) {
        int count = spacing == Spacing.FRACTIONAL_EVEN ? 2 : 1;
        while (count < level && count < (spacing == Spacing.FRACTIONAL_ODD ? 63 : 64)) {
            count += spacing == Spacing.EQUAL ? 1 : 2;
        }
        return count;
    }

    /** Triangles of one orientation, with the domain's area, that share all edges but its border's, cover it exactly once. */
    @ParameterizedTest
    @EnumSource
    void trianglesCoverTheDomainOnceWithoutCracks(Spacing spacing) {
        Random random = new Random(1);
        for (int round = 0; round < 400; round++) {
            Domain domain = round % 2 == 0 ? Domain.TRIANGLES : Domain.QUADS;
            float[] given = new float[6];
            for (int i = 0; i < 6; i++) {
                float level = random.nextFloat(0.01f, new float[] {1.2f, 4, 12, 90}[round / 2 % 4]);
                given[i] = random.nextInt(4) == 0 ? Math.nextUp((float) Math.ceil(level)) : level;
            }
            String which = domain + Arrays.toString(given);
            int triangles = run(domain, spacing, false, given);
            Set<Integer> edges = new HashSet<>();
            long area = 0;
            for (int i = 0; i < 3 * triangles; i += 3) {
                long own = 0;
                for (int corner = 0; corner < 3; corner++) {
                    int from = tessellator.corners[i + corner];
                    int to = tessellator.corners[i + (corner + 1) % 3];
                    own += at(0, from) * at(1, to) - at(0, to) * at(1, from);
                    assertTrue(edges.add(from << 16 | to), which);
                    assertEquals(domain == Domain.QUADS ? 0 : UNITS - at(0, from) - at(1, from), at(2, from), which);
                }
                assertTrue(own > 0 || (own == 0 && spacing == Spacing.FRACTIONAL_ODD), which);
                area += own;
            }
            assertEquals((domain == Domain.QUADS ? 2 : 1) * UNITS * UNITS, area, which);
            assertEquals(
                    IntStream.range(0, domain.outerLevels)
                            .map(i -> segments(spacing, given[i]))
                            .sum(),
                    edges.stream()
                            .filter(edge -> !edges.contains(Integer.rotateLeft(edge, 16)))
                            .count(),
                    which);
            assertEquals(
                    edges.stream().map(edge -> edge >> 16).distinct().count(),
                    run(domain, spacing, true, given),
                    which);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyEdgeWithOneLevelIsCutAlikeAndSymmetrically(Spacing spacing) {
        for (float level = 0.7f; level < 70; level += 0.37f) {
            run(Domain.QUADS, spacing, false, level, 3, level, 9, 5, 7);
            double[] cuts = along(1, 0, 0);
            assertEquals(segments(spacing, level) + 1, cuts.length);
            assertArrayEquals(
                    cuts, Arrays.stream(cuts).map(cut -> 1 - cut).sorted().toArray());
            assertArrayEquals(cuts, along(1, 0, 1));
            run(Domain.TRIANGLES, spacing, false, level, level, level, 0, 11, 0);
            for (int side = 0; side < 3; side++) {
                assertArrayEquals(cuts, along((side + 1) % 3, side, 0));
            }
        }
    }

    @Test
    void aFractionalLevelGivesTwoShorterSegments() {
        assertEquals(8, run(Domain.ISOLINES, Spacing.FRACTIONAL_EVEN, false, 1.5f, 2.5f, 0, 0, 0, 0));
        assertArrayEquals(new double[] {0, 7 / 16.0, 0.5, 9 / 16.0, 1}, along(0, 1, 0.5f), 1e-7);
        assertEquals(5, run(Domain.ISOLINES, Spacing.FRACTIONAL_ODD, false, 1, 4, 0, 0, 0, 0));
        assertArrayEquals(new double[] {0, 8 / 30.0, 11 / 30.0, 19 / 30.0, 22 / 30.0, 1}, along(0, 1, 0), 1e-7);
    }

    @Test
    void anInnerTriangleLiesOnThePerpendicularsThroughTheCuts() {
        assertEquals(6, run(Domain.TRIANGLES, Spacing.EQUAL, true, 1, 1, 1, 0, 3, 0));
        double[] u = IntStream.range(0, 6)
                .mapToDouble(i -> tessellator.coordinates[0][i])
                .sorted()
                .toArray();
        assertArrayEquals(new double[] {0, 0, 2 / 9.0, 2 / 9.0, 5 / 9.0, 1}, u, 3e-7);
    }

    @Test
    void onlyARelevantOuterLevelDiscardsAPatch() {
        float nan = Float.NaN;
        assertEquals(0, run(Domain.QUADS, Spacing.EQUAL, false, 1, 1, 1, nan, 1, 1));
        assertEquals(0, run(Domain.TRIANGLES, Spacing.EQUAL, false, 1, 1, -0f, 1, 1, 1));
        assertEquals(1, run(Domain.TRIANGLES, Spacing.EQUAL, false, 1, 1, Float.MIN_VALUE, -1, nan, 9));
        assertEquals(
                64 * 64, run(Domain.ISOLINES, Spacing.EQUAL, false, Float.POSITIVE_INFINITY, 1e9f, 0, nan, -1, -1));
    }
}
