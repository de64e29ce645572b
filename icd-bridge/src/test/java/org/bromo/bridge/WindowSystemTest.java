package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Swapchains and Khronos' own programs, on an X server of the test's own. */
class WindowSystemTest {
    private static final int WIDTH = 800;
    private static final int HEIGHT = 700;
    private static final Program HOST = Program.compile("window", "-lxcb", "-lX11", "-lX11-xcb")
            .with("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");

    @TempDir
    private static Path screenFolder;

    private static Process server;
    private static String display;

    @BeforeAll
    static void startServer() throws IOException {
        server = Program.of("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor")
                .and("-screen", "0", WIDTH + "x" + HEIGHT + "x24", "-fbdir", screenFolder.toString())
                .builder()
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        display = ":" + server.inputReader().readLine();
    }

    @AfterAll
    static void stopServer() throws InterruptedException {
        server.destroy();
        server.waitFor();
    }

    @ParameterizedTest
    @ValueSource(strings = {"xcb", "xlib"})
    void windowShowsEachFrameAndReportsResizingAndClosing(String library) {
        assertEquals(SILENT_SUCCESS, HOST.with("DISPLAY", display).run(library));
    }

    @Test
    void headlessSwapchainHandsOutEachImageOnce() {
        assertEquals(SILENT_SUCCESS, HOST.run("headless"));
    }

    @Test
    void imageBoundToASwapchainsMemoryIsPresented() {
        assertEquals(SILENT_SUCCESS, HOST.with("DISPLAY", display).run("aliased_images"));
    }

    @Test
    void vulkaninfoFinishesCleanly() {
        Outcome outcome = Program.of("vulkaninfo", "--show-formats")
                .with("DISPLAY", display)
                .with("XDG_RUNTIME_DIR", screenFolder.toString())
                .run();
        assertEquals(0, outcome.status(), outcome.err());
        assertFalse(outcome.err().contains("bromo:"), outcome.err());
        assertTrue(outcome.out().contains("PHYSICAL_DEVICE_TYPE_CPU")
                && outcome.out().contains("FORMAT_B8G8R8A8_SRGB"));
    }

    @Test
    @Timeout(120)
    void vkcubeShowsATexturedCube() throws IOException, InterruptedException {
        Process cube = Program.of("vkcube")
                .with("DISPLAY", display)
                .builder()
                .redirectErrorStream(true)
                .start();
        try {
            while (!showsCube(screen())) {
                if (!cube.isAlive()) {
                    throw new AssertionError(new String(cube.getInputStream().readAllBytes()));
                }
                Thread.sleep(100);
            }
        } finally {
            cube.destroy();
            cube.waitFor();
        }
    }

    /** Xvfb keeps its screen in an XWD file, which ends with the pixels. */
    private static IntBuffer screen() throws IOException {
        byte[] file = Files.readAllBytes(screenFolder.resolve("Xvfb_screen0"));
        int bytes = WIDTH * HEIGHT * Integer.BYTES;
        return ByteBuffer.wrap(file, file.length - bytes, bytes)
                .slice()
                .order(ByteOrder.nativeOrder())
                .asIntBuffer();
    }

    /** The window is 500 pixels square and cleared to 0.2; the cube is in its middle, and its logo is teal. */
    private static boolean showsCube(IntBuffer screen) {
        int[] pixels = IntStream.range(0, screen.limit())
                .map(i -> screen.get(i) & 0xFFFFFF)
                .toArray();
        long background = IntStream.of(pixels).filter(rgb -> rgb == 0x333333).count();
        long teal = IntStream.of(pixels)
                .filter(rgb -> (rgb & 0xFF) > (rgb >> 16) + 30)
                .count();
        return background > 150_000
                && background < 210_000
                && teal > 5_000
                && IntStream.of(pixels).distinct().count() > 300;
    }
}
