package org.bromo.tools.bench.scenes;

import static java.lang.Math.cos;
import static java.lang.Math.sin;

import java.util.List;
import java.util.stream.IntStream;
import org.bromo.tools.bench.scenes.ScenePlan.Buffer;
import org.bromo.tools.bench.scenes.ScenePlan.Descriptors;
import org.bromo.tools.bench.scenes.ScenePlan.Pipeline;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.bench.scenes.Structures.Instance;
import org.bromo.tools.bench.scenes.Structures.Structure;

/** The scenes that trace rays into copies of a knot. The eye is at z = -8, and y points down. */
final class RayScenes {
    private static final int WORKGROUP = 64;
    private static final int MATERIALS = 48;

    /** A vertex has a position, a normal and two coordinates. */
    private static final int VERTEX_FLOATS = 8;

    private static final int IN_A_ROW = 6;
    private static final int IN_A_LAYER = 4 * IN_A_ROW;

    private RayScenes() {}

    /** What the shaders of all the scenes are bound to. */
    private record Knots(Structure knot, Structure scene, Buffer pixels, Descriptors descriptors) {}

    static void shadows(ScenePlan plan, double scale) {
        Size size = BenchScene.screen(scale / 4);
        query(plan, knots(plan, SolidScenes.knot(500, 20, 1), IN_A_LAYER, size), size);
    }

    /** The picture is small, so that the build takes nearly all of the time. */
    static void build(ScenePlan plan, double scale) {
        Size size = new Size(64, 36);
        Knots knots = knots(plan, SolidScenes.knot(1000, 100, scale), 1, size);
        Structures structures = new Structures(plan);
        structures.build(knots.knot);
        structures.build(knots.scene);
        query(plan, knots, size);
    }

    /** Each knot has a material of its own. */
    static void paths(ScenePlan plan, double scale) {
        Size size = BenchScene.screen(scale / 4);
        Knots knots = knots(plan, SolidScenes.knot(200, 10, 1), MATERIALS, size);
        Pipeline tracer = plan.tracer("paths", MATERIALS);
        plan.use(tracer, knots.descriptors);
        plan.trace(tracer, size);
        plan.show(knots.pixels, size);
    }

    private static void query(ScenePlan plan, Knots knots, Size size) {
        plan.use(plan.compute("shadows.comp"), knots.descriptors);
        plan.push(size.width(), size.height());
        plan.dispatch(Math.ceilDiv(size.pixels(), WORKGROUP));
        plan.show(knots.pixels, size);
    }

    private static Knots knots(ScenePlan plan, TriangleMesh mesh, int copies, Size size) {
        Structures structures = new Structures(plan);
        int[] vertices = mesh.vertices();
        int[] indices = mesh.indices();
        Structure knot = structures.triangles(
                structures.input(vertices), VERTEX_FLOATS * Float.BYTES, structures.input(indices));
        // Each triangle takes the normal of its first vertex, so that drivers agree on the ray that leaves it.
        int[] normals = IntStream.range(0, indices.length)
                .map(i -> vertices[VERTEX_FLOATS * indices[i - i % 3] + 3 + i % 3])
                .toArray();
        Structure scene = structures.instances(IntStream.range(0, copies)
                .mapToObj(i -> new Instance(knot, i, placement(i, copies)))
                .toList());
        Buffer pixels = plan.buffer(4 * size.pixels());
        Descriptors descriptors = plan.descriptors(List.of(), pixels, plan.buffer(normals));
        structures.describe(descriptors, scene);
        return new Knots(knot, scene, pixels, descriptors);
    }

    /** Several copies stand in rows, each turned about the vertical. A layer behind the first is larger, and fills its gaps. */
    private static double[] placement(int index, int copies) {
        int layer = index / IN_A_LAYER;
        int row = index % IN_A_LAYER / IN_A_ROW;
        double spread = 1 + 0.6 * layer;
        double size = copies == 1 ? 1 : 0.4 * spread * spread;
        double x = copies == 1 ? 0 : 1.7 * spread * (index % IN_A_ROW - 2.5);
        double y = copies == 1 ? 0 : 1.4 * spread * (row - 1.5);
        double c = size * cos(0.7 * index);
        double s = size * sin(0.7 * index);
        return new double[] {c, 0, s, x, 0, size, 0, y, -s, 0, c, index * 3 % 5 * 0.5 + 4 * layer};
    }
}
