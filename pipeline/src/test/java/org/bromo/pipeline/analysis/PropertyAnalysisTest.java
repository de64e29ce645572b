package org.bromo.pipeline.analysis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Assembly;
import org.bromo.pipeline.spirv.Sources;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.junit.jupiter.api.Test;

/** Each expectation is a snapshot of all properties that hold. */
class PropertyAnalysisTest {
    private static final String DECLARATIONS = """
            #version 460
            #extension GL_KHR_shader_subgroup_quad : require
            #extension GL_KHR_shader_subgroup_vote : require
            #extension GL_EXT_demote_to_helper_invocation : require
            #extension GL_ARB_shader_stencil_export : require
            layout(binding = 0) uniform sampler2D image;
            layout(binding = 1, r32ui) uniform uimage2D counts;
            layout(binding = 2) buffer Data { uint word; };
            layout(binding = 3, input_attachment_index = 0) uniform subpassInput before;
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 colour;
            """;

    private static String names(ShaderProperties properties) {
        return properties.toString();
    }

    private static String fragment(String declarations, String body) {
        String source = DECLARATIONS + declarations + "\nvoid inner() {" + body + "}\nvoid main() { inner(); }";
        return names(Shaders.analyse(Sources.glsl("a.frag", source)).properties());
    }

    private static String compute(String declarations, String body) {
        return names(Shaders.analyse(Sources.glsl("a.comp", Shaders.compute(declarations, body)))
                .properties());
    }

    @Test
    void readingHasNoSideEffectAndNeedsNoHelpers() {
        assertEquals("", fragment("", "colour = textureLod(image, uv, word) + imageLoad(counts, ivec2(uv));"));
        assertEquals("readsInputAttachments", fragment("", "colour = subpassLoad(before);"));
    }

    @Test
    void writesAreFoundInCalledFunctions() {
        assertEquals("writesImages", fragment("", "imageStore(counts, ivec2(uv), uvec4(1));"));
        assertEquals("writesImages usesAtomics", fragment("", "imageAtomicAdd(counts, ivec2(uv), 1);"));
        assertEquals("writesBuffers", fragment("", "word = 1;"));
        assertEquals("writesBuffers usesAtomics", fragment("", "atomicOr(word, 1);"));
    }

    @Test
    void whatChangesCoverageOrDepthIsRecorded() {
        assertEquals("discards", fragment("", "if (uv.x > 0) discard;"));
        assertEquals("discards", fragment("", "demote;"));
        assertEquals("writesDepth", fragment("", "gl_FragDepth = 0;"));
        assertEquals("writesStencil", fragment("", "gl_FragStencilRefARB = 0;"));
        assertEquals("writesSampleMask", fragment("", "gl_SampleMask[0] = 1;"));
        assertEquals(
                "earlyFragmentTests", fragment("layout(early_fragment_tests) in;", "colour.x = gl_SampleMaskIn[0];"));
    }

    @Test
    void qualifiersAreRecordedAlsoOnMembers() {
        assertEquals("usesCentroid", fragment("layout(location = 1) in B { centroid float c; };", "colour.x = c;"));
        assertEquals("usesCentroid", fragment("", "colour.xy = interpolateAtCentroid(uv);"));
        assertEquals(
                "usesSampleQualifier perSample", fragment("layout(location = 1) sample in float s;", "colour.x = s;"));
        assertEquals("perSample", fragment("", "colour.x = gl_SampleID;"));
        assertEquals("", fragment("", "colour.xy = interpolateAtSample(uv, 1);"));
    }

    @Test
    void onlyGradientsAndQuadOperationsNeedHelpers() {
        assertEquals("usesGradients needsQuads", fragment("", "colour = texture(image, uv);"));
        assertEquals("usesGradients needsQuads", fragment("", "colour.xy = fwidth(uv);"));
        assertEquals("needsQuads usesSubgroups", fragment("", "colour.xy = subgroupQuadSwapVertical(uv);"));
        assertEquals("usesSubgroups", fragment("", "colour = vec4(subgroupAny(uv.x > 0));"));
    }

    @Test
    void barriersAndSharedMemoryAreRecorded() {
        assertEquals("usesControlBarriers usesSharedMemory", compute("shared uint s;", "s = id; barrier();"));
        assertEquals("", compute("", "memoryBarrier();"));
    }

    @Test
    void onlyALoopThatPollsOtherWorkgroupsSpins() {
        String flag = "layout(binding = 1) coherent buffer Flag { uint flag; }; uint peek() { return flag; }";
        assertEquals("spins", compute(flag, "while (peek() == 0) {}"));
        assertEquals("", compute(flag, "for (uint i = peek(); i < words[0]; i++) {}"));
        assertEquals("writesBuffers usesAtomics spins", compute("", "while (atomicCompSwap(words[0], 0, 1) != 0) {}"));
        assertEquals("writesBuffers usesAtomics", compute("", "for (uint i = 0; i < 9; i++) atomicAdd(words[i], 1);"));
    }

    @Test
    void eachEntryPointHasOnlyWhatItReaches() {
        SpirvModule module = SpirvModule.parse(Assembly.body("%result = OpCopyObject %uint %x")
                .replace(
                        "OpExecutionMode",
                        "OpEntryPoint GLCompute %wait \"wait\"\nOpExecutionMode %wait LocalSize 1 1 1\nOpExecutionMode")
                .declarations("""
                        %wait = OpFunction %void None %action
                        %start = OpLabel
                        OpControlBarrier %u2 %u2 %u0
                        OpReturn
                        OpFunctionEnd
                        """)
                .words());
        assertEquals(
                "writesBuffers",
                names(Analysis.of(module, module.entryPoint(Stage.COMPUTE, "main"))
                        .properties()));
        assertEquals(
                "usesControlBarriers",
                names(Analysis.of(module, module.entryPoint(Stage.COMPUTE, "wait"))
                        .properties()));
    }

    @Test
    void neitherSpecialisationNorEmissionChangesAProperty() {
        int[] words = Sources.glsl(
                "a.comp", Shaders.compute("layout(constant_id = 0) const bool ON = false;", "if (ON) words[0] = 1;"));
        Shader shader = Shaders.compile(words);
        assertArrayEquals(new int[] {0}, Shaders.run(shader, 0));
        assertEquals(0, Shaders.count(shader, Op.STORE));
        assertEquals("writesBuffers", names(shader.properties()));
    }
}
