package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The sanitizer, on the small shaders under {@code checks/}. */
class CheckTest {
    private static final Host CHECKED = new Host("BROMO_CHECK", "1");

    /** These scripts show what Bromo does with a faulty shader. */
    private static final List<String> FAULTY_SCRIPTS = List.of(
            "a_storage_image_keeps_each_of_32_samples.amber",
            "division_by_zero_never_traps.amber",
            "each_workgroup_knows_its_place_in_rows_of_any_length.amber",
            "stray_accesses_stay_inside_their_resource.amber");

    private static final String TEXTURES = """
            IMAGE first FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 4 HEIGHT 4 FILL 0
            IMAGE second FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 4 HEIGHT 4 FILL 0
            SAMPLER nearest
            """;

    private static final String COMPUTE = """
            #!amber
            %s
            SHADER compute main GLSL TARGET_ENV spv1.3
            #version 460
            #extension GL_EXT_buffer_reference_uvec2 : require
            #extension GL_EXT_buffer_reference : require
            #extension GL_EXT_debug_printf : require
            #extension GL_EXT_nonuniform_qualifier : require
            #extension GL_KHR_shader_subgroup_shuffle_relative : require
            #extension GL_KHR_cooperative_matrix : require
            #extension GL_KHR_memory_scope_semantics : require
            #define MATRIX coopmat<uint, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
            layout(local_size_x = 16) in;
            layout(binding = 0) readonly buffer Given { uint given[]; };
            layout(binding = 1) buffer Result { uint result[]; };
            layout(binding = 2) uniform Table { uvec4 table[2]; };
            layout(binding = 3, rgba8) uniform image2D picture;
            layout(binding = 4) uniform sampler2D textures[2];
            layout(buffer_reference) buffer Word { uint word; }; layout(buffer_reference) buffer Row { uint words[]; };
            shared uint tile[16], counter, square[128];
            uint twice(uint x) { return 2 * x; }
            void main() {
            uint id = gl_LocalInvocationIndex, zero = given[0], one = given[1];
            %s
            }
            END
            BUFFER given DATA_TYPE uint32 SIZE 16 SERIES_FROM 0 INC_BY 1
            BUFFER result DATA_TYPE uint32 SIZE 16 FILL 0
            IMAGE picture FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 4 HEIGHT 4 FILL 0
            """ + TEXTURES + """
            PIPELINE compute job
              ATTACH main
              BIND BUFFER given AS storage DESCRIPTOR_SET 0 BINDING 0
              BIND BUFFER result AS storage DESCRIPTOR_SET 0 BINDING 1
              BIND BUFFER given AS uniform DESCRIPTOR_SET 0 BINDING 2
              BIND BUFFER picture AS storage_image DESCRIPTOR_SET 0 BINDING 3
              BIND BUFFER_ARRAY first second AS combined_image_sampler SAMPLER nearest DESCRIPTOR_SET 0 BINDING 4
            END
            RUN job 2 1 1
            """;

    private static final String GRAPHICS = """
            #!amber
            SHADER vertex corners GLSL
            #version 460
            layout(location = 0) in vec4 position;
            layout(location = 0) out vec2 uv;
            void main() {
            gl_Position = position;
            %s
            }
            END
            SHADER fragment main GLSL
            #version 460
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 color;
            layout(binding = 0) uniform sampler2D textures[2];
            void main() {
            %s
            }
            END
            BUFFER frame FORMAT R8G8B8A8_UNORM
            """ + TEXTURES + """
            PIPELINE graphics job
              ATTACH corners
              ATTACH main
              FRAMEBUFFER_SIZE 8 8
              BIND BUFFER frame AS color LOCATION 0
              BIND BUFFER_ARRAY first second AS combined_image_sampler SAMPLER nearest DESCRIPTOR_SET 0 BINDING 0
            END
            RUN job DRAW_RECT POS 0 0 SIZE 8 8
            """;

    private static final String TESSELLATION = """
            #!amber
            DEVICE_FEATURE tessellationShader
            SHADER vertex corners GLSL
            #version 460
            layout(location = 0) out vec2 given;
            void main() { given = vec2(gl_VertexIndex); }
            END
            SHADER tessellation_control control GLSL
            #version 460
            layout(vertices = 3) out;
            layout(location = 0) in vec2 given[];
            layout(location = 1) in vec2 absent[];
            layout(location = 0) out vec2 point[];
            layout(location = 1) patch out float whole;
            void divide(float level) {
                gl_TessLevelOuter[gl_InvocationID] = level;
                gl_TessLevelInner[0] = level;
            }
            void main() {
            %s
            }
            END
            SHADER tessellation_evaluation evaluation GLSL
            #version 460
            layout(triangles) in;
            layout(location = 0) in vec2 point[];
            layout(location = 1) patch in float whole;
            void main() {
                gl_Position = vec4(gl_TessCoord.xy, 0, 1);
            %s
            }
            END
            SHADER fragment paint GLSL
            #version 460
            layout(location = 0) out vec4 color;
            void main() { color = vec4(1); }
            END
            BUFFER frame FORMAT R8G8B8A8_UNORM
            PIPELINE graphics job
              ATTACH corners
              ATTACH control
              ATTACH evaluation
              ATTACH paint
              PATCH_CONTROL_POINTS 3
              FRAMEBUFFER_SIZE 8 8
              BIND BUFFER frame AS color LOCATION 0
            END
            RUN job DRAW_ARRAY AS PATCH_LIST START_IDX 0 COUNT 6
            """;

