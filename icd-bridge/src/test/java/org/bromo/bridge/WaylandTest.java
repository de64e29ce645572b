package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests a Wayland program on a headless compositor of the test's own. */
class WaylandTest {
    @TempDir
    private Path folder;

    private final Instant deadline = Instant.now().plusSeconds(120);

    @Test
    void vkcubeShowsATexturedCubeAndEndsCleanly() throws IOException, InterruptedException {
        Process weston = start(Program.of("weston", "--backend=headless-backend.so", "--use-pixman", "--debug")
                .and("--no-config", "--socket=display", "--width=800", "--height=700"));
        Process cube = null;
        try {
            while (!Files.exists(folder.resolve("display"))) {
                pause(weston);
            }
            cube = start(Program.of("vkcube-wayland"));
            while (!showsCube(screenshot())) {
                pause(cube);
            }
            Program.Outcome outcome =
                    connected(Program.of("vkcube-wayland", "--c", "20")).run();
            assertTrue(outcome.status() == 0 && !outcome.err().contains("bromo:"), outcome.toString());
        } finally {
            if (cube != null) {
                cube.destroyForcibly().waitFor();
            }
            weston.destroy();
            weston.waitFor();
        }
    }

    private Program connected(Program program) {
        return program.with("XDG_RUNTIME_DIR", folder.toString()).with("WAYLAND_DISPLAY", "display");
    }

    private Process start(Program program) throws IOException {
        return connected(program)
                .builder()
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
                .start();
    }

    private void pause(Process awaited) throws IOException, InterruptedException {
        assertTrue(awaited.isAlive() && Instant.now().isBefore(deadline), Files.readString(folder.resolve("log")));
        Thread.sleep(100);
    }

    private int[] screenshot() throws IOException, InterruptedException {
        start(Program.of("weston-screenshooter")).waitFor();
        int[] pixels = {};
        for (File file : folder.toFile().listFiles((_, name) -> name.endsWith(".png"))) {
            BufferedImage image = ImageIO.read(file);
            pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
            Files.delete(file.toPath());
        }
        return pixels;
    }

    private static boolean showsCube(int[] pixels) {
        return WindowSystemTest.showsCube(
                IntStream.of(pixels).map(argb -> argb & 0xFFFFFF).toArray());
    }
}
