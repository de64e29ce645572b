package org.bromo.tools.explain;

import static org.bromo.tools.explain.ExplainCommandTest.assertInOrder;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.util.stream.Stream;
import org.bromo.tools.endtoend.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the explanations of buffers, storage images and vertices, and the way back through the passes. */
class ExplainValuesTest {
    private static Host.Outcome run(String arguments) throws IOException {
        return Host.KERNELS.run(Stream.of(("explain " + arguments).split(" "))
                .map(each -> each.endsWith(".amber") ? Host.resource("explain/" + each) : each)
                .toArray());
    }

    static String explain(String arguments) throws IOException {
        Host.Outcome outcome = run(arguments);
        assertEquals(0, outcome.status(), outcome.output());
        return outcome.output();
    }

    /** The second workgroup adds 50, 60, 70 and 80. */
    @Test
    void aBuffersBytesShowTheirWriterAndWhoFedItThroughSharedMemory() throws IOException {
        String output = explain("--buffer totals --offset 8 reduce.amber");
        assertInOrder(output, """
                Bytes 8 to 11 of buffer "totals"
                Dispatch 2: vkCmdDispatch(12, 1, 1) with pipeline "second" (reduce.amber:37)
                compute shader, invocation (0, 0, 0) of workgroup (1, 0, 0)
                read values[4] = 50.0  [byte 16 of buffer "input"]
                read partial[2] = 70.0  [stored by invocation (2, 0, 0) at reduce.amber:16]
                read partial[1] = 140.0  [stored by invocation (1, 0, 0) at reduce.amber:19]
                sums[1] = 260.0  [byte 8 of buffer "totals"]  <==
                through shared memory
                invocation (3, 0, 0) of workgroup (1, 0, 0)
                Result: 260.0""");
        assertFalse(output.contains("workgroup (0, 0, 0)") || output.contains("Dispatch 1"), output);
    }

    @Test
    void ofManyAtomicWritersTheFirstAndTheLastAreShown() throws IOException {
        assertInOrder(explain("--buffer totals reduce.amber"), """
                atomicAdd on count with 1
                ... and 16 more invocations
                Result: 48 [30 00 00 00]""");
    }

    /** The last dispatch changes the input again, after it has been read. */
    @Test
    void aSumIsFollowedThroughSharedMemoryToItsLargestTermAsItWasThen() throws IOException {
        String output = explain("--buffer totals --offset 8 --follow reduce.amber");
        assertInOrder(output, """
                Trail
                from values[7] = 80.0, at byte 28 of buffer "input" [1]
                Dispatch 1
                invocation (3, 0, 0) of workgroup (1, 0, 0): values[7] = 80.0
                from values[7] = 8.0
                no command of the frame writes it""");
        assertFalse(output.contains("800"), output);
    }

    @Test
    void aStorageImagesPixelShowsItsStore() throws IOException {
        assertInOrder(explain("--pixel 1,2 --attachment glare passes.amber"), """
                with pipeline "glowing"
                invocation (1, 2, 0) of workgroup (0, 0, 0)
                target at (1, 2) = (8.0, 8.0, 8.0, 8.0)  [bound to image "glare"]  <==
                Result: (8.0, 8.0, 8.0, 8.0)""");
    }

    @Test
    void aNanIsFollowedToTheLineThatMadeItAndToTheOverflowBefore() throws IOException {
        assertInOrder(explain("--pixel 3,3 --follow passes.amber"), """
                [1] The texel 3,3 of image "glare"
                Trail
                color = (NaN, NaN, NaN, NaN)
                passes.amber:25 makes the NaN
                from bloom = Infinity, at texel 3,3 of image "glare"
                target = (70000.0, 70000.0, 70000.0, 70000.0)
                it overflows R16G16B16A16_SFLOAT""");
    }

    /** The texel 8 gives 0.09 to the colour, and the texel 0.75 gives 0.375. */
    @Test
    void theLargestContributionIsNotTheLargestTexel() throws IOException {
        String output = explain("--pixel 0,0 --follow passes.amber");
        assertInOrder(output, "Trail\nfrom scene = 0.75, at texel 0,0 of image \"lit\"\nwith pipeline \"lighting\"");
        assertFalse(output.contains("glowing"), output);
        assertInOrder(explain("--pixel 0,0 --along glare passes.amber"), "Trail\nfrom bloom = 8.0\nglowing");
        assertInOrder(explain("--pixel 0,0 --along all passes.amber"), "Trail\nglowing\nlighting");
    }

