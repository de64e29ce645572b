package org.bromo.rasterizer.geometry;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.Rasterization;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrimitiveAssemblyTest {
    /** A dash restarts the primitive. */
    @ParameterizedTest
    @CsvSource({
        "TRIANGLE_STRIP, 0123-45-6789, 012132678798",
        "TRIANGLE_FAN, -0123--456, 120230564",
        "TRIANGLE_LIST, 01-2345-678-, 234678",
        "TRIANGLE_LIST, 9-012345, 012345",
        "LINE_LIST, 012-34, 0134",
        "LINE_STRIP_WITH_ADJACENCY, 01234-567, 01231234",
        "TRIANGLE_STRIP_WITH_ADJACENCY, 01234567-012345, 012643256740012543"
    })
    void aRestartDropsWhatIsIncompleteAndBeginsAgain(Topology topology, String written, String expected) {
        long memory = Native.allocate(2L * written.length());
        for (int i = 0; i < written.length(); i++) {
            Native.putShort(memory + 2L * i, (short) Character.digit(written.charAt(i), 10));
        }
        Rasterization restarting = Rasterization.DEFAULT.withInputAssembly(
                new Rasterization.InputAssembly(topology.ordinal(), /* primitiveRestart= */ true));
        DrawState state = new DrawState(BoundShaders.NONE, List.of(), restarting, List.of(), null, null, null);
        Indices indices = new Indices(memory, 2L * written.length(), 2);
        PrimitiveAssembly assembly = new PrimitiveAssembly(
                Draw.of(state, List.of(), written.length()).withIndices(indices));

        // The test asks for one primitive at a time, as happens when a chunk ends inside the draw.
        StringBuilder found = new StringBuilder();
        int[] corners = new int[topology.needed];
        for (int primitive = 0; primitive < assembly.primitives; primitive++) {
            assembly.corners(primitive, 1, topology.needed, corners, 0);
            Arrays.stream(corners).forEach(found::append);
        }
        int[] all = new int[expected.length()];
        assembly.corners(0, (int) assembly.primitives, topology.needed, all, 0);
        Native.free(memory);
        assertEquals(expected, found.toString());
        assertArrayEquals(expected.chars().map(digit -> digit - '0').toArray(), all);
    }
}
