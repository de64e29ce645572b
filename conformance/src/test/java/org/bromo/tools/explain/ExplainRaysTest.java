package org.bromo.tools.explain;

import static org.bromo.tools.explain.ExplainCommandTest.assertInOrder;
import static org.bromo.tools.explain.ExplainValuesTest.explain;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Tests the explanations of ray tracing pipelines and of ray queries. */
class ExplainRaysTest {
    @Test
    void aLaunchListsItsRaysTheirHitsAndTheShadersThatTheyRun() throws IOException {
        String output = explain("--pixel 0,0 --follow rays.amber");
        assertInOrder(output, """
                Trace 1: vkCmdTraceRaysKHR(2, 1, 1) with pipeline "tracer"
                ray generation shader, launch (0, 0, 0)
                ray from (0.25, 0.5, 0.0) along (0.0, 0.0, 1.0), t from 0.0 to 9.0, mask 0x3
                candidate hit at t = 1.0: triangle 0 of geometry 0 of instance 0 (custom index 0), back face
                any hit shader
                ignore the hit
                final hit at t = 4.0: triangle 1 of geometry 0 of instance 1 (custom index 2), front face, barycentrics (0.5, 0.25)
                closest hit shader
                along (1.0, 0.0, 0.0), t from 0.0 to 9.0, mask 0x4, SkipClosestHitShader
                candidate hit: box 0 of geometry 0 of instance 2 (custom index 0); hit record 1
                intersection shader
                reported t = 2.5
                final hit at t = 2.5: box 0
                callable shader
                shade = 0.375
                [bound to image "picture"]  <==
                Trail
                from albedo[2] = 0.75, at byte 8 of buffer "materials\"""");
        assertTrue(output.contains("\n            rays.amber:50  void main() { shade *= 0.5; }\n"), output);
        assertFalse(output.contains("miss shader"), output);
    }

    @Test
    void aRayThatMissesForAFaultSaysSo() throws IOException {
        assertInOrder(explain("--pixel 1,0 --json rays.amber").replaceAll("\\s+", " "), """
                "command": "trace"
                "type": "start", "origin": [ 0.25, 0.5, 0.0 ], "direction": [ "NaN"
                "type": "fault", "message": "a ray's origin or direction is infinite or NaN
                "type": "miss", "record": 0
                "kind": "call", "name": "miss shader"
                "line": 44, "depth": 1""");
    }

    @Test
    void aStoreOfACalledShaderBelongsToItsLaunch() throws IOException {
        assertInOrder(explain("--buffer counts rays.amber"), """
                launch (0, 0, 0)
                intersection shader
                boxes = 7  [byte 0 of buffer "counts"]  <==""");
    }

    @Test
    void aQueryListsItsCandidatesAndWhatItCommits() throws IOException {
        assertInOrder(explain("--buffer counts --offset 4 rays.amber"), """
                Dispatch 1
                ray from (0.25, 0.5, 0.0) along (0.0, 0.0, 1.0), t from 0.0 to 9.0, mask 0x1
                candidate hit at t = 1.0: triangle 0 of geometry 0 of instance 0
                rayQueryConfirmIntersectionEXT
                committed hit at t = 1.0
                final hit at t = 1.0: triangle 0 of geometry 0 of instance 0 (custom index 0), back face, barycentrics (0.25, 0.5)
                distance = 1.0""");
    }
}
