package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Feedback;
import org.bromo.rasterizer.state.Streams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedbackTest {
    private static final int UNTOUCHED = -1;
    private static final String NUMBERING = """
            layout(location = 1, xfb_buffer = 0, xfb_offset = 0) out int number;
            void main() { number = gl_VertexIndex; }""";

    private final Canvas canvas = new Canvas();
    private final Feedback feedback = new Feedback();
    private final Streams.Counts captured = new Streams.Counts(new AtomicLong(), new AtomicLong());
    private final Streams.Counts generated = new Streams.Counts(new AtomicLong(), new AtomicLong());

    private MemorySegment bind(int buffer, int words) {
        MemorySegment memory = Arena.ofAuto().allocate(4L * words, 8).fill((byte) UNTOUCHED);
        feedback.bind(buffer, memory.address(), memory.byteSize(), 0);
        return memory;
    }

    private void draw(int topology, int vertices, int queriedStream) {
        canvas.topology = topology;
        canvas.renderer.setStreams(
                Streams.NONE.with(feedback).with(queriedStream, true, captured).with(queriedStream, false, generated));
        canvas.add(Draw.of(canvas.state(), List.of(), vertices));
        canvas.finish();
    }

    private static int[] words(MemorySegment memory) {
        return memory.toArray(ValueLayout.JAVA_INT);
    }

    @Test
    void primitivesOfManyChunksArriveInOrderWhateverEachEmits() {
        int points = 50_000;
        canvas.vertex = Canvas.shader(Stage.VERTEX, "void main() {}");
        canvas.geometry = Canvas.shader(Stage.GEOMETRY, """
                layout(points, invocations = 2) in;
                layout(points, max_vertices = 2) out;
                layout(location = 1, xfb_buffer = 0, xfb_offset = 0) out int number;
                void main() {
                    for (int i = 0; i < gl_PrimitiveIDIn % 3; i++) {
                        number = 4 * gl_PrimitiveIDIn + 2 * gl_InvocationID + i;
                        EmitVertex();
                    }
                }""");
        int[] expected =
                IntStream.range(0, 4 * points).filter(n -> n % 2 < n / 4 % 3).toArray();
        MemorySegment buffer = bind(0, expected.length);
        draw(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, points, 0);
        assertArrayEquals(expected, words(buffer));
        assertEquals(4L * expected.length, feedback.position(0));
    }

    @Test
    void aPrimitiveThatDoesNotFitIsCountedAndNotWritten() {
        canvas.vertex = Canvas.shader(Stage.VERTEX, NUMBERING);
        MemorySegment buffer = bind(0, 8);
        draw(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, 7, 0);
        assertArrayEquals(new int[] {0, 1, 2, 1, 3, 2, UNTOUCHED, UNTOUCHED}, words(buffer));
        assertEquals(2, captured.written().get());
        assertEquals(5, captured.arrived().get());
        assertEquals(5, generated.arrived().get());
    }

    @Test
    void gapsStayAndDoublesAreAligned() {
        canvas.vertex = Canvas.shader(Stage.VERTEX, """
                struct Pair { int a; double b; int c; };
                layout(location = 1, xfb_buffer = 1, xfb_stride = 40) out Block {
                    layout(xfb_offset = 0) Pair pair;
                    int skipped;
                    layout(xfb_offset = 32) int last;
                };
                void main() { pair = Pair(1, packDouble2x32(uvec2(2, 3)), 4); skipped = 5; last = 6; }""");
        MemorySegment buffer = bind(1, 10);
        draw(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1, 0);
        assertArrayEquals(
                new int[] {1, UNTOUCHED, 2, 3, 4, UNTOUCHED, UNTOUCHED, UNTOUCHED, 6, UNTOUCHED}, words(buffer));
    }

    @Test
    void eachStreamJoinsItsOwnStripsAndOnlyTheChosenOneIsDrawn() {
        canvas.vertex = Canvas.shader(Stage.VERTEX, "void main() {}");
        canvas.geometry = Canvas.shader(Stage.GEOMETRY, """
                layout(points) in;
                layout(line_strip, max_vertices = 8) out;
                layout(location = 0) out float value;
                layout(location = 1, stream = 0, xfb_buffer = 0, xfb_offset = 0) out int first;
                layout(location = 2, stream = 3, xfb_buffer = 2, xfb_offset = 0) out int second;
                void main() {
                    for (int i = 0; i < 4; i++) {
                        gl_Position = vec4(i / 64.0 - 1, 0.5 / 64 - 1, 0, 1);
                        value = 1;
                        first = i;
                        EmitStreamVertex(0);
                        value = 2;
                        second = 10 + i;
                        EmitStreamVertex(3);
                        if (i == 1) EndStreamPrimitive(3);
                    }
                }""");
        MemorySegment first = bind(0, 6);
        MemorySegment second = bind(2, 4);
        canvas.stream = 3;
        draw(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1, 3);
        assertArrayEquals(new int[] {0, 1, 1, 2, 2, 3}, words(first));
        assertArrayEquals(new int[] {10, 11, 12, 13}, words(second));
        assertEquals(2, generated.arrived().get());
        assertEquals("2020", canvas.row(0, 4));
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "1, 00"})
    void withoutAGeometryShaderOnlyTheFirstStreamHasPrimitives(int stream, String drawn) {
        canvas.vertex = Canvas.shader(Stage.VERTEX, """
                layout(location = 0) out float value;
                void main() {
                    gl_Position = vec4(gl_VertexIndex / 64.0 - 1, 0.5 / 64 - 1, 0, 1);
                    value = 1;
                }""");
        canvas.stream = stream;
        draw(VK_PRIMITIVE_TOPOLOGY_LINE_LIST, 2, 0);
        assertEquals(drawn, canvas.row(0, 2));
    }
}
