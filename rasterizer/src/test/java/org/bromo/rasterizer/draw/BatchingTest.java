package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_PRIMITIVE_TOPOLOGY_POINT_LIST;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.VertexBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that it does not show when draws and vertices share a batch. */
class BatchingTest {
    private static final String PUSHED = "layout(push_constant) uniform P { int index; float values[3]; };";

    private static Canvas points() {
        Canvas canvas = new Canvas();
        canvas.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
        return canvas;
    }

    @Test
    void eachPassFindsTheTilesThatHaveWorkAndNoBinOfAnEarlierPass() {
        Renderer renderer = new Renderer();
        for (int corner : new int[] {0, 3, 1}) {
            Canvas canvas = new Canvas(renderer);
            int x = corner % 2 * 64;
            int y = corner / 2 * 64;
            List<Rect> visited = new ArrayList<>();
            renderer.clear(new Rect(70, 100, 3, 3), (_, part) -> visited.add(part));
            canvas.add(Draw.of(canvas.state(), canvas.buffer(x, y, 0, 1, x + 20, y, 0, 1, x, y + 20, 0, 1), 3));
            renderer.end(List.of());
            assertEquals(List.of(new Rect(70, 100, 3, 3)), visited);
            assertEquals(190, canvas.sum());
            assertEquals(1, canvas.value(x + 2, y + 2));
        }
        renderer.close();
    }

    /** Draw i must give pixel i the value i, through whatever the two shaders read of the draw. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10   | index           | values[1]         | value
            3000 | index           | values[index % 3] | value
            3000 | index           | 0                 | values[2]
            100  | gl_DrawID       | gl_DrawID         | value
            100  | gl_BaseInstance | gl_InstanceIndex  | value
            100  | gl_BaseVertex   | gl_VertexIndex    | value
            """)
    void eachDrawKeepsItsOwnConstants(int draws, String pixel, String vertexValue, String fragmentValue) {
        Canvas canvas = points();
        String position = "(vec2(" + pixel + " % 128, " + pixel + " / 128) + 0.5)";
        canvas.vertex = Canvas.shader(
                Stage.VERTEX,
                PUSHED + Canvas.VERTEX.replace("given.xy", position).replace("given.w", vertexValue));
        canvas.fragment =
                Canvas.shader(Stage.FRAGMENT, PUSHED + Canvas.FRAGMENT.replace("(value,", "(" + fragmentValue + ","));
        DrawState state = canvas.state();
        List<VertexBuffer> buffers = List.of();
        for (int i = 0; i < draws; i++) {
            Native.putInt(canvas.resources, i);
            for (int word = 1; word < 4; word++) {
                Native.putFloat(canvas.resources + 4L * word, i);
            }
            canvas.add(
                    Draw.of(state, buffers, 1).withFirst(i).withInstances(i, 1).withDrawIndex(i));
        }
        canvas.finish();
        for (int i = 0; i < draws; i++) {
            assertEquals(i, canvas.value(i % Canvas.SIZE, i / Canvas.SIZE));
        }
    }

    @Test
    void oneStateDrawsToEachOfTwoTargetsThatDifferOnlyInTheirMemory() {
        Renderer renderer = new Renderer();
        DrawState state = points().state();
        for (int value = 1; value <= 2; value++) {
            Canvas canvas = new Canvas(renderer);
            canvas.add(Draw.of(state, canvas.buffer(0.5f, 0.5f, 0, value), 1));
            assertEquals(value, canvas.finish().sum());
        }
    }

    /** The indices are dense, have gaps, lie far apart, or share their low bits. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 1000, 8192})
    void indicesFindTheirVerticesHoweverFarApartTheyLie(int spacing) {
        Canvas canvas = points();
        float[] vertices = new float[4 * 3 * spacing + 4];
        for (int i = 0; i < 4; i++) {
            System.arraycopy(new float[] {i + 0.5f, 0.5f, 0, 1}, 0, vertices, 4 * i * spacing, 4);
        }
        int[] indices = {3 * spacing, 0, spacing, 3 * spacing, 2 * spacing, 0, 3 * spacing};
        canvas.add(Draw.of(canvas.state(), canvas.buffer(vertices), 7)
                .withIndices(canvas.indices(indices))
                .withInstances(0, 2));
        assertEquals("42260", canvas.finish().row(0, 5));
    }

    /** A shader that writes the layer takes the general way through setup, which makes no masks. */
    @Test
    void smallTrianglesCoverWhatTheGeneralSetupGives() {
        Random random = new Random(1);
        float[] vertices = new float[4 * 3 * 20_000];
        for (int at = 0; at < vertices.length; at += 12) {
            int x = random.nextInt(-8, Canvas.SIZE);
            int y = random.nextInt(-8, Canvas.SIZE);
            float steps = random.nextBoolean() ? 2 : 256;
            int size = random.nextInt(1, 11);
            for (int corner = at; corner < at + 12; corner += 4) {
                vertices[corner] = x + random.nextInt((int) steps * size) / steps;
                vertices[corner + 1] = y + random.nextInt((int) steps * size) / steps;
                vertices[corner + 2] = random.nextFloat(-0.05f, 1.05f);
                vertices[corner + 3] = random.nextInt(1, 1000);
            }
        }
        Canvas general = new Canvas();
        general.vertex = Canvas.shader(
                Stage.VERTEX,
                "#extension GL_ARB_shader_viewport_layer_array : require\n"
                        + Canvas.VERTEX.replace("value =", "gl_Layer = 0; value ="));
        general.draw(vertices);
        Canvas plain = new Canvas().draw(vertices);
        for (int pixel = 0; pixel < Canvas.SIZE * Canvas.SIZE; pixel++) {
            int x = pixel % Canvas.SIZE;
            int y = pixel / Canvas.SIZE;
            assertEquals(general.value(x, y), plain.value(x, y));
            assertEquals(general.depth(x, y), plain.depth(x, y));
        }
    }
}
