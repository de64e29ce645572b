package org.bromo.tools.bench.scenes;

import static java.lang.Math.TAU;
import static java.lang.Math.cos;
import static java.lang.Math.sin;
import static org.bromo.tools.bench.scenes.ScenePlan.Style.CULLED;
import static org.bromo.tools.bench.scenes.ScenePlan.Style.OPAQUE;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_SRGB;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_UNORM;

import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.bromo.tools.bench.scenes.ScenePlan.Descriptors;
import org.bromo.tools.bench.scenes.ScenePlan.Image;
import org.bromo.tools.bench.scenes.ScenePlan.Pass;
import org.bromo.tools.bench.scenes.ScenePlan.Style;

/** The scenes with perspective and depth. The eye is at z = -8, and y points down. */
final class SolidScenes {
    /** The projection matrix, by columns. It sees from 1 to 21 units away. */
    private static final double[] PROJECTION = {1.8, 0, 0, 0, 0, 3.2, 0, 0, 0, 0, 1.05, 1, 0, 0, 7.35, 8};

    private record Vector(double x, double y, double z) {
        Vector plus(double times, Vector other) {
            return new Vector(x + times * other.x, y + times * other.y, z + times * other.z);
        }

        Vector cross(Vector other) {
            return new Vector(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
        }

        Vector unit() {
            double length = Math.sqrt(x * x + y * y + z * z);
            return new Vector(x / length, y / length, z / length);
        }

        double[] vertex(Vector normal, double u, double v) {
            return new double[] {x, y, z, normal.x, normal.y, normal.z, u, v};
        }
    }

    private SolidScenes() {}

    static void mesh(ScenePlan plan, double scale) {
        draw(
                plan,
                plan.pass(BenchScene.screen(1), 1, true),
                "plain.frag",
                CULLED,
                plan.textures(),
                knot(2000, 100, scale));
    }

    static void edges(ScenePlan plan, double scale) {
        draw(
                plan,
                plan.pass(BenchScene.screen(1), 4, true),
                "plain.frag",
                CULLED,
                plan.textures(),
                knot(500, 20, scale));
    }

    static void lighting(ScenePlan plan, double scale) {
        int[] lamps = IntStream.range(0, 6)
                .mapToObj(i -> DoubleStream.of(5 * cos(i), 3 * sin(i), -4, 0, 22 - 2 * i, 17, 12 + 2 * i, 0))
                .flatMapToInt(lamp -> lamp.mapToInt(TriangleMesh::bits))
                .toArray();
        Image linear = Textures.noise(plan, VK_FORMAT_R8G8B8A8_UNORM);
        List<Image> maps = List.of(Textures.noise(plan, VK_FORMAT_R8G8B8A8_SRGB), linear, linear);
        Descriptors descriptors = plan.descriptors(maps, plan.buffer(lamps));
        draw(plan, plan.pass(BenchScene.screen(scale), 1, true), "lit.frag", CULLED, descriptors, knot(160, 16, 1));
    }

    static void foliage(ScenePlan plan, double scale) {
        Random random = new Random(6);
        TriangleMesh leaves = new TriangleMesh();
        for (int i = 0; i < BenchScene.times(3000, scale); i++) {
            Vector place = new Vector(random.nextDouble(-5, 5), random.nextDouble(-3, 3), random.nextDouble(-2, 4));
            Vector normal = new Vector(random.nextDouble(-1, 1), random.nextDouble(-1, 1), -1).unit();
            Vector along = normal.cross(new Vector(cos(i), sin(i), 0)).unit();
            Vector across = normal.cross(along);
            leaves.grid(
                    1,
                    1,
                    (u, v) -> place.plus(0.36 * u, across).plus(0.54 * v, along).vertex(normal, u, v));
        }
        draw(
                plan,
                plan.pass(BenchScene.screen(1), 1, true),
                "leaf.frag",
                OPAQUE,
                plan.textures(Textures.leaf(plan)),
                leaves);
    }

    private static void draw(
            ScenePlan plan, Pass pass, String fragment, Style style, Descriptors descriptors, TriangleMesh geometry) {
        plan.render(pass, () -> {
            plan.use(plan.graphics(pass, "solid.vert", fragment, 0, style, 3, 3, 2), descriptors);
            plan.push(PROJECTION);
            plan.draw(plan.mesh(geometry));
        });
        plan.show(pass);
    }

    /** A tube around a torus knot that fills most of the screen. */
    static TriangleMesh knot(int rings, int sides, double scale) {
        double factor = Math.sqrt(scale);
        return new TriangleMesh().grid(BenchScene.times(rings, factor), BenchScene.times(sides, factor), (u, v) -> {
            Vector centre = path(u);
            Vector ahead = path(u + 1e-5).plus(-1, centre).unit();
            Vector out = ahead.cross(new Vector(0, 0, 1)).unit();
            Vector normal = new Vector(0, 0, 0).plus(cos(TAU * v), out).plus(sin(TAU * v), ahead.cross(out));
            return centre.plus(0.5, normal).vertex(normal, u, v);
        });
    }

    private static Vector path(double u) {
        double radius = 1.3 + 0.6 * cos(4 * TAU * u);
        return new Vector(1.9 * radius * cos(3 * TAU * u), radius * sin(3 * TAU * u), 1.1 * sin(4 * TAU * u));
    }
}
