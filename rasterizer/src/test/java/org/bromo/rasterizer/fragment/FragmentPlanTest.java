package org.bromo.rasterizer.fragment;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.lwjgl.util.shaderc.Shaderc.*;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.geometry.CoverageMode;
import org.bromo.rasterizer.state.Blend;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Multisample;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Viewport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the decisions that a fragment shader's properties drive. */
class FragmentPlanTest {
    private static Shader shader(String declarations, String body) {
        String source =
                "#version 450\nlayout(location = 0) out vec4 color;" + declarations + "void main() {" + body + "}";
        long compiler = shaderc_compiler_initialize();
        long result = shaderc_compile_into_spv(compiler, source, shaderc_fragment_shader, "test", "main", 0);
        assertEquals(0, shaderc_result_get_num_errors(result), shaderc_result_get_error_message(result));
        int[] words = new int[(int) shaderc_result_get_length(result) / 4];
        shaderc_result_get_bytes(result).asIntBuffer().get(words);
        shaderc_result_release(result);
        shaderc_compiler_release(compiler);
        Bindings bindings = new Bindings(List.of(new Bindings.Binding(0, 0, 0, 1, -1)));
        return Shader.of(
                SpirvModule.parse(words), Stage.FRAGMENT, "main", Specialization.NONE, bindings, new Shader.Options(8));
    }

    private static FragmentPlan plan(Shader shader, Format format) {
        Rect area = new Rect(0, 0, 8, 8);
        DrawState state = new DrawState(
                BoundShaders.of(shader),
                List.of(),
                Rasterization.DEFAULT,
                List.of(new Viewport(0, 0, 8, 8, 0, 1, area)),
                Multisample.of(4),
                DepthStencil.OFF.withDepthTest(new DepthStencil.DepthTest(VK_COMPARE_OP_LESS, /* write= */ true)),
                new Blend(
                        List.of(new Blend.Attachment(false, 0, 0, 0, 0, 0, 0, 15)),
                        List.of(0),
                        Blend.NO_LOGIC_OP,
                        0,
                        0,
                        0,
                        0,
                        Blend.Advanced.DEFAULT));
        Surface color = new Surface(format, 0, 8, 8, 1, 4, 32, 1024, 256);
        Surface depth = new Surface(Format.D32_SFLOAT, 0, 8, 8, 1, 4, 32, 1024, 256);
        return new FragmentPlan(state, new RenderTarget(area, 1, 0, List.of(color), depth, null), CoverageMode.SAMPLES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '' | color = vec4(1); | ''
            '' | if (gl_FragCoord.x > 2) discard; | late culls
            '' | gl_FragDepth = 0.5; | late
            layout(r32f) uniform image2D i; | imageStore(i, ivec2(0), vec4(1)); | late
            layout(r32f) uniform image2D i; layout(early_fragment_tests) in; | imageStore(i, ivec2(0), vec4(1)); | ''
            layout(input_attachment_index = 0) uniform subpassInputMS z; | color = subpassLoad(z, 0); | late culls
            '' | color = dFdx(gl_FragCoord); | quads
            layout(location = 0) sample in vec4 v; | color = v; | perSample
            """)
    void theShaderDecidesWhenDepthIsTestedAndHowLanesArePacked(String declarations, String body, String expected) {
        FragmentPlan plan =
                plan(shader(declarations.replace(") uniform", ", binding = 0) uniform"), body), Format.R8G8B8A8_UNORM);
        String decided = (plan.late ? "late " : "")
                + (plan.cullsEarly ? "culls " : "")
                + (plan.quads ? "quads " : "")
                + (plan.perSample ? "perSample" : "");
        assertEquals(expected, decided.strip());
    }

    @ParameterizedTest
    @EnumSource(names = {"R8G8B8_UNORM", "R16G16B16_UNORM", "BC1_RGB_UNORM_BLOCK", "G8B8G8R8_422_UNORM"})
    void anAttachmentWhoseTexelsCannotBeWrittenIsRefused(Format format) {
        Shader shader = shader("", "color = vec4(1);");
        assertEquals(
                format + " is no format for a colour attachment",
                assertThrows(IllegalArgumentException.class, () -> plan(shader, format))
                        .getMessage());
    }
}
