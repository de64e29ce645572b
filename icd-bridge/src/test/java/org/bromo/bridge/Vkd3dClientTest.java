package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests Direct3D 12 through Wine's vkd3d. */
class Vkd3dClientTest {
    @Test
    void gearsAreLitAndInTheirPlaces() throws IOException, InterruptedException {
        try (Screen screen = new Screen()) {
            String output = screen.await(
                    Program.of("vkd3d-gears"),
                    pixels -> showsGear(pixels, 16, 97, 194, 17_000)
                            && showsGear(pixels, 8, 201, 173, 4_500)
                            && showsGear(pixels, 0, 94, 80, 3_500));
            assertFalse(output.contains("bromo:") || output.contains("err:"), output);
        }
    }

    /** A gear is where the channel at this bit outshines the others. Its centre and area are lavapipe's, roughly. */
    private static boolean showsGear(int[] pixels, int channel, int x, int y, int area) {
        int[] gear = IntStream.range(0, pixels.length)
                .filter(i -> IntStream.of(0, 8, 16)
                        .allMatch(other ->
                                other == channel || (pixels[i] >> channel & 0xFF) > 2 * (pixels[i] >> other & 0xFF)))
                .toArray();
        return Math.abs(gear.length - area) < area / 5
                && Math.abs(IntStream.of(gear).map(i -> i % Screen.WIDTH).sum() / gear.length - x) < 10
                && Math.abs(IntStream.of(gear).map(i -> i / Screen.WIDTH).sum() / gear.length - y) < 10
                && IntStream.of(gear).map(i -> pixels[i]).distinct().count() > 10;
    }
}
