package org.bromo.tools.bench.scenes;

import static java.lang.Math.cos;
import static java.lang.Math.sin;

import java.util.List;
import java.util.stream.IntStream;
import org.bromo.tools.bench.scenes.ScenePlan.Buffer;
import org.bromo.tools.bench.scenes.ScenePlan.Descriptors;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.bench.scenes.Structures.Instance;
import org.bromo.tools.bench.scenes.Structures.Structure;

/** The scenes with ray queries. The eye is at z = -8, and y points down. */
final class RayScenes {
    private static final int WORKGROUP = 64;

    /** A vertex has a position, a normal and two coordinates. */
    private static final int VERTEX_FLOATS = 8;

    private RayScenes() {}

    static void shadows(ScenePlan plan, double scale) {
        draw(plan, SolidScenes.knot(500, 20, 1), 24, BenchScene.screen(scale / 4), false);
    }

    /** The picture is small, so that the build takes nearly all of the time. */
    static void build(ScenePlan plan, double scale) {
        draw(plan, SolidScenes.knot(1000, 100, scale), 1, new Size(64, 36), true);
    }

    private static void draw(ScenePlan plan, TriangleMesh mesh, int copies, Size size, boolean rebuilds) {
        Structures structures = new Structures(plan);
        int[] vertices = mesh.vertices();
        int[] indices = mesh.indices();
        Structure knot =
                structures.triangles(structures.input(vertices), VERTEX_FLOATS * Float.BYTES, structures.input(indices));
        // Each triangle takes the normal of its first vertex.
        int[] normals = IntStream.range(0, indices.length)
                .map(i -> vertices[VERTEX_FLOATS * indices[i - i % 3] + 3 + i % 3])
                .toArray();
        Structure scene = structures.instances(IntStream.range(0, copies)
                .mapToObj(i -> new Instance(knot, 0, placement(i, copies)))
                .toList());
        Buffer pixels = plan.buffer(4 * size.pixels());
        Descriptors descriptors = plan.descriptors(List.of(), pixels, plan.buffer(normals));
        structures.describe(descriptors, scene);
        if (rebuilds) {
            structures.build(knot);
            structures.build(scene);
        }
        plan.use(plan.compute("shadows.comp"), descriptors);
        plan.push(size.width(), size.height());
        plan.dispatch(Math.ceilDiv(size.pixels(), WORKGROUP));
        plan.show(pixels, size);
    }

    /** Several copies stand in rows of six, each turned about the vertical. */
    private static double[] placement(int index, int copies) {
        double size = copies == 1 ? 1 : 0.4;
        int row = index / 6;
        double x = copies == 1 ? 0 : 1.7 * (index % 6 - 2.5);
        double y = copies == 1 ? 0 : 1.4 * (row - 1.5);
        double c = size * cos(0.7 * index);
        double s = size * sin(0.7 * index);
        return new double[] {c, 0, s, x, 0, size, 0, y, -s, 0, c, index * 3 % 5 * 0.5};
    }
}
