package org.bromo.tools.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bromo.tools.Main;
import org.bromo.tools.endtoend.Host;
import org.bromo.tools.endtoend.Host.Outcome;
import org.bromo.tools.endtoend.StoppedTool;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bromo compare} on programs and captures, against a lavapipe whose third draw a layer spoils. */
class CompareProgramTest {
    @TempDir
    private static Path folder;

    private static Process screen;
    private static String display;
    private static Path lavapipe;
    private static Host host;

    @BeforeAll
    static void start() throws Exception {
        String layer = Host.resource("compare/spoiling_layer.c").toString();
        succeed(new ProcessBuilder("gcc", "-shared", "-fPIC", layer, "-o", "libspoiling.so"));
        Path layers = Files.createDirectory(folder.resolve("layers"));
        Files.move(folder.resolve("libspoiling.so"), layers.resolve("libspoiling.so"));
        Files.copy(Host.resource("compare/spoiling_layer.json"), layers.resolve("spoiling.json"));
        lavapipe = Files.writeString(folder.resolve("lavapipe.json"), """
                {"file_format_version": "1.0.0", "ICD": {"library_path": "libvulkan_lvp.so", "api_version": "1.3.0"}}
                """);
        screen = new ProcessBuilder("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x640x24")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        display = ":" + screen.inputReader().readLine();
        host = new Host(
                "DISPLAY",
                display,
                "VK_LAYER_PATH",
                layers.toString(),
                "VK_INSTANCE_LAYERS",
                "VK_LAYER_BROMO_spoiling",
                "SPOILED_DRAW",
                "3");
    }

    @AfterAll
    static void stop() throws IOException {
        screen.destroy();
        host.close();
    }

    private static void succeed(ProcessBuilder program) throws Exception {
        Process process =
                program.directory(folder.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes());
        assertEquals(0, process.waitFor(), output);
    }

    private static Outcome compare(Object... arguments) throws IOException {
        List<Object> job =
                new ArrayList<>(List.of("compare", "--against", lavapipe, "-o", folder.resolve("page.html")));
        job.addAll(List.of(arguments));
        return host.run(job.toArray());
    }

    private static void assertSays(Outcome outcome, int status, String... parts) {
        assertEquals(status, outcome.status(), outcome.output());
        Stream.of(parts).forEach(part -> assertTrue(outcome.output().contains(part), part + " in " + outcome.output()));
    }

    @Test
    void theSpoiledDrawOfAProgramIsNamedAndTheEdgesOfTheOthersAreExcused() throws IOException {
        assertSays(
                compare("--", "vkcube"),
                1,
                "first differ after draw 1 of frame 3 (draw 3 of the run): vkCmdDraw(vertexCount = 36,",
                "on edges or texel boundaries, first draw 1 of frame 1",
                "does not show the difference alone (AmberScript lacks face culling)");
        String page = Files.readString(folder.resolve("page.html"));
        Stream.of("<td>cullMode</td><td>BACK</td>", "ubuf.MVP", "magFilter = NEAREST", "OpImageSampleImplicitLod")
                .forEach(part -> assertTrue(page.contains(part), part));
    }

    @Test
    void chosenFramesOfACaptureAreComparedAndADamagedOneIsRefused() throws Exception {
        Path capture = folder.resolve("cube.gfxr");
        ProcessBuilder cube = new ProcessBuilder("vkcube", "--c", "9", "--width", "96", "--height", "96");
        cube.environment().put("DISPLAY", display);
        cube.environment().put("VK_DRIVER_FILES", lavapipe.toString());
        cube.environment().put("VK_INSTANCE_LAYERS", "VK_LAYER_LUNARG_gfxreconstruct");
        cube.environment().put("GFXRECON_CAPTURE_FILE", capture.toString());
        cube.environment().put("GFXRECON_CAPTURE_FILE_TIMESTAMP", "false");
        succeed(cube);
        Outcome healthy = compare("--frames", "4-5", capture);
        assertSays(healthy, 0, "compared 2 draws", "in frames 4 to 5");
        assertFalse(healthy.output().contains("undefined behaviour"), healthy.output());
        assertSays(compare("--frames", "4-", capture), 1, "first differ after draw 1 of frame 6");
        assertSays(Host.KERNELS.run("explain", "--pixel", "48,48", "--frame", "2", capture), 0, "in frame 2", "passed");

        byte[] bytes = Files.readAllBytes(capture);
        compare(Files.write(capture, Arrays.copyOf(bytes, bytes.length - 5))).assertOneLine(2, "damaged or cut off");
        compare(Files.writeString(capture, "text")).assertOneLine(2, "is not a capture");
    }

