package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.stream.IntStream;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests swapchains and Khronos' own programs, on an X server of the test's own. */
class WindowSystemTest {
    private static final Program HOST = Program.compile("window", "-lxcb", "-lX11", "-lX11-xcb")
            .with("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");

    @AutoClose
    private static final Screen SCREEN = new Screen();

    @ParameterizedTest
    @ValueSource(strings = {"xcb", "xlib"})
    void windowShowsEachFrameAndReportsResizingAndClosing(String library) {
        assertEquals(SILENT_SUCCESS, SCREEN.showing(HOST).run(library));
    }

    @Test
    void headlessSwapchainHandsOutEachImageOnce() {
        assertEquals(SILENT_SUCCESS, HOST.run("headless"));
    }

    @Test
    void acquireWaitsUntilItsTimeoutOrUntilAnImageIsFree() {
        assertEquals(SILENT_SUCCESS, HOST.without("VK_INSTANCE_LAYERS").run("acquire_with_every_image_held"));
    }

    @Test
    void imageComesBackWhenItIsReleasedOrItsPresentFenceIsSignalled() {
        assertEquals(SILENT_SUCCESS, HOST.without("VK_INSTANCE_LAYERS").run("present_fences_and_released_images"));
    }

    @Test
    void surfaceOfAnotherDriversPlatformIsNotSupported() {
        String library = Program.MANIFEST.resolveSibling("libvulkan_bromo.so").toString();
        assertEquals(SILENT_SUCCESS, HOST.with("DRIVER_LIBRARY", library).run("foreign_surface"));
    }

    @Test
    void imageBoundToASwapchainsMemoryIsPresented() {
        assertEquals(SILENT_SUCCESS, SCREEN.showing(HOST).run("aliased_images"));
    }

    @Test
    void vulkaninfoFinishesCleanly() {
        Outcome outcome = SCREEN.showing(Program.of("vulkaninfo")).run("--show-formats");
        assertEquals(0, outcome.status(), outcome.err());
        assertFalse(outcome.err().contains("bromo:"), outcome.err());
        assertTrue(outcome.out().contains("PHYSICAL_DEVICE_TYPE_CPU")
                && outcome.out().contains("FORMAT_B8G8R8A8_SRGB"));
    }

    @Test
    void swapchainImageTakesAViewOfAnotherFormat() {
        assertEquals(SILENT_SUCCESS, SCREEN.showing(HOST).run("srgb_view"));
    }

    @Test
    void vkcubeShowsATexturedCube() throws IOException, InterruptedException {
        SCREEN.await(Program.of("vkcube"), WindowSystemTest::showsCube);
    }

    /** The window is 500 pixels square and cleared to 0.2; the cube is in its middle, and its logo is teal. */
    static boolean showsCube(int[] pixels) {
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
