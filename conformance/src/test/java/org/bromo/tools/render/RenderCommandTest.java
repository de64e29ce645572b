package org.bromo.tools.render;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.bromo.tools.Main;
import org.bromo.tools.endtoend.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenderCommandTest {
    private static final String DRAWING = """
            #!amber
            SHADER vertex place PASSTHROUGH
            SHADER fragment shade GLSL
            #version 310 es
            layout(location = 0) out highp vec4 color;
            void main() { color = vec4(1, 0.2, 0, 1); }
            END
            BUFFER frame FORMAT B8G8R8A8_UNORM
            PIPELINE graphics draw
              ATTACH place
              ATTACH shade
              FRAMEBUFFER_SIZE 4 2
              BIND BUFFER frame AS color LOCATION 0
            END
            RUN draw \\
              DRAW_GRID POS 0 0 SIZE 3 2 CELLS 3 2
            EXPECT frame IDX 0 0 SIZE 3 2 EQ_RGB 255 51 0
            """;

    @TempDir
    Path folder;

    private Host.Outcome render(String script, Object... options) throws IOException {
        Path file = Files.writeString(folder.resolve("a test.amber"), script);
        return Host.KERNELS.run(
                Stream.concat(Stream.of("render", file), Stream.of(options)).toArray());
    }

    @Test
    void theBuiltInSceneShowsAGreenVolcanoUnderABlueSky() throws IOException {
        Path png = folder.resolve("scene.png");
        Host.Outcome outcome = Host.KERNELS.run("render", "-o", png);
        assertTrue(outcome.output().matches("Rendered .*scene.png on Bromo.*"), outcome.output());
        BufferedImage picture = ImageIO.read(png.toFile());
        assertEquals(List.of(1280, 720), List.of(picture.getWidth(), picture.getHeight()));
        Color sky = new Color(picture.getRGB(1250, 10));
        assertTrue(sky.getBlue() > 2 * sky.getRed(), sky.toString());
        Color slope = new Color(picture.getRGB(720, 560));
        assertTrue(2 * slope.getGreen() > 3 * slope.getBlue(), slope.toString());
    }

    @Test
    void theFirstColourAttachmentIsWrittenEvenWhenAnExpectationFails() throws IOException {
        Path png = folder.resolve("out.png");
        Host.Outcome outcome = render(DRAWING + "EXPECT frame IDX 0 0 SIZE 4 2 EQ_RGB 255 51 0\n", "-o", png);
        assertEquals(1, outcome.status());
        assertTrue(
                outcome.output()
                        .contains(
                                "a test.amber:18: 2 of 8 pixels in 'frame' are wrong: at 3,0 expected 255 51 0, got 0 0 0"),
                outcome.output());
        assertArrayEquals(new int[] {0xffff3300, 0}, ImageIO.read(png.toFile()).getRGB(2, 1, 2, 1, null, 0, 2));
    }

    @Test
    void withoutAColourAttachmentNoPictureIsWrittenAndTheStatusStays() throws IOException {
        Path png = folder.resolve("none.png");
        Host.Outcome outcome = render("#!amber\nBUFFER b DATA_TYPE int8 DATA 1 END\nEXPECT b IDX 0 EQ 1", "-o", png);
        assertEquals(0, outcome.status());
        assertTrue(outcome.output().contains("has no colour attachment"), outcome.output());
        assertFalse(Files.exists(png));
    }

    @Test
    void lineEndsAByteOrderMarkTabsAndBlankLinesChangeNothing() throws IOException {
        Host.Outcome clean = render(DRAWING);
        assertEquals(0, clean.status(), clean.output());
        String saved = "\uFEFF\r\n" + DRAWING.replace(" ", "\t").replace("\n", " \r\n\r\n");
        assertEquals(clean, render(saved));
    }

    @Test
    void aFaultyShaderIsBadInputAtItsLineOfTheScript() throws IOException {
        render(DRAWING.replace("0.2", "missing")).assertOneLine(2, "a test.amber:6: ", "missing");
    }

    @ParameterizedTest
    @CsvSource({
        "DEVICE_FEATURE sparseResidency16Samples, 3, :18: the device lacks the feature sparseResidency16Samples",
        "DEVICE_EXTENSION VK_KHR_video_queue, 3, :18: the device lacks the extension VK_KHR_video_queue",
        "INSTANCE_EXTENSION VK_KHR_win32_surface, 3, VK_KHR_win32_surface",
        "DEVICE_FEATURE sparsebinding, 2, :18: unknown feature 'sparsebinding'"
    })
    void anUnmetRequirementIsNamed(String statement, int status, String message) throws IOException {
        render(DRAWING + statement).assertOneLine(status, message);
    }

    @ParameterizedTest
    @CsvSource({
        "--driver, missing.json, no driver manifest at missing.json",
        "--target-env, spv9, unknown target environment 'spv9'",
        "-o, missing/out.png, there is no folder",
        "--fast, now, '--fast'"
    })
    void aWrongOptionIsBadInput(String option, String value, String message) throws IOException {
        render(DRAWING, option, value).assertOneLine(2, message);
    }

    @Test
    void anEndlessShaderRunsIntoTheScriptsTimeLimit() throws IOException {
        Path file = Files.writeString(folder.resolve("endless.amber"), """
                #!amber
                SET ENGINE_DATA fence_timeout_ms 100
                SHADER compute spin GLSL
                #version 450
                layout(binding = 0) buffer Data { uint value; };
                void main() { while (atomicAdd(value, 2) != 1) {} }
                END
                BUFFER data DATA_TYPE uint32 DATA 0 END
                PIPELINE compute job
                  ATTACH spin
                  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
                END
                RUN job 1 1 1
                """);
        try (Host host = new Host()) {
            host.run("render", file).assertOneLine(4, "endless.amber:13: the device did not finish within 100 ms");
        }
    }

    @Test
    void aMissingScriptIsBadInput() throws IOException {
        Host.KERNELS.run("render", "missing.amber").assertOneLine(2, "missing.amber", "no such file");
    }

    @Test
    void everyCommandHasHelp() throws IOException {
        for (String command : Main.commandLine().getSubcommands().keySet()) {
            Host.Outcome outcome = Host.KERNELS.run(command, "--help");
            assertEquals(0, outcome.status());
            assertTrue(outcome.output().startsWith("Usage: bromo " + command), outcome.output());
        }
    }
}
