package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.bromo.bridge.Program.Outcome;

/**
 * What the tests of other people's programs share. Surefire runs each {@code *ClientTest} always, and a
 * {@code *ClientIT} only for {@code bromo test --clients}, which installs its program.
 */
final class Clients {
    /** A copy of src/test/clients, with the packages that those programs need. */
    static final Path INSTALLED = Program.MODULE.resolve("target/clients");

    private Clients() {}

    /** Runs a client and returns its stdout. Clients chatter on stderr, but the driver must not. */
    static String succeed(Program client) {
        Outcome outcome = client.run();
        assertEquals(0, outcome.status(), outcome.toString());
        assertFalse(outcome.err().contains("bromo:"), outcome.err());
        return outcome.out();
    }

    static Program onLavapipe(Program client) throws IOException {
        try (Stream<Path> manifests = Files.list(Path.of("/usr/share/vulkan/icd.d"))) {
            return client.with(
                    "VK_ICD_FILENAMES",
                    manifests
                            .map(Path::toString)
                            .filter(path -> path.contains("lvp_icd"))
                            .collect(Collectors.joining(":")));
        }
    }

    /** Returns a picture's pixels, each as 0xRRGGBB. */
    static int[] pixels(Path picture) throws IOException {
        var image = ImageIO.read(picture.toFile());
        int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
        return IntStream.of(pixels).map(argb -> argb & 0xFFFFFF).toArray();
    }

    /** Returns how many pixels differ by more than the tolerance in some channel. */
    static long differing(int[] expected, int[] actual, int tolerance) {
        assertEquals(expected.length, actual.length, "pixels");
        return IntStream.range(0, expected.length)
                .filter(i -> IntStream.of(0, 8, 16)
                        .anyMatch(at -> Math.abs((expected[i] >> at & 0xFF) - (actual[i] >> at & 0xFF)) > tolerance))
                .count();
    }
}
