package org.bromo.tools.inspect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.tools.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectCommandTest {
    private static final String MARCH = """
            #version 450
            layout(set = 1, binding = 2) uniform sampler2D layers[4];
            layout(binding = 0) buffer Counts { uint steps; };
            layout(location = 0) centroid in vec2 uv;
            layout(location = 0) out vec4 colour;
            struct Ray { vec2 at; float weights[20]; };
            vec4 tap(inout Ray ray, int i) {
                return texture(layers[1], ray.at) * ray.weights[i];
            }
            void main() {
                Ray ray;
                ray.at = uv;
                for (int i = 0; colour.a < 1; i++) {
                    ray.weights[i] = uv.x;
                    colour += tap(ray, i / 2);
                }
                steps = 1;
            }
            """;

    @TempDir
    Path folder;

    private record Result(int status, String out, String err) {}

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** The folder's name is taken out of what it prints. */
    private Result inspect(Path file, String... options) {
        List<String> arguments = new ArrayList<>(List.of("inspect", file.toString()));
        arguments.addAll(List.of(options));
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments.toArray(String[]::new));
        return new Result(
                status, out.toString().replace(folder + "/", ""), err.toString().replace(folder + "/", ""));
    }

    private Path glslang(Path source, String... flags) throws IOException, InterruptedException {
        Path binary = folder.resolve("march.spv");
        List<String> command = new ArrayList<>(List.of("glslangValidator", "--quiet", "-V", "-o", binary.toString()));
        command.addAll(List.of(flags));
        command.add(source.toString());
        assertEquals(0, new ProcessBuilder(command).start().waitFor());
        return binary;
    }

    @Test
    void itDescribesAGeometryShaderAndRefusesOnePastALimit() throws IOException {
        String source = """
                #version 450
                layout(triangles_adjacency, invocations = 3) in;
                layout(line_strip, max_vertices = 5) out;
                layout(location = 0, xfb_buffer = 2, xfb_offset = 4) out vec2 kept;
                void main() { kept = gl_in[5].gl_Position.xy; EmitVertex(); }
                """;
        assertEquals(new Result(0, """
                fins.geom: SPIR-V 1.3

                geometry entry point 'main'
                  properties       none
                  input            vertices 6, invocations 3
                  output           line strips, vertices up to 5
                  feedback         buffer 2: stream 0, stride 12
                  batch            up to 512 lanes, in subgroups of 8
                """, ""), inspect(write("fins.geom", source)));
        Result refused = inspect(write("fins.geom", source.replace("invocations = 3", "invocations = 33")));
        assertEquals(2, refused.status());
        assertTrue(refused.err().contains("more than 32 invocations"), refused.err());
    }

    @Test
    void itDescribesTheTessellationShaders() throws IOException {
        assertEquals(new Result(0, """
                hull.tesc: SPIR-V 1.3

                tessellation control entry point 'main'
                  properties       usesControlBarriers
                  tessellation     outputVertices 4
                  shared memory    16 bytes of outputs a patch
                  batch            up to 512 lanes, in subgroups of 8
                """, ""), inspect(write("hull.tesc", """
                #version 450
                layout(vertices = 4) out;
                void main() { gl_TessLevelOuter[gl_InvocationID] = 2; barrier(); }
                """)));
        Path domain = write("domain.tese", """
                #version 450
                layout(quads, fractional_odd_spacing, cw, point_mode) in;
                void main() { gl_Position = gl_TessCoord.xyzz; }
                """);
        String text = inspect(domain).out();
        assertTrue(text.contains("domain quads, spacing fractional_odd, winding clockwise, pointMode true"), text);
        String json = inspect(domain, "--json").out();
        assertTrue(json.contains("\"spacing\": \"fractional_odd\""), json);
    }

    @Test
    void itDescribesAMeshShader() throws IOException {
        Result result = inspect(write("hair.mesh", """
                #version 460
                #extension GL_EXT_mesh_shader : require
                layout(local_size_x = 8) in;
                layout(lines, max_vertices = 9, max_primitives = 8) out;
                taskPayloadSharedEXT uvec2 counts;
                void main() { SetMeshOutputsEXT(counts.x, counts.y); }
                """));
        assertEquals(new Result(0, """
                hair.mesh: SPIR-V 1.4

                mesh entry point 'main'
                  properties       none
                  workgroup        8 x 1 x 1
                  output           lines up to 8, vertices up to 9
                  payload          8 bytes
                  batch            up to 512 lanes, in subgroups of 8
                """, ""), result);
    }

    @Test
    void itPrintsWhatAnAnyHitShaderTakesAndDecides() throws IOException {
        Result result = inspect(write("leaf.rahit", """
                #version 460
                #extension GL_EXT_ray_tracing : require
                layout(location = 0) rayPayloadInEXT vec3 color;
                layout(shaderRecordEXT) buffer Record { float cutoff; };
                hitAttributeEXT vec2 weights;
                void main() { if (weights.x < cutoff) ignoreIntersectionEXT; color *= 0.5; }
                """));
        assertEquals(new Result(0, """
                leaf.rahit: SPIR-V 1.4

                any hit entry point 'main'
                  properties       ignoresHits, readsShaderRecord
                  payloads         12 bytes incoming, 0 outgoing
                  hit attributes   8 bytes
                  batch            up to 512 lanes, in subgroups of 8
                """, ""), result);
    }

    @Test
    void itPrintsPropertiesResourcesAndWarnings() throws IOException {
        assertEquals(new Result(0, """
                march.frag: SPIR-V 1.3

                fragment entry point 'main'
                  properties       writesBuffers, usesCentroid, usesGradients, needsQuads
                  private arrays   176 bytes an invocation
                  batch            up to 512 lanes, in subgroups of 8
                  resource         set 0, binding 0: storage buffer Counts
                  resource         set 1, binding 2: combined image sampler layers[]
                  gradients in     tap, main
                  divergent loops  march.frag:13
                march.frag:8: warning: gradient inside the loop at march.frag:13, which the fragments of a quad may \
                leave at different times; Vulkan leaves the result undefined, and docs/shaders.md says what Bromo gives
                """, ""), inspect(write("march.frag", MARCH)));
    }

    @Test
    void itPrintsTheBytecodeOfAThousandNestedBranches() throws IOException {
        String source = "#version 450\nlayout(binding = 0) buffer B { uint w[]; };\nvoid main() {"
                + "if (w[gl_LocalInvocationIndex]++ > 1u) {".repeat(1000) + "}".repeat(1001);
        Result result = inspect(write("deep.comp", source), "--bytecode");
        assertEquals(
                1000, result.out.lines().filter(line -> line.contains("narrow")).count(), 1, result.err);
    }

    @Test
    void lineEndsAndAByteOrderMarkChangeNothing() throws IOException {
        Result clean = inspect(write("march.frag", MARCH), "--ir");
        assertTrue(clean.out.contains("; march.frag:8"), clean.out);
        assertEquals(clean, inspect(write("march.frag", "\uFEFF" + MARCH.replace("\n", "\r\n")), "--ir"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.comp | // #version 450\\nvoid main() {} | a.comp:2: GLSL must begin with a #version line, such as #version 450
            a.comp | /* old */ #version 140\\nvoid main() {} | a.comp:1: #version 140 is too old for this shader; use #version 450
            a.comp | '' | a.comp: the file is empty
            a.frag.hlsl | void other() {} | a.frag.hlsl: the shader has no function 'main' to be its entry point
            a.spv | '' | a.spv: the file is empty
            a.frag.hlsl | \\n\\n | a.frag.hlsl:1: the shader is empty
            """)
    void aFileThatIsNoShaderGetsOneLine(String name, String text, String message) throws IOException {
        assertEquals(new Result(2, "", "bromo: " + message + "\n"), inspect(write(name, text.replace("\\n", "\n"))));
    }

    @Test
    void utf16IsNamedAsTheCause() throws IOException {
        assertEquals(
                new Result(2, "", "bromo: a.frag: this is not UTF-8 text; save the file as UTF-8, not UTF-16\n"),
                inspect(Files.writeString(folder.resolve("a.frag"), MARCH, StandardCharsets.UTF_16)));
    }

    @Test
    void anExtensionMayBeInUpperCaseAndCommentsMayComeFirst() throws IOException {
        assertEquals(0, inspect(write("A.COMP", "// a\n/* b\n */\n # version 450\nvoid main() {}")).status);
        assertEquals(0, inspect(write("A.Frag.HLSL", "float4 main() : SV_Target { return 1; }")).status);
    }

    @Test
    void jsonHasAVersionAndKeepsAFileNameText() throws IOException {
        String json = inspect(write("\"a\\b\".frag", MARCH), "--json").out;
        assertTrue(json.startsWith("{\n  \"formatVersion\": 1,\n  \"file\": \"\\\"a\\\\b\\\".frag\",\n"), json);
        assertTrue(json.contains("\"writesBuffers\": true,") && json.contains("\"writesImages\": false,"), json);
    }

    @Test
    void debugInformationFromGlslangChangesNoJvmInstruction() throws IOException, InterruptedException {
        Path source = write("march.frag", MARCH);
        String plain = inspect(glslang(source), "--bytecode").out;
        String described = inspect(glslang(source, "-gV"), "--bytecode").out;
        assertTrue(plain.contains("INVOKESTATIC") && described.contains("march.frag:8: warning"), described);
        assertEquals(plain.substring(plain.indexOf("// class")), described.substring(described.indexOf("// class")));
        assertTrue(inspect(glslang(source, "-gV"), "--line-numbers").out.contains("LINENUMBER 8 "));
    }

    @Test
    void itTakesHlsl() throws IOException {
        Path file = write("lookup.hlsl", """
                struct Result { float a; float b; };
                Texture2D<uint4> tex : register(t0);
                StructuredBuffer<Result> results : register(t1);
                float shade(nointerpolation int3 p : P) : SV_Target {
                    Result foo = results[tex.Load(p).x % 16];
                    return foo.a + foo.b;
                }
                """);
        String out = inspect(file, "--stage", "fragment", "--entry", "shade", "--ir").out;
        assertTrue(
                out.contains("binding 0: sampled image tex") && out.contains("binding 1: storage buffer results"), out);
        assertEquals(
                1, out.lines().filter(line -> line.matches(".*\\bcall\\b.*")).count(), out);
    }

    @Test
    void itTakesAssemblyWithSeveralEntryPoints() throws IOException {
        Path file = write("two.spvasm", """
                OpCapability Shader
                OpMemoryModel Logical GLSL450
                OpEntryPoint GLCompute %compute "first"
                OpEntryPoint Fragment %fragment "second"
                OpExecutionMode %compute LocalSize 2 3 4
                OpExecutionMode %fragment OriginUpperLeft
                %void = OpTypeVoid
                %action = OpTypeFunction %void
                %compute = OpFunction %void None %action
                %a = OpLabel
                OpReturn
                OpFunctionEnd
                %fragment = OpFunction %void None %action
                %b = OpLabel
                OpKill
                OpFunctionEnd
                """);
        String both = inspect(file).out;
        assertTrue(both.contains("2 x 3 x 4") && both.contains("discards"), both);
        assertFalse(inspect(file, "--entry", "first").out.contains("discards"));
        assertEquals(
                new Result(2, "", "bromo: two.spvasm: no entry point is named 'x'\n"), inspect(file, "--entry", "x"));
    }

    @Test
    void aTruncatedBinaryIsBadInput() throws IOException, InterruptedException {
        Path binary = glslang(write("march.frag", MARCH));
        Files.write(binary, Arrays.copyOf(Files.readAllBytes(binary), 400));
        Result result = inspect(binary);
        assertEquals(2, result.status);
        assertTrue(result.err.matches("bromo: march.spv: malformed SPIR-V: .*truncated.*\n"), result.err);
    }
}
