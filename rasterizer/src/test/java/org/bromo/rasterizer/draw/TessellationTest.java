package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_BACK_BIT;
import static org.lwjgl.vulkan.VK10.VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.IntStream;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Feedback;
import org.bromo.rasterizer.state.Streams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TessellationTest {
    /** Each patch is a point, whose flat value is its level. Its z is passed on for the whole patch. */
    private static final String CONTROL = """
            layout(vertices = 1) out;
            layout(location = 0) in float level[];
            layout(location = 0) patch out vec3 place;
            void main() {
                place = vec3((gl_in[0].gl_Position.xy + 1) * 64, gl_in[0].gl_Position.z);
                gl_TessLevelOuter = float[](level[0], level[0], level[0], level[0]);
                gl_TessLevelInner = float[](level[0], level[0]);
            }""";

    /** Draws a square of the given side, with the patch's z as its value. */
    private static final String SQUARE = """
            layout(%s) in;
            layout(location = 0) patch in vec3 place;
            layout(location = 0) out float value;
            void main() {
                gl_Position = vec4((place.xy + %d * gl_TessCoord.xy) / 64 - 1, 0, 1);
                value = place.z;
            }""";

    private final Canvas canvas = new Canvas();

    private void use(String control, String evaluation) {
        canvas.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        canvas.control = Canvas.shader(Stage.TESSELLATION_CONTROL, control);
        canvas.evaluation = Canvas.shader(Stage.TESSELLATION_EVALUATION, evaluation);
    }

    private MemorySegment capture(int words) {
        MemorySegment memory = Arena.ofAuto().allocate(4L * words, 8);
        Feedback feedback = new Feedback();
        feedback.bind(0, memory.address(), memory.byteSize(), 0);
        canvas.renderer.setStreams(Streams.NONE.with(feedback));
        return memory;
    }

    @ParameterizedTest
    @ValueSource(strings = {"equal_spacing", "fractional_even_spacing", "fractional_odd_spacing"})
    void patchesOfAnyLevelCoverEachPixelOnce(String spacing) {
        use(CONTROL, SQUARE.formatted("quads, " + spacing, 32));
        float[] patches = new float[4 * 16];
        for (int i = 0; i < 16; i++) {
            System.arraycopy(new float[] {i % 4 * 32, i / 4 * 32, i + 1, 1 + 4.3f * i}, 0, patches, 4 * i, 4);
        }
        canvas.draw(patches);
        for (int pixel = 0; pixel < Canvas.SIZE * Canvas.SIZE; pixel++) {
            int x = pixel % Canvas.SIZE;
            int y = pixel / Canvas.SIZE;
            assertEquals(y / 32 * 4 + x / 32 + 1, canvas.value(x, y), x + ", " + y);
        }
    }

    @ParameterizedTest
    @CsvSource({"ccw, false, 64", "cw, false, 0", "ccw, true, 0", "cw, true, 64"})
    void theWindingIsRelativeToTheDomainsOrigin(String winding, boolean lowerLeft, int pixels) {
        use(CONTROL, SQUARE.formatted("quads, " + winding, 8));
        canvas.lowerLeftDomain = lowerLeft;
        canvas.cullMode = VK_CULL_MODE_BACK_BIT;
        assertEquals(pixels, canvas.draw(0, 0, 1, 5).sum());
    }

    @Test
    void statisticsCountPatchesAndWhatComesOfThem() {
        use(CONTROL, SQUARE.formatted("quads", 8));
        canvas.draw(0, 0, 1, 4, 8, 0, 1, 0, 16, 0, 1, 1);
        assertEquals(3, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT));
        assertEquals(3, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT));
        assertEquals(
                25 + 4,
                canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT));
        assertEquals(32 + 2, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT));
    }

    @Test
    void patchesOfManyScenesArriveInOrderWhateverTheirLevels() {
        int patches = 70_000;
        canvas.vertex = Canvas.shader(Stage.VERTEX, "void main() {}");
        use("""
                layout(vertices = 2) out;
                void main() { gl_TessLevelOuter[gl_InvocationID] = gl_PrimitiveID % 9999 == 7 ? 64 : gl_PrimitiveID % 3; }""", """
                layout(isolines, point_mode) in;
                layout(location = 1, xfb_offset = 0) out int patchId;
                void main() { patchId = gl_PrimitiveID; }""");
        int[] expected = IntStream.range(0, 2 * patches)
                .map(i -> i % patches)
                .flatMap(id -> {
                    int level = id % 9999 == 7 ? 64 : id % 3;
                    return IntStream.generate(() -> id).limit(level * (level + 1));
                })
                .toArray();
        MemorySegment buffer = capture(expected.length);
        canvas.add(Draw.of(canvas.state(), List.of(), patches).withInstances(0, 2));
        canvas.finish();
        assertArrayEquals(expected, buffer.toArray(ValueLayout.JAVA_INT));
    }

    @Test
    void aRestartDropsAnIncompletePatchAndAStrayIndexReadsTheLastPoint() {
        canvas.vertex =
                Canvas.shader(Stage.VERTEX, "layout(location = 0) out int n; void main() { n = gl_VertexIndex; }");
        use("""
                layout(vertices = 4) out;
                layout(location = 0) in int given[];
                layout(location = 0) out int passed[];
                void main() {
                    passed[gl_InvocationID] = given[gl_InvocationID];
                    gl_TessLevelOuter[gl_InvocationID] = 1;
                }""", """
                layout(isolines, point_mode) in;
                layout(location = 0) in int n[];
                layout(location = 1, xfb_offset = 0) out int digits;
                void main() { digits = 1000 * n[0] + 100 * n[1] + 10 * n[3] + n[gl_PrimitiveID - 5]; }""");
        canvas.patchSize = 3;
        canvas.primitiveRestart = true;
        MemorySegment buffer = capture(5);
        canvas.add(Draw.of(canvas.state(), List.of(), 10).withIndices(canvas.indices(1, 2, 3, 4, 5, -1, 6, 7, 8, 9)));
        canvas.finish();
        assertArrayEquals(new int[] {1233, 1233, 6788, 6788, 0}, buffer.toArray(ValueLayout.JAVA_INT));
    }

    @Test
    void aGeometryShaderTakesTheTessellatorsPrimitives() {
        use(CONTROL, SQUARE.formatted("isolines", 64));
        canvas.geometry = Canvas.shader(Stage.GEOMETRY, """
                layout(lines) in;
                layout(triangle_strip, max_vertices = 4) out;
                layout(location = 0) out float value;
                void main() {
                    for (int i = 0; i < 4; i++) {
                        gl_Position = gl_in[i / 2].gl_Position + vec4(0, i % 2 / 64.0, 0, 0);
                        value = gl_PrimitiveIDIn + 1;
                        EmitVertex();
                    }
                }""");
        canvas.draw(0, 0, 0, 64, 64, 0, 0, 2);
        assertEquals(64 * 64 + 2 * 64 * 2, canvas.sum());
        assertEquals(2, canvas.value(127, 32));
    }

    @Test
    void drawsKeepTheirOrderAndTheirPushConstants() {
        DrawState plain = canvas.state();
        use(CONTROL, """
                layout(quads) in;
                layout(push_constant) uniform Pushed { int x; };
                layout(location = 0) out float value;
                void main() {
                    gl_Position = vec4((gl_TessCoord.xy + vec2(x, 0)) / 64 - 1, x / 8.0, 1);
                    value = x + 1;
                }""");
        Draw patch = Draw.of(canvas.state(), canvas.buffer(0, 0, 0, 2), 1);
        for (int x = 0; x < 4; x++) {
            Native.putInt(canvas.resources + BindingBlock.PUSH_CONSTANTS, x);
            canvas.add(patch);
            if (x == 1) {
                canvas.add(Draw.of(plain, canvas.buffer(0, 0, 1, 0, 64, 0, 1, 0, 0, 64, 1, 0), 3));
            }
        }
        assertEquals("12340", canvas.finish().row(0, 5));
        assertEquals(
                List.of(1f, 1f, 0.25f, 0.375f),
                IntStream.range(0, 4).mapToObj(x -> canvas.depth(x, 0)).toList());
    }
}
