package org.bromo.rasterizer.acceleration;

import static org.bromo.rasterizer.acceleration.World.IDENTITY;
import static org.bromo.rasterizer.acceleration.World.ray;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jdk.VectorModule;
import org.bromo.pipeline.rays.Hit;
import org.bromo.pipeline.rays.Ray;
import org.bromo.rasterizer.acceleration.World.Candidate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Builds structures, and compares what rays find there with models that have no tree. */
class TraversalTest {
    private static final float[] TURNED = {0, -2, 0, 1, 1, 0, 0, 0, 0, 0, 0.5f, 0.25f};
    private static final int OPAQUE_RAY = 1;
    private static final float[] ALONG_Z = {0, 0, 1};
    private static final Comparator<Candidate> BY_NAME =
            Comparator.comparingInt(Candidate::instance).thenComparingInt(Candidate::primitive);

    @AutoClose
    private final World world = new World();

    private final Random random = new Random(1);

    private float[] point() {
        return new float[] {random.nextFloat(-1, 1), random.nextFloat(-1, 1), random.nextFloat(-1, 1)};
    }

    /** Triangles of all sizes, of which every fiftieth is inactive. */
    private float[] soup(int triangles) {
        float[] all = new float[9 * triangles];
        for (int i = 0; i < triangles; i++) {
            float[] centre = point();
            float size = (float) Math.pow(random.nextFloat(), 4) * 0.4f + 0.02f;
            for (int j = 0; j < 9; j++) {
                all[9 * i + j] = i % 50 == 7 && j == 3 ? Float.NaN : centre[j % 3] + size * random.nextFloat(-1, 1);
            }
        }
        return all;
    }

    /** Solves origin + t direction = a + u (b - a) + v (c - a) by Cramer's rule, in the world's space. */
    private static List<Candidate> model(float[] soup, float[][] transforms, float[] origin, float[] direction) {
        List<Candidate> hits = new ArrayList<>();
        for (int instance = 0; instance < transforms.length; instance++) {
            for (int triangle = 0; triangle < soup.length / 9; triangle++) {
                double[][] columns = new double[4][3];
                for (int axis = 0; axis < 3; axis++) {
                    double[] at = new double[3];
                    for (int i = 0; i < 9; i++) {
                        at[i / 3] += (double) transforms[instance][4 * axis + i % 3] * soup[9 * triangle + i];
                    }
                    columns[0][axis] = -direction[axis];
                    columns[1][axis] = at[1] - at[0];
                    columns[2][axis] = at[2] - at[0];
                    columns[3][axis] = origin[axis] - at[0] - transforms[instance][4 * axis + 3];
                }
                double whole = determinant(columns[0], columns[1], columns[2]);
                double t = determinant(columns[3], columns[1], columns[2]) / whole;
                double u = determinant(columns[0], columns[3], columns[2]) / whole;
                double v = determinant(columns[0], columns[1], columns[3]) / whole;
                if (t > 0 && u >= 0 && v >= 0 && u + v <= 1) {
                    hits.add(new Candidate(instance, 0, triangle, (float) t));
                }
            }
        }
        return hits;
    }

    private static double determinant(double[] a, double[] b, double[] c) {
        return a[0] * (b[1] * c[2] - b[2] * c[1])
                - a[1] * (b[0] * c[2] - b[2] * c[0])
                + a[2] * (b[0] * c[1] - b[1] * c[0]);
    }

    private void assertRaysMatch(long bottom, float[] soup) {
        float[][] transforms = {IDENTITY, TURNED};
        long top = world.instances(bottom, transforms);
        int all = 0;
        for (int i = 0; i < 100; i++) {
            float[] origin = point();
            float[] direction = point();
            List<Candidate> expected = model(soup, transforms, origin, direction);
            List<Candidate> found = world.candidates(ray(top, origin, direction), false);
            assertEquals(found, world.candidates(ray(top, origin, direction), VectorModule.isUsable()));
            assertEquals(found, world.candidatesWithoutCursor(top, origin, direction));
            found.sort(BY_NAME);
            assertEquals(expected.size(), found.size());
            for (int j = 0; j < found.size(); j++) {
                assertEquals(0, BY_NAME.compare(expected.get(j), found.get(j)));
                assertEquals(expected.get(j).t(), found.get(j).t(), 1e-3);
            }
            Ray closest = ray(top, origin, direction);
            closest.flags = OPAQUE_RAY;
            assertEquals(List.of(), world.candidates(closest, false));
            assertEquals(
                    found.stream().map(Candidate::t).min(Float::compare).orElse(Float.POSITIVE_INFINITY), closest.tMax);
            all += found.size();
        }
        assertTrue(all > 500);
    }

    @Test
    void eachTriangleOnARayIsACandidateOnceAndInOneOrderForScalarsAndVectors() {
        float[] soup = soup(6000);
        assertRaysMatch(world.build(world.triangles(false, soup)), soup);
    }

