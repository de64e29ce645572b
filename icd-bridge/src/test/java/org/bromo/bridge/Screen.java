package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** An X server of a test's own. */
final class Screen implements AutoCloseable {
    static final int WIDTH = 800;
    private static final int HEIGHT = 700;
    private static final int SECONDS_UNTIL_HUNG = 120;

    private final Path folder;
    private final Process server;
    private final String display;

    Screen() {
        try {
            folder = Files.createTempDirectory(Program.MODULE.resolve("target"), "screen");
            server = Program.of("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor")
                    .and("-screen", "0", WIDTH + "x" + HEIGHT + "x24", "-fbdir", folder.toString())
                    .builder()
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            display = ":" + server.inputReader().readLine();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Program showing(Program program) {
        return program.with("DISPLAY", display).with("XDG_RUNTIME_DIR", folder.toString());
    }

    /** Runs an animation until the screen's pixels, 0xRRGGBB each, pass the test. Returns what it printed. */
    String await(Program animation, Predicate<int[]> test) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        Instant deadline = Instant.now().plusSeconds(SECONDS_UNTIL_HUNG);
        Process process = showing(animation)
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            while (!test.test(pixels())) {
                assertTrue(
                        process.isAlive() && Instant.now().isBefore(deadline),
                        "the picture never came: " + Files.readString(log));
                Thread.sleep(100);
            }
        } finally {
            process.destroy();
            process.waitFor();
        }
        return Files.readString(log);
    }

    /** Xvfb keeps its screen in an XWD file, which ends with the pixels. */
    private int[] pixels() throws IOException {
        byte[] file = Files.readAllBytes(folder.resolve("Xvfb_screen0"));
        int bytes = WIDTH * HEIGHT * Integer.BYTES;
        IntBuffer words = ByteBuffer.wrap(file, file.length - bytes, bytes)
                .slice()
                .order(ByteOrder.nativeOrder())
                .asIntBuffer();
        return IntStream.range(0, words.limit())
                .map(i -> words.get(i) & 0xFFFFFF)
                .toArray();
    }

    @Override
    public void close() throws InterruptedException {
        server.destroy();
        server.waitFor();
    }
}
