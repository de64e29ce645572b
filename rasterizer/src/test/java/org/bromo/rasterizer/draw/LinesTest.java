package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.KHRLineRasterization.*;
import static org.lwjgl.vulkan.VK10.*;

import java.util.Random;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Viewport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
    private static Canvas lines(int topology, int mode) {
        Canvas canvas = new Canvas();
        canvas.topology = topology;
        canvas.lineMode = mode;
        return canvas;
    }

    /** The specification's rule, with its perturbation, by walking along the line. */
    private static boolean leavesDiamond(float[] line, int x, int y) {
        boolean entered = false;
        boolean inside = false;
        for (int step = 0; step <= 4096; step++) {
            double atX = line[0] + (line[4] - line[0]) * (step / 4096.0) - 1e-5;
            double atY = line[1] + (line[5] - line[1]) * (step / 4096.0) - 1e-10;
            inside = Math.abs(atX - x - 0.5) + Math.abs(atY - y - 0.5) < 0.5;
            entered |= inside;
        }
        return entered && !inside;
    }

    @Test
    void aBresenhamLineHasOnePixelForEachDiamondThatItLeaves() {
        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
            // One end is 4 pixels from the other on the major axis, so that no crossing comes within rounding of a tie.
            float x = 5 + random.nextInt(8) / 8f + 1 / 16f;
            float y = 5 + random.nextInt(8) / 8f + 1 / 128f;
            float major = random.nextBoolean() ? 4 : -4;
            float minor = random.nextInt(7) - 3;
            float[] line = i % 2 == 0
                    ? new float[] {x, y, 0, 1, x + major, y + minor, 0, 1}
                    : new float[] {y, x, 0, 1, y + minor, x + major, 0, 1};
            Canvas canvas = lines(VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_LINE_RASTERIZATION_MODE_BRESENHAM_KHR)
                    .draw(line);
            for (int pixel = 0; pixel < 144; pixel++) {
                assertEquals(leavesDiamond(line, pixel % 12, pixel / 12) ? 1 : 0, canvas.value(pixel % 12, pixel / 12));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"2, 5", "5, 2"})
    void aBresenhamLineBetweenTheEdgesOfPixelsCoversThoseBetween(float from, float to) {
        Canvas canvas = lines(VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_LINE_RASTERIZATION_MODE_BRESENHAM_KHR);
        assertEquals("0011100", canvas.draw(from, 0.5f, 0, 1, to, 0.5f, 0, 1).row(0, 7));
    }

    @ParameterizedTest
    @CsvSource({"1, 1100111100110011110000", "2, 1100111100000000000000"})
    void aStippleRestartsForEachLineOfAListAndGoesOnAlongAStrip(int topology, String expected) {
        for (int mode :
                new int[] {VK_LINE_RASTERIZATION_MODE_RECTANGULAR_KHR, VK_LINE_RASTERIZATION_MODE_BRESENHAM_KHR}) {
            Canvas canvas = lines(topology, mode);
            canvas.stipple = new Rasterization.Stipple(2, 0b1101);
            canvas.draw(0.25f, 0.5f, 0, 1, 10.25f, 0.5f, 0, 1, 10.25f, 0.5f, 0, 1, 20.25f, 0.5f, 0, 1);
            assertEquals(expected, canvas.row(0, expected.length()));
        }
    }

    @Test
    void aStippleGoesOnWhereAStripOutlastsAChunk() {
        int lines = 2 * Chunk.MAX_PRIMITIVES;
        float[] strip = new float[4 * (lines + 1)];
        for (int i = 0; i <= lines; i++) {
            System.arraycopy(new float[] {i / 64f, 0.5f, 0, 1}, 0, strip, 4 * i, 4);
        }
        Canvas canvas = lines(VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, VK_LINE_RASTERIZATION_MODE_RECTANGULAR_KHR);
        canvas.stipple = new Rasterization.Stipple(3, 0x8001);
        assertEquals(
                "111" + "0".repeat(42) + "111111" + "0".repeat(13),
                canvas.draw(strip).row(0, 64));
    }

    @ParameterizedTest
    @ValueSource(floats = {1, 2.5f})
    void theCoverageOfASmoothLineAddsUpToItsArea(float width) {
        Canvas canvas = lines(VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_KHR);
        canvas.lineWidth = width;
        assertEquals(
                50 * width, canvas.draw(10.3f, 10.1f, 0, 1, 50.3f, 40.1f, 0, 1).sum(), 0.5);
    }

    @Test
    void theWidestLineHasItsWholeWidth() {
        Canvas canvas = lines(VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_LINE_RASTERIZATION_MODE_DEFAULT_KHR);
        canvas.lineWidth = 64;
        assertEquals(
                "00" + "1".repeat(64) + "00",
                canvas.draw(34, 0, 0, 1, 34, 128, 0, 1).row(1, 68));
    }

    @Test
    void aWideLineIsCutToTheViewport() {
        Canvas canvas = lines(VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_LINE_RASTERIZATION_MODE_DEFAULT_KHR);
        canvas.lineWidth = 20;
        canvas.viewport = new Viewport(2, 0, 4, 4, 0, 1, canvas.viewport.scissor());
        assertEquals("00111100", canvas.draw(64, 0, 0, 1, 64, 128, 0, 1).row(1, 8));
    }
}
