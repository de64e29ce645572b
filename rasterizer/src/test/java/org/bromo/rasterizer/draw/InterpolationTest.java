package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK10.VK_PRIMITIVE_TOPOLOGY_LINE_LIST;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.Viewport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Draws huge triangles of a ground plane from random cameras, and compares each pixel with a model in doubles. */
class InterpolationTest {
    private static final int POSES = Integer.getInteger("bromo.poses", 40);
    private static final double PIXELS = 0.1;
    private static final double NEAR = 0.1;
    private static final Map<String, Shader> SHOWING = new HashMap<>();

    /** The corners are points (x, z, w) of the ground. The camera stands above (0, 0, 1). */
    enum Ground {
        AROUND_THE_EYE(-1e4, -1e4, 1, 1e4, -9e3, 1, -9e3, 1e4, 1),
        A_THOUSAND_UNITS(-1e3, -1e3, 1, 1e3, -1e3, 1, 0, 1e3, 1),
        A_ROAD(-3, -1e4, 1, 3, -1e4, 1, 0.5, 1e4, 1),
        A_CORNER_IN_VIEW(1e4, 1e4, 1, -1e4, 1e4, 1, 0, 2, 1),
        TO_INFINITY(1, 0.25, 0, -1, 0.25, 0, 0, -50, 1);

        final double[] corners;

        Ground(double... corners) {
            this.corners = corners;
        }
    }

    /** A triangle in clip space, as the floats that are drawn. */
    private record Model(Ground ground, float[] clip, Viewport viewport) {
        static Model random(Ground ground, Random random) {
            double yaw = random.nextDouble(-1, 1) * (random.nextBoolean() ? 0.5 : Math.PI);
            double pitch = random.nextDouble(-0.2, random.nextBoolean() ? 0.2 : 1.5);
            double roll = random.nextDouble(2 * Math.PI);
            double height = Math.exp(random.nextDouble(-1.5, 3));
            float[] clip = new float[12];
            for (int i = 0; i < 3; i++) {
                double w = ground.corners[3 * i + 2];
                double[] eye = {ground.corners[3 * i], height * w, ground.corners[3 * i + 1]};
                turn(eye, 0, 2, yaw);
                turn(eye, 1, 2, pitch);
                turn(eye, 0, 1, roll);
                double[] position = {eye[0], eye[1], eye[2] - NEAR * w, eye[2]};
                for (int j = 0; j < 4; j++) {
                    clip[4 * i + j] = (float) position[j];
                }
            }
            // The canvas is often a small window on a large viewport, whose pixels are that much finer.
            int size = random.nextBoolean() ? Canvas.SIZE : 4096;
            Rect scissor = new Rect(0, 0, Canvas.SIZE, Canvas.SIZE);
            int spare = size - Canvas.SIZE + 1;
            return new Model(
                    ground,
                    clip,
                    new Viewport(-random.nextInt(spare), -random.nextInt(spare), size, size, 0, 1, scissor));
        }

        private static void turn(double[] point, int a, int b, double angle) {
            double first = point[a] * Math.cos(angle) - point[b] * Math.sin(angle);
            point[b] = point[a] * Math.sin(angle) + point[b] * Math.cos(angle);
            point[a] = first;
        }

        private double[] column(int component) {
            return new double[] {clip[component], clip[4 + component], clip[8 + component]};
        }

        private double[] world(int component) {
            return new double[] {ground.corners[component], ground.corners[3 + component], ground.corners[6 + component]
            };
        }

        /** The vertices' weights at a position, divided by w. */
        double[] weights(double x, double y) {
            double across = 2 * (x - viewport.x()) / viewport.width() - 1;
            double down = 2 * (y - viewport.y()) / viewport.height() - 1;
            return solve(column(0), column(1), column(3), across, down, 1);
        }

        double depth(double x, double y) {
            return dot(weights(x, y), column(2));
        }

        /** Returns how far from a position a point of the ground appears. */
        double distance(double[] point, double x, double y) {
            double[] weights = solve(world(0), world(1), world(2), point[0], point[1], point[2]);
            double w = dot(weights, column(3));
            return Math.hypot(
                    viewport.x() + (dot(weights, column(0)) / w + 1) * viewport.width() / 2 - x,
                    viewport.y() + (dot(weights, column(1)) / w + 1) * viewport.height() / 2 - y);
        }

        Canvas draw(Shader vertex, Shader fragment, int copies) {
            Canvas canvas = new Canvas();
            canvas.vertex = vertex;
            canvas.fragment = fragment;
            canvas.viewport = viewport;
            // The further triangles are empty, and only make setup take its path for many.
            return canvas.draw(Arrays.copyOf(clip, 12 * copies));
        }
    }

    private static double dot(double[] a, double[] b) {
        return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    }

    private static double[] cross(double[] a, double[] b) {
        return new double[] {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    }

    private static double[] solve(double[] a, double[] b, double[] c, double x, double y, double z) {
        double[] bc = cross(b, c);
        double[] ca = cross(c, a);
        double[] ab = cross(a, b);
        double[] solution = new double[3];
        for (int i = 0; i < 3; i++) {
            solution[i] = (bc[i] * x + ca[i] * y + ab[i] * z) / dot(a, bc);
        }
        return solution;
    }

    private static Shader placing(Ground ground) {
        double[] c = ground.corners;
        return Canvas.shader(Stage.VERTEX, """
                layout(location = 0) in vec4 given;
                layout(location = 0) out vec3 point;
                const vec3 corners[] = {vec3(%s, %s, %s), vec3(%s, %s, %s), vec3(%s, %s, %s)};
                void main() { gl_Position = given; point = corners[gl_VertexIndex %% 3]; }""".formatted(c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], c[8]));
    }

