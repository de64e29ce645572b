package org.bromo.tools.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.bromo.tools.bench.scenes.BenchScene;
import org.bromo.tools.endtoend.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainCommandTest {
    private static final Path LAYERS = Host.resource("explain/layers.amber");

    @TempDir
    Path folder;

    private static Host.Outcome run(Object... arguments) throws IOException {
        return Host.KERNELS.run(
                Stream.concat(Stream.of("explain"), Stream.of(arguments)).toArray());
    }

    private static String explain(Object... arguments) throws IOException {
        Host.Outcome outcome = run(arguments);
        assertEquals(0, outcome.status(), outcome.output());
        return outcome.output();
    }

    static void assertInOrder(String output, String expected) {
        int at = 0;
        for (String part : expected.lines().toList()) {
            at = output.indexOf(part, at);
            assertTrue(at >= 0, "'" + part + "' is missing, or too early, in:\n" + output);
        }
    }

    /** A script that fills its 2x2 frame with a fragment shader. */
    private Path script(String language, String shader, String frame, String more) throws IOException {
        return Files.writeString(folder.resolve("test.amber"), """
                #!amber
                SHADER vertex place PASSTHROUGH
                SHADER fragment shade %s
                %s
                END
                %s
                PIPELINE graphics draw
                  ATTACH place
                  ATTACH shade
                  FRAMEBUFFER_SIZE 2 2
                  BIND BUFFER frame AS color LOCATION 0
                  %s
                END
                RUN draw DRAW_RECT POS 0 0 SIZE 2 2
                """.formatted(language, shader, frame, more));
    }

    /** The texel coordinate is 0.625 * 2 - 0.5, and the red of the result is 0.625 * 0.75 * 0.5. */
    @Test
    void aScriptsPixelIsFollowedFromItsClearToItsBlend() throws IOException {
        assertInOrder(explain("--pixel", "2,1", LAYERS), """
                clear color "frame" to (0.0, 0.0, 1.0, 1.0) [0, 0, 255, 255]
                (layers.amber:88)
                dropped by the depth test
                depth test: 0.75 LESS stored 0.5 fails
                dropped by the near or far plane, at depth 1.5
                dropped by discard
                layers.amber:18  discard;
                dropped by the stencil test
                stencil test: 3 EQUAL stored 0 fails
                stencil "tests" after:  1
                Draw 6: vkCmdDraw(4, 1, 0, 0)
                in uv = (0.625, 0.375)
                layers.amber:33  vec4 texel = texture(ramp, uv);
                image ramp at (0.625, 0.375), lod -1.0 = (0.625, 0.0, 0.0, 1.0)
                texel 0,0 in level 0, weight 0.21875: 0.25
                texel 1,0 in level 0, weight 0.65625: 0.75
                read lights.gains[0].y = 0.5
                read lights.gains[1].y = 0.25
                gain = 0.75
                return 0.5
                out color = (0.46875, 0.0, 0.0, 0.5)
                blend: rgb: src * SRC_ALPHA + dst * ONE_MINUS_SRC_ALPHA
                color "frame" before: (0.0, 0.0, 1.0, 1.0)
                [60, 0, 128, 128]
                Result: (0.23529412, 0.0, 0.5019608, 0.5019608) [60, 0, 128, 128]""");
    }

    @Test
    void jsonHasAVersionAndNoNumberThatItCannotHold() throws IOException {
        Path script = script("GLSL", """
                #version 450
                layout(location = 0) out vec2 color;
                void main() {
                  uint big = ~uint(gl_FragCoord.x); // "quoted"
                  color = vec2(1 / (gl_FragCoord.x - 0.5), big);
                }""", "BUFFER frame FORMAT R32G32_SFLOAT", "");
        assertInOrder(explain("--pixel", "0,0", "--json", script).replaceAll("\\s+", " "), """
                { "formatVersion": 1, "version": 1,
                "type": "draw"
                "fate": "passed"
                "line": 7, "text": "uint big = ~uint(gl_FragCoord.x); // \\"quoted\\""
                "kind": "write", "name": "big", "value": [ 4294967295 ]
                "result": [ { "value": [ "Infinity", 4.2949673E9 ] } ]""");
    }

    @Test
    void aResolvedAttachmentShowsTheSamplesThatItCameFrom() throws IOException {
        Path script = script("GLSL", """
                #version 450
                layout(location = 0) out vec4 color;
                layout(location = 1) out vec4 other;
                void main() { color = vec4(gl_SampleID); }""", """
                DEVICE_FEATURE sampleRateShading
                IMAGE frame FORMAT R32_SFLOAT DIM_2D WIDTH 2 HEIGHT 2 SAMPLES 4
                IMAGE mean FORMAT R32_SFLOAT DIM_2D WIDTH 2 HEIGHT 2""", "BIND BUFFER mean AS resolve");
        assertInOrder(explain("--pixel", "0,0", "--attachment", "mean", script), """
                invocation for sample 3
                after:  sample 0 0.0; sample 1 1.0; sample 2 2.0; sample 3 3.0
                resolve to color "mean": 1.5
                Result: 1.5""");
    }

    /** An optimiser leaves no variable, and only DebugValue knows the name. The text has a compiler's preamble. */
    @Test
    void namesAndTextComeFromTheModulesDebugInformation() throws IOException {
        Path script = script("SPIRV-ASM", """
                OpCapability Shader
                OpExtension "SPV_KHR_non_semantic_info"
                %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
                OpMemoryModel Logical GLSL450
                OpEntryPoint Fragment %main "main" %where %color
                OpExecutionMode %main OriginUpperLeft
                %file = OpString "lost/glow.hlsl"
                %text = OpString "// compiled
                #line 2
                  float glow = where.x * where.x;"
                %name = OpString "glow"
                OpDecorate %where BuiltIn FragCoord
                OpDecorate %color Location 0
                %void = OpTypeVoid
                %plain = OpTypeFunction %void
                %float = OpTypeFloat 32
                %uint = OpTypeInt 32 0
                %0 = OpConstant %uint 0
                %2 = OpConstant %uint 2
                %vec4 = OpTypeVector %float 4
                %in = OpTypePointer Input %vec4
                %out = OpTypePointer Output %float
                %where = OpVariable %in Input
                %color = OpVariable %out Output
                %source = OpExtInst %void %debug DebugSource %file %text
                %unit = OpExtInst %void %debug DebugCompilationUnit %2 %2 %source %2
                %type = OpExtInst %void %debug DebugTypeBasic %name %2 %2 %0
                %local = OpExtInst %void %debug DebugLocalVariable %name %type %source %2 %0 %unit %0
                %whole = OpExtInst %void %debug DebugExpression
                %main = OpFunction %void None %plain
                %entry = OpLabel
                %line = OpExtInst %void %debug DebugLine %source %2 %2 %0 %0
                %xyzw = OpLoad %vec4 %where
                %x = OpCompositeExtract %float %xyzw 0
                %square = OpFMul %float %x %x
                %named = OpExtInst %void %debug DebugValue %local %square %whole
                OpStore %color %square
                OpReturn
                OpFunctionEnd""".replace("%0", "%zero").replace("%2", "%two"), """
                DEVICE_EXTENSION VK_KHR_shader_non_semantic_info
                BUFFER frame FORMAT R32_SFLOAT""", "");
        assertInOrder(explain("--pixel", "1,0", script), """
                in FragCoord = (1.5, 0.5, 0.0, 1.0)
                glow.hlsl:2  float glow = where.x * where.x;
                glow = 2.25
                output0 = 2.25""");
    }

    @Test
    void aProgramIsStoppedAfterTheFrameThatWasAskedFor() throws IOException {
        String output = explain("--pixel", "250,250", "--frame", "2", "--", "xvfb-run", "-a", "vkcube");
        assertInOrder(output, """
                (B8G8R8A8_UNORM, 500x500) in frame 2
                Draw 1: vkCmdDraw(36, 1, 0, 0)
                back-facing: dropped by face culling
                front-facing: passed
                weight 1.0
                2 (D16_UNORM, 500x500)""");
        assertFalse(output.contains("Draw 2"), output);
    }

    /** Plans frames that the player repeats for longer than a host may hang. */
    @Test
    void anOffscreenProgramsFramesAreItsSubmissions() throws IOException {
        BenchScene.PANELS.plan(0.01).write(folder);
        String player = System.getProperty("bromo.player");
        String output = explain("--pixel", "5,5", "--frame", "3", "--offscreen", "--", player, folder, "1000");
        assertInOrder(output, "in frame 3\nRendering 1\nResult");
        assertFalse(output.contains("Rendering 2"), output);
    }

    @Test
    void aDrawOfMeshesIsNamedByItsOwnCommand() throws IOException {
        BenchScene.MESHLETS.plan(0.01).write(folder);
        String player = System.getProperty("bromo.player");
        String output = explain("--pixel", "320,360", "--offscreen", "--", player, folder, "1000");
        assertInOrder(output, "Draw 1: vkCmdDrawMeshTasksEXT(2, 1, 1)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --pixel 4,0 LAYERS                   | lies outside attachment 1 "frame" (R8G8B8A8_UNORM, 4x4)
            --pixel -1,0 LAYERS                  | two whole numbers
            --pixel 1,1 --attachment rump LAYERS | no attachment or image 'rump'; there are 1 "frame"
            --pixel 1,1 --frame 2 LAYERS         | a script has one frame
            --pixel 1,1 vkcube extra             | put -- before a program
            --pixel 1,1                          | needs an Amber script
            --pixel 1,1 -- false                 | false ended with exit status 1, and made no device
            --pixel 1,1 -- ./no-such-program     | cannot run ./no-such-program
            """)
    void badInputIsNamed(String arguments, String message) throws IOException {
        run(Stream.of(arguments.split(" "))
                        .map(each -> each.equals("LAYERS") ? LAYERS : each)
                        .toArray())
                .assertOneLine(2, message);
    }
}
