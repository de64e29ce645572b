package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests FFmpeg's Vulkan filters. */
class FfmpegClientIT {
    @TempDir
    private Path folder;

    /** Scaling and the blur's two passes each round to 8 bits. Turning YUV into RGB doubles what they leave. */
    @ParameterizedTest
    @CsvSource({"rgba, 2", "yuv420p, 6"})
    void scaledAndBlurredFrameIsLavapipesWithinRounding(String format, int tolerance) throws IOException {
        String filters = "format=%s,hwupload,scale_vulkan=w=200:h=150,gblur_vulkan=sigma=2,hwdownload,format=%1$s";
        Program ffmpeg = Program.of("ffmpeg", "-nostdin", "-v", "error", "-init_hw_device", "vulkan")
                .and("-f", "lavfi", "-i", "testsrc2=s=320x240", "-vf", filters.formatted(format), "-frames:v", "1");
        int[] expected = frame(Clients.onLavapipe(ffmpeg), "lavapipe.png");
        assertTrue(IntStream.of(expected).distinct().count() > 1000, "lavapipe's frame is blurred");
        assertEquals(0, Clients.differing(expected, frame(ffmpeg, "bromo.png"), tolerance));
    }

    private int[] frame(Program ffmpeg, String name) throws IOException {
        Clients.succeed(ffmpeg.and(folder.resolve(name).toString()));
        return Clients.pixels(folder.resolve(name));
    }
}
