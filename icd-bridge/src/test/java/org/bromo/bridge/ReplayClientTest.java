package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the replay of a capture with GFXReconstruct. */
class ReplayClientTest {
    @AutoClose
    private final Screen screen = new Screen();

    @TempDir
    private Path folder;

    @Test
    void cubeCapturedOnLavapipeReplaysWithTheSameScreenshots() throws IOException {
        String capture = folder.resolve("cube.gfxr").toString();
        Clients.succeed(Clients.onLavapipe(screen.showing(Program.of("vkcube", "--c", "10")))
                .with("VK_INSTANCE_LAYERS", "VK_LAYER_LUNARG_gfxreconstruct")
                .with("GFXRECON_CAPTURE_FILE", capture)
                .with("GFXRECON_CAPTURE_FILE_TIMESTAMP", "false"));
        Program replay = screen.showing(Program.of("gfxrecon-replay", "-m", "rebind", "--remove-unsupported"))
                .and("--screenshots", "1,10", "--screenshot-dir", folder.toString(), "--screenshot-prefix");
        Clients.succeed(Clients.onLavapipe(replay).and("lavapipe", capture));
        Clients.succeed(replay.and("bromo", capture));

        assertTrue(Clients.differing(screenshot("bromo", 1), screenshot("bromo", 10), 1) > 10_000, "the cube turns");
        for (int frame : new int[] {1, 10}) {
            // The texture is not filtered, so a pixel on the border of two texels may take either.
            long differing = Clients.differing(screenshot("lavapipe", frame), screenshot("bromo", frame), 1);
            assertTrue(differing <= 100, differing + " of the 250,000 pixels of frame " + frame + " differ");
        }
    }

    private int[] screenshot(String driver, int frame) throws IOException {
        return Clients.pixels(folder.resolve(driver + "_frame_" + frame + ".bmp"));
    }
}