    @Test
    void theSpoiledDrawOfOpenGlThroughZinkIsNamed() throws IOException {
        Outcome outcome = compare(
                "--frames",
                "1-6",
                "--",
                "env",
                "LIBGL_ALWAYS_SOFTWARE=1",
                "GALLIUM_DRIVER=zink",
                "MESA_SHADER_CACHE_DISABLE=true",
                "glmark2",
                "--size",
                "96x96",
                "--benchmark",
                "texture");
        assertSays(outcome, 1, "first differ after draw 1 of frame", "(draw 3 of the run)");
    }

    @Test
    void theReproducerOfAnInexactArctangentShowsTheDifferenceAloneAndSparesTheUsersScript() throws IOException {
        Path users = Files.writeString(folder.resolve("reproducer.amber"), "#!amber\n");
        Outcome outcome = compare(
                "--float-tolerance",
                "4e-7",
                "--",
                ProcessHandle.current().info().command().orElseThrow(),
                "@" + System.getProperty("bromo.jvm.options"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "render",
                Host.resource("compare/arctangent.amber"),
                "--driver",
                System.getProperty("bromo.manifest"));
        assertSays(outcome, 1, "after dispatch 2 of frame 1", "result.angle in buffer", "shows the difference alone");
        assertEquals("#!amber\n", Files.readString(users));
        Path reproducer = folder.resolve("reproducer-2.amber");
        String text = Files.readString(reproducer);
        assertEquals(text.indexOf("\nEND\n") + 1, text.indexOf("END", text.indexOf("\nSHADER ")), text);
        assertSays(host.run("explain", "--buffer=buffer0", "--offset=4", reproducer), 0, "LEGEND");
        assertSays(host.run("render", reproducer), 0, "1 of 1 expectations hold");
        assertSays(host.run("render", reproducer, "--driver", lavapipe), 1, "0 of 1 expectations hold");
    }

    @Test
    void deviceAddressesFromTheHostAndFromAShaderAreFollowedOnBothDrivers() throws Exception {
        String shader = Host.resource("compare/addresses.comp").toString();
        String source = Host.resource("compare/addresses.c").toString();
        succeed(new ProcessBuilder("glslangValidator", "-V", "--vn", "code", shader, "-o", "code.h"));
        succeed(new ProcessBuilder("gcc", "-I.", source, "-lvulkan", "-o", "addresses"));
        assertSays(
                compare("--float-tolerance", "4e-7", "--", folder.resolve("addresses")),
                1,
                "first differ after dispatch 2 of frame 1",
                "buffer 2 (device address): 1 of 4 elements differs",
                "with 0.71883",
                "AmberScript lacks buffer device addresses");
    }

    @Test
    void aCrashOfTheProgramIsAResult() throws IOException {
        Outcome outcome = compare("--", "sh", "-c", "echo '<b>bold\033[2J'; kill -SEGV $$");
        assertSays(outcome, 1, "bold [2J'; kill", "Verdict: sh crashed with signal 11");
        assertFalse(Files.readString(folder.resolve("page.html")).contains("<b>bold"));
    }

    /** The file "end" marks the end of the program's frames, and so the start of the replay. */
    @Test
    void aSignalEndsTheReplay(@TempDir Path temporary) throws Exception {
        Path page = temporary.resolve("page.html");
        Object[] arguments = {"compare", "--against", lavapipe, "-o", page, "--frames=1-30", "--", "vkcube"};
        StoppedTool.assertTidiesUp(temporary, "end", Map.of("DISPLAY", display), arguments);
        assertFalse(Files.exists(page));
    }

    @Test
    void badInputGetsOneLine() throws IOException {
        compare("--", "true").assertOneLine(2, "true ended with exit status 0, and submitted no draw");
        compare("--", "sh", "-c", "exit 255").assertOneLine(2, "sh ended with exit status 255");
        compare("--", "no-such-program").assertOneLine(2, "cannot run no-such-program");
        compare("--frames", "5-2", "--", "true").assertOneLine(2, "--frames is '5-2'");
        compare("vkcube", "--", "true").assertOneLine(2, "or else -- and then a program");
    }
}
