package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.EXTMeshShader.VK_QUERY_PIPELINE_STATISTIC_MESH_SHADER_INVOCATIONS_BIT_EXT;
import static org.lwjgl.vulkan.EXTMeshShader.VK_QUERY_PIPELINE_STATISTIC_TASK_SHADER_INVOCATIONS_BIT_EXT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Checks;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sanitizer.Findings;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Streams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeshShaderTest {
    private static final String EXTENSION = "#extension GL_EXT_mesh_shader : require\n";
    private static final String PAYLOAD =
            "struct Payload { uint row; float value; }; taskPayloadSharedEXT Payload payload;";

    /** The start of a shader whose two invocations can each make one pixel's point. */
    private static final String POINTS = EXTENSION + PAYLOAD + """
            layout(local_size_x = 2) in;
            layout(points, max_vertices = 2, max_primitives = 2) out;
            layout(location = 0) out float value[];
            uint i = gl_LocalInvocationIndex;
            void place(uint x, uint y) {
                gl_MeshVerticesEXT[i].gl_Position = vec4((vec2(x, y) + 0.5) / 64 - 1, 0, 1);
                gl_PrimitivePointIndicesEXT[i] = i;
            }
            """;

    private static final Checks CHECKED = new Checks(Robustness.NONE, false);

    private final Canvas canvas = new Canvas();

    private void draw(String mesh, int x, int y, int z) {
        canvas.vertex = null;
        canvas.mesh = Canvas.shader(Stage.MESH, mesh);
        canvas.add(Draw.ofWorkgroups(canvas.state(), x, y, z, 0));
        canvas.finish();
    }

    @Test
    void eachWorkgroupOfAGridDrawsOnce() {
        draw(POINTS + """
                void main() {
                    SetMeshOutputsEXT(2, 2);
                    place(2 * gl_WorkGroupID.x + i, gl_WorkGroupID.y);
                    value[i] = gl_WorkGroupID.z + gl_NumWorkGroups.z;
                }""", 64, 128, 3);
        assertEquals(12.0 * 128 * 128, canvas.sum());
        assertEquals(12, canvas.value(127, 127));
        assertEquals(128 * 128 * 3, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_MESH_SHADER_INVOCATIONS_BIT_EXT));
        assertEquals(0, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT));
    }

    @Test
    void tasksStartAsManyWorkgroupsAsTheyLikeWithTheirOwnPayloads() {
        canvas.task = Canvas.shader(Stage.TASK, EXTENSION + PAYLOAD + """
                layout(local_size_x = 3) in;
                const uint COUNTS[] = {2, 0, 60000, 65536, 3};
                void main() {
                    if (gl_LocalInvocationIndex == 2) payload = Payload(gl_WorkGroupID.x, gl_WorkGroupID.x + 1);
                    EmitMeshTasksEXT(COUNTS[gl_WorkGroupID.x], 1, 1);
                }""");
        draw(POINTS + """
                void main() {
                    SetMeshOutputsEXT(1, 1);
                    place(gl_WorkGroupID.x % 100, payload.row);
                    value[i] = gl_NumWorkGroups.x == 3 ? 7 : payload.value;
                }""", 5, 1, 1);
        assertEquals(
                List.of("1100", "0000", "0000", "7770"),
                IntStream.of(0, 1, 3, 4).mapToObj(y -> canvas.row(y, 4)).toList());
        assertEquals(3 * 600, canvas.value(99, 2));
        assertEquals(2 + 3 * 60_000 + 21, canvas.sum());
        assertEquals(15, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_TASK_SHADER_INVOCATIONS_BIT_EXT));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void primitivesThatShareVerticesKeepTheirOwnOutputs(boolean provokingLast) {
        Streams.Counts generated = new Streams.Counts(new AtomicLong(), new AtomicLong());
        canvas.renderer.setStreams(Streams.NONE.with(Streams.MESH, false, generated));
        canvas.provokingLast = provokingLast;
        canvas.fragment = Canvas.shader(Stage.FRAGMENT, EXTENSION + """
                layout(location = 0) perprimitiveEXT in float own;
                layout(location = 1) in float x;
                layout(location = 0) out vec4 color;
                void main() { color = vec4(100 * own + 10 * gl_PrimitiveID + x, 0, 0, 1); }""");
        draw(EXTENSION + """
                layout(local_size_x = 4) in;
                layout(triangles, max_vertices = 4, max_primitives = 4) out;
                layout(location = 0) perprimitiveEXT out float own[];
                layout(location = 1) out float x[];
                const uvec3 CORNERS[] = {uvec3(0, 1, 3), uvec3(0, 2, 3), uvec3(0, 1, 3), uvec3(0, 1, 4)};
                void main() {
                    uint i = gl_LocalInvocationIndex;
                    SetMeshOutputsEXT(900, 900);
                    gl_MeshVerticesEXT[i].gl_Position = vec4(vec2(i % 2, i / 2) / 8 - 1, 0, 1);
                    x[i] = i % 2 * 8;
                    gl_PrimitiveTriangleIndicesEXT[i] = CORNERS[i];
                    gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = i == 2;
                    gl_MeshPrimitivesEXT[i].gl_PrimitiveID = 5 + int(i);
                    own[i] = i + 1;
                }""", 1, 1, 1);
        assertEquals(156.5, canvas.value(6, 1), 1e-3);
        assertEquals(261.5, canvas.value(1, 6), 1e-3);
        assertEquals(2, generated.arrived().get());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SetMeshOutputsEXT(2, 2); place(i, 0); value[i] = 1;               |
            SetMeshOutputsEXT(2, 1); place(i, 0); if (i == 0) value[i] = 1;   |
            SetMeshOutputsEXT(2, 2); place(i, 0); if (i == 0) value[i] = 1;   | without writing component 0 of output 'value'
            SetMeshOutputsEXT(1, 2); place(i, 0); value[i] = 1;               | names vertex 1, where the workgroup makes 1
            SetMeshOutputsEXT(3, 2); place(i, 0); value[i] = 1;               | makes 3 vertices, where it declares 2
            SetMeshOutputsEXT(2, 2); place(i, 0); value[i] = sqrt(i - 1.0);   | has a negative operand
            SetMeshOutputsEXT(2, 1); place(i, 0); value[0] = i;               | has no barrier between it and the write
            SetMeshOutputsEXT(2, 2); gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = true; if (i > 5) place(i, 0); |
            """)
    void theSanitizerChecksWhatIsDrawn(String body, String finding) {
        assertFinds(finding, body, 1);
    }

    /** Only the last of many tasks has the fault, so that it lies in a later workgroup of a later batch. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            if (i == 0) payload.value = 1;                                 |
            if (i == 0) payload.value = min(1 / float(i), 2);              |
            if (i == 0 && !last) payload.value = 1;                        | the task shader left it unwritten or undefined
            if (i == 0) payload.value = sqrt(last ? -1.0 : 1.0);           | the task shader left it unwritten or undefined
            if (i == 0 ^^ (last && i == 1)) payload.value = i;             | of payload 'payload' has no barrier between
            """)
    void theSanitizerFollowsThePayload(String body, String finding) {
        canvas.task = Canvas.shader(Stage.TASK, EXTENSION + PAYLOAD + """
                layout(local_size_x = 3) in;
                void main() {
                    uint i = gl_LocalInvocationIndex;
                    bool last = gl_WorkGroupID.x == 199;
                    %s
                    EmitMeshTasksEXT(1, 1, 1);
                }""".formatted(body), CHECKED);
        assertFinds(finding, "Payload all = payload; SetMeshOutputsEXT(2, 2); place(i, 0); value[i] = all.value;", 200);
    }

    private void assertFinds(String finding, String body, int workgroups) {
        List<String> lines = new ArrayList<>();
        Findings findings = new Findings();
        Native.putInt(canvas.resources + BindingBlock.COMMAND, findings.begin(new Findings.Origin() {
            @Override
            public String name() {
                return "the draw";
            }

            @Override
            public void send(String text, boolean isFinding) {
                lines.add(text);
            }
        }));
        DrawFacts.set(canvas.resources, DrawFacts.usedOutputs(Stage.MESH), VertexRecord.word(0, 0));
        canvas.mesh = Canvas.shader(Stage.MESH, POINTS + "void main() {" + body + "}", CHECKED);
        canvas.add(Draw.ofWorkgroups(canvas.state(), workgroups, 1, 1, 0));
        canvas.finish();
        findings.flush();
        assertEquals(finding == null ? 0 : 1, lines.size(), lines.toString());
        assertTrue(finding == null || lines.getFirst().contains(finding), lines.toString());
    }
}