    @Test
    void anUpdateMovesTheTriangles() {
        long bottom = world.build(world.triangles(false, soup(6000)));
        float[] moved = soup(6000);
        BuiltStructure built = BuiltStructure.at(world.bytes(bottom));
        assertTrue(StructureBuilder.update(built, List.of(world.triangles(false, moved))));
        assertRaysMatch(bottom, moved);
        assertFalse(StructureBuilder.update(built, List.of(world.triangles(false, soup(10)))));
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 0", "0.3, 0, 0", "0.3, 0.37, -0.21"})
    void aRayThroughAnEdgeOrAVertexOfASheetHitsExactlyOnce(float roughness, float slopeX, float slopeY) {
        int side = 24;
        float[][] points = new float[(side + 1) * (side + 1)][];
        for (int i = 0; i < points.length; i++) {
            float[] shift = point();
            points[i] = new float[] {
                i % (side + 1) + roughness * shift[0] / 2,
                i / (side + 1) + roughness * shift[1] / 2,
                roughness * shift[2]
            };
        }
        int[] corners = {0, 1, side + 1, 1, side + 2, side + 1};
        float[] sheet = new float[18 * side * side];
        for (int i = 0; i < sheet.length / 3; i++) {
            System.arraycopy(points[i / 6 + i / 6 / side + corners[i % 6]], 0, sheet, 3 * i, 3);
        }
        long top = world.instances(world.build(world.triangles(false, sheet)), IDENTITY);
        for (int y = 1; y < side; y++) {
            for (int x = 1; x < side; x++) {
                for (int neighbour : new int[] {0, 1, side, side + 1}) {
                    float[] a = points[y * (side + 1) + x];
                    float[] b = points[y * (side + 1) + x + neighbour];
                    float[] origin = {
                        (a[0] + b[0]) / 2 - 4 * slopeX, (a[1] + b[1]) / 2 - 4 * slopeY, (a[2] + b[2]) / 2 - 4
                    };
                    Ray ray = ray(top, origin, new float[] {slopeX, slopeY, 1});
                    assertEquals(
                            1,
                            world.candidates(ray, x == y && VectorModule.isUsable())
                                    .size(),
                            x + ", " + y);
                }
            }
        }
    }

    @Test
    void boxesThatDoubleInSizeOrCoincideAreAllFound() {
        float[] boxes = new float[6 * 500];
        for (int i = 0; i < 500; i++) {
            float far = Math.scalb(1f, Math.min(i, 200) - 100);
            System.arraycopy(new float[] {-1, -1, far, 1, 1, far}, 0, boxes, 6 * i, 6);
        }
        Geometry geometry = new BoxGeometry(500, false, world.floats(boxes), BoxGeometry.BOX_BYTES);
        Geometry empty = new BoxGeometry(0, false, DeviceBytes.NONE, 0);
        long top = world.instances(world.build(empty, geometry, empty), IDENTITY);
        List<Candidate> found = world.candidates(ray(top, new float[] {1, -1, 0}, ALONG_Z), false);
        assertEquals(500, found.size());
        assertEquals(
                500,
                found.stream().filter(each -> each.geometry() == 1).distinct().count());
    }

    /** The vertices are (0, 0), (1, 0) and (0, 1) in each format, as little-endian words. */
    @ParameterizedTest
    @CsvSource({
        "R32G32_SFLOAT, 3f800000, 3f80000000000000",
        "R16G16_SFLOAT, 3c00, 3c000000",
        "R16G16B16A16_SNORM, 7fff, 7fff0000",
        "R8G8B8_UNORM, ff, ff00",
        "A2B10G10R10_UNORM_PACK32, c00003ff, ffc00"
    })
    void verticesAreDecodedAndTransformed(Format format, String second, String third) {
        DeviceBytes bytes = world.bytes(world.allocate(24));
        Native.putLong(bytes.address() + 8, Long.parseLong(second, 16));
        Native.putLong(bytes.address() + 16, Long.parseLong(third, 16));
        DeviceBytes transform = world.floats(4, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 3);
        var vertices = new TriangleGeometry.Vertices(bytes, format, 8, 0, 2);
        long top = world.instances(world.build(new TriangleGeometry(1, true, vertices, null, transform)), IDENTITY);
        Ray ray = ray(top, new float[] {1, 1, 0}, ALONG_Z);
        world.candidates(ray, false);
        Hit hit = ray.committed;
        assertEquals(List.of(Hit.TRIANGLE, 3f, 0.25f, 0.5f, false), List.of(hit.type, hit.t, hit.u, hit.v, hit.front));
    }

    /** A word is replaced by noise or by another word of the structure, which makes cycles and shared children. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void raysAndUpdatesEndInGarbage() {
        Geometry geometry = world.triangles(false, soup(400));
        long bottom = world.build(geometry);
        long top = world.instances(bottom, IDENTITY, TURNED);
        int faults = 0;
        for (int round = 0; round < 2000; round++) {
            DeviceBytes victim = world.bytes(round % 4 == 0 ? top : bottom);
            int[] sound = new int[BuiltStructure.at(victim).size() / 4];
            Native.read(victim.address(), sound, 0, sound.length);
            for (int i = 0; i < sound.length / 50; i++) {
                int word = random.nextBoolean() ? random.nextInt() : sound[random.nextInt(sound.length)];
                Native.putInt(victim.address() + 4L * random.nextInt(sound.length), word);
            }
            assertTrue(world.candidatesWithoutCursor(top, point(), point()).size() <= 2 * 400);
            Ray ray = ray(top, point(), point());
            assertTrue(world.candidates(ray, false).size() <= 2 * 400);
            faults += ray.fault == 0 ? 0 : 1;
            BuiltStructure damaged = BuiltStructure.at(victim);
            if (damaged != null) {
                StructureBuilder.update(damaged, List.of(geometry));
            }
            Native.write(sound, 0, victim.address(), sound.length);
        }
        assertTrue(faults > 100);
    }
}
