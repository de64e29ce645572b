package org.bromo.rasterizer.geometry;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
    /** The primitives of eight vertices, from the specification's "Primitive Topologies". */
    @ParameterizedTest
    @CsvSource({
        "POINT_LIST, 0 1 2 3 4 5 6 7",
        "LINE_LIST, 01 23 45 67",
        "LINE_STRIP, 01 12 23 34 45 56 67",
        "TRIANGLE_LIST, 012 345",
        "TRIANGLE_STRIP, 012 132 234 354 456 576",
        "TRIANGLE_FAN, 120 230 340 450 560 670",
        "LINE_LIST_WITH_ADJACENCY, 12 56",
        "LINE_STRIP_WITH_ADJACENCY, 12 23 34 45 56",
        "TRIANGLE_LIST_WITH_ADJACENCY, 024",
        "TRIANGLE_STRIP_WITH_ADJACENCY, 024 264"
    })
    void primitivesBeginWithTheirProvokingVertex(Topology topology, String expected) {
        assertEquals(expected, primitives(topology, false));
    }

    @ParameterizedTest
    @CsvSource({
        "LINE_STRIP, 01 12 23 34 45 56 67",
        "TRIANGLE_LIST, 012 345",
        "TRIANGLE_STRIP, 012 213 234 435 456 657",
        "TRIANGLE_FAN, 012 023 034 045 056 067",
        "TRIANGLE_STRIP_WITH_ADJACENCY, 024 426"
    })
    void orEndWithIt(Topology topology, String expected) {
        assertEquals(expected, primitives(topology, true));
    }

    /** With the last vertex provoking, every second triangle is the specification's, rotated. */
    @ParameterizedTest
    @CsvSource({"false, 012643 256840 426987", "true, 012643 402568 426987"})
    void aStripGivesEachEdgeItsNeighbour(boolean provokingLast, String expected) {
        StringBuilder found = new StringBuilder();
        for (int i = 0; i < 18; i++) {
            found.append(i > 0 && i % 6 == 0 ? " " : "")
                    .append(Topology.TRIANGLE_STRIP_WITH_ADJACENCY.positionWithAdjacency(
                            i / 6, i % 6, provokingLast, i / 6 == 2));
        }
        assertEquals(expected, found.toString());
    }

    private static String primitives(Topology topology, boolean provokingLast) {
        List<String> primitives = new ArrayList<>();
        for (int primitive = 0; primitive < topology.primitives(8); primitive++) {
            StringBuilder corners = new StringBuilder();
            for (int corner = 0; corner < topology.corners; corner++) {
                corners.append(topology.position(primitive, corner, provokingLast));
            }
            primitives.add(corners.toString());
        }
        return String.join(" ", primitives);
    }
}
