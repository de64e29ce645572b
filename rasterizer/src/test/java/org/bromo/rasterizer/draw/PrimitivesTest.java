package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.*;

import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.geometry.Topology;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rasterization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrimitivesTest {
    private static float[] triangle(float z) {
        return new float[] {0, 0, z, 1, 8, 0, z, 1, 0, 8, z, 1};
    }

    @ParameterizedTest
    @CsvSource({"TRIANGLE_STRIP, false, 1122", "TRIANGLE_STRIP, true, 3344"})
    void flatValuesComeFromTheProvokingVertex(Topology topology, boolean last, String expected) {
        Canvas canvas = new Canvas();
        canvas.topology = topology.ordinal();
        canvas.provokingLast = last;
        canvas.cullMode = VK_CULL_MODE_BACK_BIT;
        assertEquals(
                expected,
                canvas.draw(0, 0, 0, 1, 0, 1, 0, 2, 4, 0, 0, 3, 4, 1, 0, 4).row(0, 4));
    }

    @ParameterizedTest
    @CsvSource({"false, -0.5, 0, 0", "true, -0.5, 1, 0.25", "true, -1.5, 0, 0", "true, 1, 1, 1"})
    void theNearPlaneCanBeAtMinusOne(boolean negativeOneToOne, float z, float drawn, float depth) {
        Canvas canvas = new Canvas();
        canvas.negativeOneToOne = negativeOneToOne;
        canvas.draw(triangle(z));
        assertEquals(drawn, canvas.value(1, 1));
        assertEquals(depth, canvas.depth(1, 1));
    }

    /** The representations are the format's own, a forced fixed point, and the float 1. */
    @ParameterizedTest
    @CsvSource({"0, false, 0x1p-26", "1, true, 0x1p-24", "1, false, 0x1p-24", "2, false, 1"})
    void theRepresentationGivesTheUnitOfDepthBias(int representation, boolean exact, double unit) {
        Canvas canvas = new Canvas();
        canvas.bias = new Rasterization.Bias((float) (0.25 / unit), 0, 0, representation, exact);
        assertEquals(0.375f, canvas.draw(triangle(0.125f)).depth(1, 1));
    }

    @Test
    void anAttributeThatIsPartlyPastItsBufferIsAllZeros() {
        Canvas canvas = new Canvas();
        canvas.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
        canvas.vertex = Canvas.shader(
                Stage.VERTEX,
                Canvas.VERTEX.replace("given.xy", "(given.xy + 0.5)").replace("given.w", "1"));
        assertEquals("1010", canvas.draw(2, 0, 0, 0, 3, 0, 0).row(0, 4));
    }

    /**
     * The points lie around a corner of four tiles, with edges on and off the pixels' centres, and with sizes on both
     * sides of a mask's.
     */
    @ParameterizedTest
    @CsvSource({"64, 64, 1", "63.5, 20.5, 2", "61.25, 66, 7.5", "62.5, 63, 8", "64, 62.5, 8.5", "1, 127.5, 5"})
    void aPointCoversEachCentreInItsSquareOnce(float x, float y, float size) {
        Canvas canvas = new Canvas();
        canvas.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
        canvas.vertex = Canvas.shader(
                Stage.VERTEX, Canvas.VERTEX.replace("value = given.w", "value = 1; gl_PointSize = given.w"));
        canvas.draw(x, y, 0, size);
        for (int row = 0; row < Canvas.SIZE; row++) {
            for (int column = 0; column < Canvas.SIZE; column++) {
                float across = column + 0.5f - (x - size / 2);
                float down = row + 0.5f - (y - size / 2);
                boolean inside = across >= 0 && across < size && down >= 0 && down < size;
                assertEquals(inside ? 1 : 0, canvas.value(column, row), column + "," + row);
            }
        }
    }

    @Test
    void theCornersOfAPolygonDrawnAsPointsHaveTheirOwnSize() {
        Canvas canvas = new Canvas();
        canvas.polygonMode = VK_POLYGON_MODE_POINT;
        canvas.vertex = Canvas.shader(
                Stage.VERTEX, Canvas.VERTEX.replace("value = given.w", "value = 1; gl_PointSize = given.w"));
        assertEquals(
                1 + 4 + 9, canvas.draw(10, 10, 0, 1, 20, 10, 0, 2, 10, 20, 0, 3).sum());
    }

    @Test
    void statisticsCountEachInstanceAndEachIndexedVertexOnce() {
        Canvas canvas = new Canvas();
        canvas.add(Draw.of(canvas.state(), canvas.buffer(triangle(0)), 6)
                .withIndices(canvas.indices(0, 1, 2, 2, 1, 5))
                .withInstances(0, 5));
        canvas.finish();
        assertEquals(30, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT));
        assertEquals(10, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT));
        assertEquals(20, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT));
        assertEquals(10, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT));
    }
}
