package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import java.util.stream.IntStream;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rasterization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeometryShaderTest {
    /** Emits the corners of a pixel's square, or of a wider box. */
    private static final String BOX = """
            layout(location = 0) in float given[];
            layout(location = 0) out float value;
            void corner(vec2 at, float flatValue) {
                gl_Position = vec4(at / 64 - 1, 0, 1);
                value = flatValue;
                EmitVertex();
            }
            void box(vec2 at, float flatValue) {
                for (int i = 0; i < 4; i++) corner(at + vec2(i / 2, i % 2), flatValue);
                EndPrimitive();
            }
            vec2 place(int i) { return (gl_in[i].gl_Position.xy + 1) * 64; }
            """;

    private static Canvas canvas(int topology, String layouts, String main) {
        Canvas canvas = new Canvas();
        canvas.topology = topology;
        canvas.geometry = Canvas.shader(Stage.GEOMETRY, layouts + BOX + main);
        return canvas;
    }

    private static Canvas fromPoints(String output, String main) {
        return canvas(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, "layout(points) in; layout(" + output + ") out;", main);
    }

    @Test
    void eachInvocationEmitsAsMuchAsItLikesAndNoMoreThanItDeclared() {
        Canvas canvas = fromPoints(
                "triangle_strip, max_vertices = 12",
                "void main() { for (int i = 0; i < given[0]; i++) box(place(0) + vec2(i, 0), i + 1); }");
        canvas.draw(0, 0, 0, 2, 0, 1, 0, 0, 0, 2, 0, 5, 0, 3, 0, 1);
        assertEquals(
                List.of("12000", "00000", "12300", "10000"),
                IntStream.range(0, 4).mapToObj(y -> canvas.row(y, 5)).toList());
        assertEquals(4, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT));
        assertEquals(12, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_PRIMITIVES_BIT));
        assertEquals(12, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT));
    }

    @Test
    void theLargestOutputLosesNothing() {
        Canvas canvas = canvas(
                VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                "layout(points, invocations = 32) in; layout(triangle_strip, max_vertices = 256) out;",
                """
                void main() {
                    for (int i = 0; i < 64; i++) box(vec2(i, 32 * gl_PrimitiveIDIn + gl_InvocationID), given[0]);
                }""");
        canvas.draw(0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3);
        assertEquals(64 * 32 * 6, canvas.sum());
        assertEquals(3, canvas.value(63, 95));
    }

    @Test
    void adjacentVerticesAreReadByAnyIndex() {
        Canvas canvas = canvas(
                VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY,
                "layout(lines_adjacency, invocations = 4) in; layout(triangle_strip, max_vertices = 4) out;",
                "void main() { box(vec2(gl_InvocationID, gl_PrimitiveIDIn), given[gl_InvocationID]); }");
        canvas.draw(0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 5);
        assertEquals("1234 2345", canvas.row(0, 4) + " " + canvas.row(1, 4));
    }

    @ParameterizedTest
    @CsvSource({"false, 1, 2", "true, 3, 4"})
    void aStripKeepsItsWindingAndItsProvokingVertices(boolean provokingLast, float first, float second) {
        Canvas canvas = fromPoints(
                "triangle_strip, max_vertices = 4",
                "void main() { for (int i = 0; i < 4; i++) corner(8 * vec2(i / 2, i % 2), i + 1); }");
        canvas.provokingLast = provokingLast;
        canvas.cullMode = VK_CULL_MODE_BACK_BIT;
        canvas.draw(0, 0, 0, 0);
        assertEquals(first, canvas.value(0, 0));
        assertEquals(second, canvas.value(7, 7));
    }

    @Test
    void fragmentsSeeThePrimitiveIdThatTheShaderWrote() {
        Canvas canvas = fromPoints(
                "triangle_strip, max_vertices = 4",
                "void main() { gl_PrimitiveID = 7 - gl_PrimitiveIDIn; box(place(0), 0); }");
        canvas.fragment = Canvas.shader(Stage.FRAGMENT, Canvas.FRAGMENT.replace("vec4(value", "vec4(gl_PrimitiveID"));
        assertEquals("76", canvas.draw(0, 0, 0, 0, 1, 0, 0, 0).row(0, 2));
    }

    @Test
    void aStippleBeginsAgainWithEachStrip() {
        Canvas canvas = fromPoints("line_strip, max_vertices = 6", """
                void main() {
                    corner(vec2(0, 0.5), 1); corner(vec2(3, 0.5), 1); corner(vec2(6, 0.5), 1);
                    EndPrimitive();
                    corner(vec2(6, 0.5), 2); corner(vec2(10, 0.5), 2);
                }""");
        canvas.stipple = new Rasterization.Stipple(1, 0x3333);
        assertEquals("1100112200", canvas.draw(0, 0, 0, 0).row(0, 10));
    }

    @Test
    void drawsWithOtherPushConstantsDoNotShareItsBatches() {
        Canvas canvas = fromPoints("triangle_strip, max_vertices = 4", """
                layout(push_constant) uniform Pushed { int x; };
                void main() { box(vec2(x, 0), x + 1); }""");
        Draw draw = Draw.of(canvas.state(), canvas.buffer(0, 0, 0, 0), 1);
        for (int x = 0; x < 3; x++) {
            Native.putInt(canvas.resources + BindingBlock.PUSH_CONSTANTS, x);
            canvas.add(draw);
        }
        assertEquals("1230", canvas.finish().row(0, 4));
    }
}