    private static Shader showing(String qualifier, String expression) {
        return Canvas.shader(Stage.FRAGMENT, """
                layout(location = 0) %s in vec3 point;
                layout(location = 0) out vec4 color;
                void main() { color = vec4(%s, 0, 0, 1); }""".formatted(qualifier, expression));
    }

    private static double[] pointAt(Model model, Shader vertex, String expression, Canvas[] drawn, int x, int y) {
        double[] point = new double[3];
        for (int i = 0; i < 3; i++) {
            if (drawn[i] == null) {
                Shader fragment = SHOWING.computeIfAbsent("(" + expression + ")[" + i + "]", text -> showing("", text));
                drawn[i] = model.draw(vertex, fragment, 1);
            }
            point[i] = drawn[i].value(x, y);
        }
        return point;
    }

    @ParameterizedTest
    @EnumSource
    void varyingsDerivativesAndDepthsAreWithinATenthOfAPixel(Ground ground) {
        Shader vertex = placing(ground);
        Shader covering = showing("", "1");
        Random random = new Random(ground.ordinal());
        int checked = 0;
        for (int pose = 0; pose < POSES; pose++) {
            Model model = Model.random(ground, random);
            Canvas covered = model.draw(vertex, covering, 1);
            Canvas[][] drawn = new Canvas[3][3];
            for (int pixel = 0; pixel < Canvas.SIZE * Canvas.SIZE; pixel++) {
                int column = pixel % Canvas.SIZE;
                int row = pixel / Canvas.SIZE;
                if (covered.value(column, row) == 0) {
                    continue;
                }
                checked++;
                double x = column + 0.5;
                double y = row + 0.5;
                String where = "pose " + pose + " at " + column + "," + row;
                double[] point = pointAt(model, vertex, "point", drawn[0], column, row);
                assertEquals(0, model.distance(point, x, y), PIXELS, where);
                if (column % 2 == 0 && row % 2 == 0) {
                    double[] right = pointAt(model, vertex, "point + dFdxFine(point)", drawn[1], column, row);
                    double[] below = pointAt(model, vertex, "point + dFdyFine(point)", drawn[2], column, row);
                    assertEquals(0, model.distance(right, x + 1, y), PIXELS, where);
                    assertEquals(0, model.distance(below, x, y + 1), PIXELS, where);
                }
                double depth = model.depth(x, y);
                double slope = Math.hypot(model.depth(x + 1, y) - depth, model.depth(x, y + 1) - depth);
                assertEquals(depth, covered.depth(column, row), PIXELS * slope + Math.ulp(1f), where);
            }
        }
        assertTrue(checked > POSES * 100, checked + " pixels");
    }

    @Test
    void aVaryingWithoutPerspectiveStaysLinearOnTheScreen() {
        Shader vertex = Canvas.shader(Stage.VERTEX, """
                layout(location = 0) in vec4 given;
                layout(location = 0) out vec3 point;
                void main() { gl_Position = given; point = vec3(given.x / given.w); }""");
        Shader fragment = showing("noperspective", "point.x + 2");
        Random random = new Random(1);
        int checked = 0;
        for (int pose = 0; pose < POSES; pose++) {
            Model model = Model.random(Ground.AROUND_THE_EYE, random);
            Canvas canvas = model.draw(vertex, fragment, 1);
            for (int pixel = 0; pixel < Canvas.SIZE * Canvas.SIZE; pixel++) {
                float value = canvas.value(pixel % Canvas.SIZE, pixel / Canvas.SIZE);
                if (value != 0) {
                    checked++;
                    // The quotient that the vertex shader rounds moves the expected value too.
                    double[] weights = model.weights(pixel % Canvas.SIZE + 0.5, pixel / Canvas.SIZE + 0.5);
                    double expected = 2;
                    for (int i = 0; i < 3; i++) {
                        float w = model.clip[4 * i + 3];
                        expected += weights[i] * w * (model.clip[4 * i] / w);
                    }
                    assertEquals(expected, value, PIXELS * 2 / model.viewport.width(), "pose " + pose);
                }
            }
        }
        assertTrue(checked > POSES * 100, checked + " pixels");
    }

    @Test
    void aTriangleHasTheSameBitsAloneAndAmongMany() {
        Shader vertex = placing(Ground.A_CORNER_IN_VIEW);
        Shader fragment = showing("", "point.y");
        Random random = new Random(2);
        for (int pose = 0; pose < POSES; pose++) {
            Model model = Model.random(Ground.A_CORNER_IN_VIEW, random);
            assertEquals(
                    model.draw(vertex, fragment, 1).sum(),
                    model.draw(vertex, fragment, 64).sum());
        }
    }

    @Test
    void aLineFromFarBehindTheEyeIsPreciseNearIt() {
        Canvas canvas = new Canvas();
        canvas.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
        canvas.vertex = Canvas.shader(Stage.VERTEX, """
                layout(location = 0) in vec4 given;
                layout(location = 0) out vec3 point;
                void main() { gl_Position = given; point = given.www; }""");
        canvas.fragment = showing("", "point.x");
        canvas.viewport = new Viewport(0, 0, Canvas.SIZE, 1, 0, 1, new Rect(0, 0, Canvas.SIZE, 1));
        canvas.draw(0.03125f, 0, 0, -9876.5f, 0.03125f, 0, 0, 8765.25f);
        for (int x = 65; x < Canvas.SIZE; x++) {
            assertEquals(x + 0.5, 64 + 2 / canvas.value(x, 0), PIXELS);
        }
    }
}