    @Test
    void aDrawThatMissesGivesItsReasonsAndOneThatHitsItsVertices() throws IOException {
        assertInOrder(explain("--pixel 4,1 --follow triangles.amber"), """
                Draw 1: vkCmdDraw(15, 1, 0, 0) with pipeline "mesh" misses the pixel
                primitive 2 of instance 0: dropped for a position that is NaN or infinite
                vertex 6: gl_Position = (NaN, 0.0, 0.0, 1.0)
                primitive 1 of instance 0: behind the eye
                primitive 0 of instance 0: outside the view, with x > w
                primitive 3 of instance 0: without area
                primitive 4 of instance 0: beside the pixel, 2.00 pixels from its centre
                it has no instance, or too few vertices
                primitive 0 of instance 1
                vertex 17: gl_Position = (-1.0, 3.0, 0.5, 1.0), at pixel (0.0, 16.0), depth 0.5
                in position = (-1.0, 3.0, 0.5, 1.0)  [byte 272 of buffer "corners"; location 0, R32G32B32A32_SFLOAT
                in shade = 0.25  [byte 4 of buffer "shades"
                out tone = 0.5
                vertex 16: gl_Position = (6.0, -2.0, 1.0, 2.0), at pixel (16.0, 0.0), depth 0.5
                Trail
                from tone = 0.5
                from shade = 0.25, at byte 4 of buffer "shades\"""");
    }

    @Test
    void aVertexIsTracedThroughTessellationAndGeometryInOneInstance() throws IOException {
        String output = explain("--vertex 3 --instance 2 --draw ribbons patches.amber");
        assertInOrder(output, """
                vertex shader, vertex 3 of instance 2
                out corner = (3.0, 2.0)
                tessellation control shader, invocation 1 of patch 1
                end[1] = (0.75, 0.5)
                tessellation evaluation shader
                read end[0] = (0.5, 0.5)
                geometry shader, invocation 0 of primitive 1
                emit gl_Position = (0.5, 1.5, 0.0, 1.0)
                primitive 1 of instance 2: in view
                corner: gl_Position = (0.75, 0.5, 0.0, 1.0), at pixel (56.0, 48.0)""");
        assertFalse(output.contains("patch 0") || output.contains("0.25)"), output);
    }

    @Test
    void aDepthAndStencilBufferGivesBothUnlessOneIsChosen() throws IOException {
        assertInOrder(explain("--pixel 2,1 --attachment tests layers.amber"), "Result: depth 0.25\nResult: stencil 1");
        assertInOrder(explain("--pixel 2,1 --attachment tests --aspect stencil layers.amber"), "S8_UINT\nResult: 1");
    }

    @Test
    void jsonNamesStoresTheirPlacesAndTheTrail() throws IOException {
        assertInOrder(
                explain("--buffer totals --offset 0x8 --follow --json reduce.amber")
                        .replaceAll("\\s+", " "),
                """
                "type": "store", "command": "dispatch", "number": 2
                "stage": "compute"
                "offset": 8, "size": 4 }, "watched": true
                "feeders": [ {
                "result": [ 0, 0, 130, 67 ]
                "trail": [ { "depth": 0
                "report": {""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --buffer total reduce.amber                | no buffer 'total'; there are buffer "input" (192 bytes); buffer "totals"
            --buffer totals --offset 50 reduce.amber   | buffer "totals" (52 bytes) has no 4 bytes at offset 50
            --buffer totals --offset -4 reduce.amber   | --offset is '-4'
            --buffer totals --pixel 1,1 reduce.amber   | needs one of --pixel, --buffer and --vertex
            --pixel 1,1 --offset 4 passes.amber        | go with --buffer
            --pixel 1,1 reduce.amber                   | no colour attachment and no storage image
            --pixel 4,4 --attachment glare passes.amber | image "glare" (R16G16B16A16_SFLOAT, 4x4) has no pixel 4,4
            --pixel 0,0 --along glow passes.amber      | nothing called 'glow' is read on the way; there are bloom; glare
            --vertex 0 triangles.amber                 | choose a --draw; there are Draw 1: vkCmdDraw(15, 1, 0, 0)
            --vertex 0 --draw 4 triangles.amber        | there is no draw '4'
            --vertex 0 --draw 3 triangles.amber        | vertex 0 is in no primitive of Draw 3
            --vertex 0 reduce.amber                    | drew nothing
            """)
    void badInputIsNamed(String arguments, String message) throws IOException {
        run(arguments).assertOneLine(2, message);
    }
}
