package org.bromo.tools.render;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.bromo.tools.endtoend.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests VkScript, and the choice of the attachment that {@code bromo render} writes. */
class VkScriptTest {
    private static final String DRAWING = """
            # A comment may come first.
            [require]
            fbsize 4 4
            depthstencil D32_SFLOAT_S8_UINT
            depthClamp

            [vertex shader]
            #version 450
            layout(location = 0) in vec4 position;
            layout(push_constant) uniform Push { vec3 color; float depth; };
            void main() { gl_Position = vec4(position.xy, depth, 1); }

            [fragment shader]
            #version 450
            layout(push_constant) uniform Push { vec3 color; float depth; };
            layout(location = 0) out vec4 result;
            void main() { result = vec4(color, 1); }

            [vertex data]
            0/byte/vec2
            0 0
            -127 -127  # The upper half.
            127 -127
            -127 0
            127 0

            [indices]
            0 1 2
            2 1 3

            [test]
            clear color 0 0 1 1
            clear stencil 7
            clear
            depthTestEnable true
            depthWriteEnable true
            push vec3 0 1 0 0
            push float 12 0.2
            draw arrays indexed GL_TRIANGLES 1 6
            uniform vec3 0 0 1 0
            uniform float 12 0.6
            colorWriteMask VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_A_BIT
            draw rect ortho 0 0 2 4
            relative probe rect rgb (0, 0, 1, 0.5) (1, 0, 0)
            probe rect rgba (0, 2, 2, 2) (0, 1, 1, 1)
            probe rgb (3, 3) (0, 0, 1)
            clear depth 127
            """;

    private static final String COMPUTING = """
            [require]
            vulkan 1.1.0
            shaderInt8
            [compute shader]
            #version 450
            layout(binding = 1) uniform Given { float scale[2]; layout(row_major) mat2x3 turn; };
            layout(set = 2, binding = 0) buffer Data { vec3 turned; uint runs; };
            void main() {
              turned = turn * vec2(scale[0], scale[1]);
              runs++;
            }
            [test]
            ubo 1 subdata float 0 1 0x41200000
            ubo layout row_major
            ubo 1 subdata mat2x3 32 1 2 3 \\
                                    4 5 6
            ssbo 2:0 16
            compute 1 1 1
            probe ssbo vec3 2:0 0 == 41 52 63
            ssbo 2:0 subdata uint 12 10
            compute 1 1 1
            probe ssbo uint 2:0 12 > 10
            tolerance 3%
            probe ssbo float 2:0 0 ~= 40 53
            """;

    @TempDir
    Path folder;

    private Host.Outcome run(String command, String script, Object... options) throws IOException {
        Path file = Files.writeString(folder.resolve("test.vkscript"), script);
        return Host.KERNELS.run(
                Stream.concat(Stream.of(command, file), Stream.of(options)).toArray());
    }

    private static void assertOutcome(Host.Outcome outcome, int status, String part) {
        assertEquals(status, outcome.status(), outcome.output());
        assertTrue(outcome.output().contains(part), outcome.output());
    }

    @Test
    void eachDrawHasTheStateAndTheConstantsOfItsMoment() throws IOException {
        assertOutcome(run("render", DRAWING), 0, "3 of 3 expectations hold");
        assertOutcome(run("render", "\uFEFF" + DRAWING.replace("\n", " \r\n")), 0, "3 of 3 expectations hold");
        assertOutcome(
                run("render", DRAWING + "probe all rgb 1 0 0"), 1, "test.vkscript:48: 8 of 16 pixels in 'framebuffer'");
    }

    @Test
    void aBufferTakesSeveralTypesAndLayouts() throws IOException {
        assertOutcome(run("render", COMPUTING), 0, "3 of 3 expectations hold");
        assertOutcome(run("render", COMPUTING.replace("3%", "2%")), 1, "at byte 0 expected 40.0, got 41.0");
    }

    @Test
    void explainKnowsABufferByItsBinding() throws IOException {
        Host.Outcome outcome = run("explain", COMPUTING, "--buffer", "2:0", "--offset", "12");
        assertOutcome(outcome, 0, "test.vkscript:10  runs++;");
        assertOutcome(outcome, 0, "The host (test.vkscript:21)\n  before: 1 [01 00 00 00]\n  after:  10");
    }

    @Test
    void depthAndStencilAreWrittenAsGrey() throws IOException {
        Path png = folder.resolve("out.png");
        assertOutcome(run("render", DRAWING, "-o", png, "--attachment", "depthstencil", "--aspect", "depth"), 0, "");
        assertEquals(0xff999999, ImageIO.read(png.toFile()).getRGB(0, 3));
        assertOutcome(run("render", DRAWING, "-o", png, "--attachment", "depthstencil", "--aspect", "stencil"), 0, "");
        assertEquals(0xff070707, ImageIO.read(png.toFile()).getRGB(0, 3));
        run("render", DRAWING, "-o", png, "--attachment", "depthstencil").assertOneLine(2, "choose one with --aspect");
        run("render", DRAWING, "-o", png, "--attachment", "depth")
                .assertOneLine(2, "no attachment or image 'depth'; there are framebuffer, depthstencil");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [tests]                                  | 1: unknown section [tests]
            [test];;paint 1                          | 3: unknown command 'paint'
            [test];cullMode BACK                     | 2: expected one of VK_CULL_MODE_NONE
            [test];ssbo 0 subdata vec2 0 1 2 3       | 2: expected a value
            [test];ssbo 0 subdata real 0 1           | 2: unknown type 'real'
            [test];ssbo 0 4;uniform ubo 0 int 0 1    | 3: binding 0:0 is an ssbo since line 2
            [test];ssbo 0 4;probe ssbo int 0 4 == 1  | 3: the values reach past the 4 bytes
            [test];ssbo 0 2000000000                 | 2: 2000000000 bytes in '0:0' are past the limit
            [test];probe rgb (250, 0) (0, 0, 0)      | 2: the area leaves the 250x250 pixels
            [test];clear depth 2;clear               | 3: the clear depth must be from 0 to 1, not 2.0
            [test];draw rect -1 -1 2 2               | 2: 'graphics' needs a vertex shader
            [vertex data];0/R32G32_SFLOAT;1 2;3      | 4: expected a value
            [require];fastMaths                      | 2: unknown feature 'fastMaths'
            """)
    void badInputNamesItsLine(String lines, String message) throws IOException {
        run("render", lines.replace(';', '\n')).assertOneLine(2, "test.vkscript:" + message);
    }
}