    @TempDir
    Path folder;

    private static Stream<String[]> cases(String file) throws IOException {
        return Stream.of(Files.readString(Host.resource("checks/" + file)).split("(?m)^== "))
                .skip(1)
                .map(text -> text.split("\n", 2));
    }

    private static String compute(String body) {
        String requirements = body.lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.substring(1))
                .collect(Collectors.joining("\n"));
        return COMPUTE.formatted(requirements, body.replaceAll("(?m)^#.*", ""));
    }

    static Stream<Arguments> scripts() throws IOException {
        return Stream.of(
                        cases("compute.txt").map(each -> Arguments.of(each[0], compute(each[1]))),
                        pairs("graphics.txt", GRAPHICS),
                        pairs("tessellation.txt", TESSELLATION))
                .flatMap(each -> each);
    }

    private static Stream<Arguments> pairs(String file, String template) throws IOException {
        return cases(file).map(each -> Arguments.of(each[0], template.formatted((Object[]) each[1].split("(?m)^--$"))));
    }

    /** Returns the lines that Bromo itself printed. */
    private List<String> run(Host host, String script) throws IOException {
        Host.Outcome outcome = host.run("render", Files.writeString(folder.resolve("case.amber"), script));
        assertEquals(0, outcome.status(), outcome.output());
        return outcome.output()
                .replace(folder + "/", "")
                .lines()
                .filter(line -> line.startsWith("bromo: "))
                .toList();
    }

    private static int lineOf(String script, String part) {
        return (int) script.substring(0, script.indexOf(part) + 1).lines().count();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scripts")
    void reportsTheMarkedLineAndNothingElse(String name, String script) throws IOException {
        List<String> found = run(CHECKED, script);
        int mark = script.indexOf("//! ");
        assertEquals(mark < 0 ? 0 : 1, found.size(), name + ": " + found);
        if (mark >= 0) {
            String[] expected =
                    script.substring(mark + 4, script.indexOf('\n', mark)).split(": ", 2);
            String start = "bromo: " + expected[0] + ": case.amber:" + lineOf(script, "//! ") + ": ";
            assertTrue(
                    found.getFirst().startsWith(start) && found.getFirst().contains(expected[1]), name + ": " + found);
        }
    }

    /** The scripts' expectations must still hold, and the correct scripts get no finding. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("org.bromo.tools.endtoend.ScriptsTest#scripts")
    void keepsTheResultsOfTheOtherScripts(String script) throws IOException {
        Host.Outcome outcome = CHECKED.run("render", Host.resource("scripts/" + script));
        assertEquals(0, outcome.status(), outcome.output());
        assertEquals(FAULTY_SCRIPTS.contains(script), outcome.output().contains("bromo: "), outcome.output());
    }

    @Test
    void repeatsAreCountedAndNotPrintedAgain() throws IOException {
        String script = compute("result[id + 13] = 1;") + "RUN job 2 1 1\nRUN job 1 1 1\n";
        List<String> found = run(CHECKED, script);
        assertEquals(2, found.size(), found.toString());
        assertTrue(found.getFirst().endsWith(", with pipeline 'job' and buffer 'result'; 26 times"), found.getFirst());
        assertEquals("bromo: repeats: in all, case.amber:" + lineOf(script, "id + 13") + " 65 times", found.getLast());
    }

    @Test
    void printsInTheOrderOfInvocations() throws IOException {
        String script = compute("""
                if (id == 1) debugPrintfEXT("%d%% %04x %-3u| %.2v2f %e %g\\n", -int(id), 255 * id, id, vec2(id, 0.5), 1e3, 0.25);
                if (id == 0) debugPrintfEXT("first");""");
        String numbers = "bromo: printf: case.amber:" + lineOf(script, "%04x")
                + ": -1% 00ff 1  | 1.00, 0.50 1.000000e+03 0.25; invocation (1, 0, 0)";
        String first = "bromo: printf: case.amber:" + lineOf(script, "\"first\"") + ": first; invocation (0, 0, 0)";
        assertEquals(
                List.of(
                        first + " of workgroup (0, 0, 0)",
                        numbers + " of workgroup (0, 0, 0)",
                        first + " of workgroup (1, 0, 0)",
                        numbers + " of workgroup (1, 0, 0)"),
                run(CHECKED, script).stream()
                        .map(line -> line.replaceFirst(" of dispatch 1 of submission \\d+$", ""))
                        .toList());
    }

    @Test
    void nothingIsPrintedOrRoundedUnlessItIsAskedFor() throws IOException {
        String script = compute("""
                mediump float x = one + 2048;
                mediump float sum = x + x;
                result[id] = uint(sum) + 7 / zero * zero;
                debugPrintfEXT("%f", sum);""");
        try (Host relaxed = new Host("BROMO_RELAXED", "16")) {
            assertEquals(List.of(), run(relaxed, script + "EXPECT result IDX 0 EQ 4096\n"));
        }
        run(CHECKED, script + "EXPECT result IDX 0 EQ 4098\n");
    }
}
